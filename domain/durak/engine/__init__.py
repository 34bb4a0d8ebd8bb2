"""Runs a game by asking the rules: decides commands, lists legal moves and builds views."""
