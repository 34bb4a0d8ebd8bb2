"""The REST API. Request globals stay inside this package."""
