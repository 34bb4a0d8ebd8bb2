"""All that writes to a game: creating, joining, moving and rematches."""
