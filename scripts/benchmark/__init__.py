"""The benchmark: `python -m scripts.benchmark`. docs/performance.md has its method."""
