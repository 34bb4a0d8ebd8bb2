"""The Python client. It uses the public API alone."""
