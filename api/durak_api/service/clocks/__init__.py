"""When a turn's time runs out, allowing for outages."""
