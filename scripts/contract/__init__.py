"""Builds `openapi.yaml` from the declared operations and their marshmallow schemas."""
