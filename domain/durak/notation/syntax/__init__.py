"""From lines of words to written games. Nothing here knows whether a game is legal."""
