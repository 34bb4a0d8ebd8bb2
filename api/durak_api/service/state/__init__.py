"""A game as the server holds it: replayed from its events, and cached."""
