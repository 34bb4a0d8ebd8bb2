"""The lobby and the keyrings' lists: how an append changes them, and their pages."""
