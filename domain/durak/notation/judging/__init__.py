"""Putting written games to the referee."""
