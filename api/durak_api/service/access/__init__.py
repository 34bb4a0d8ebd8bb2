"""Tokens and keyrings: who is asking, and for which seat."""
