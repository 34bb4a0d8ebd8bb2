"""An operator's work on a whole store: auditing, exporting and rebuilding."""
