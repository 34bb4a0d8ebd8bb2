"""The check of many records together, and of their manifest."""
