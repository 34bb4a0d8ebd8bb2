"""Exact play of endgames, for the bots, the analysis and `solve`."""
