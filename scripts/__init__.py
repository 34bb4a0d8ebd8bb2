"""Tools for developers. None of them is installed."""
