"""Hiding and closing games, erasing names, and finding both games and past decisions."""
