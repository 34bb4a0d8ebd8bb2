"""Waiting for new events, in one game or in a feed."""
