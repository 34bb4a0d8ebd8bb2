"""Games in named situations, which are set up through the API like any other."""
