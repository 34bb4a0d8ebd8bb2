"""The server's own thinking: its bots' seats, and the endgame analysis."""
