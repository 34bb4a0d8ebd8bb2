"""Choosing among the games of a text in the notation."""

from collections.abc import Sequence

import click

from durak.notation.checking import CheckedGame, examine, numbered
from durak.packs import Pack

game_option = click.option(
    "--game", type=click.IntRange(1), metavar="N", help="In a text of several games, only this one."
)


def chosen_games(
    text: bytes, packs: Sequence[Pack], number: int | None
) -> list[tuple[int | None, CheckedGame]]:
    """Each with its number if there are several."""
    games = examine(text, packs)
    if number is not None:
        games = [numbered(games, number)]
    return [(None, games[0])] if len(games) == 1 else list(enumerate(games, 1))
