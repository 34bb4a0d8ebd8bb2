"""Tables that are worked out from the log, and written in the same transaction as its events."""
