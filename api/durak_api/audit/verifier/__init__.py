"""The offline check of one record."""
