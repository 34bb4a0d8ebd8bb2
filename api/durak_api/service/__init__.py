"""Games over a store: commands, retries, waiting, bots. It knows nothing of HTTP requests."""
