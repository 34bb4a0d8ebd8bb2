"""What a program calls to play with no server: `Game`, `imagine` and `solve`."""
