"""What copying a library game costs, beside a move in the same game."""

import time
from collections.abc import Iterator
from statistics import median

from durak import Game
from durak.library.game import log_of
from scripts.benchmark.run import Run
from scripts.harness.long_games import stalled_game

_SHORT, _LONG = 50, 200_000  # events
_CALLS = 2000
_SPELLS = 9


def _copy_and_move_seconds(game: Game) -> tuple[float, float]:
    """The move is each legal one in turn, made on the copies that were just timed."""
    moves = (game.legal_actions * _CALLS)[:_CALLS]
    started = time.perf_counter()
    twins = [game.copy() for _ in moves]
    copied = time.perf_counter()
    for twin, move in zip(twins, moves, strict=True):
        twin.play(move)
    return (copied - started) / _CALLS, (time.perf_counter() - copied) / _CALLS


def copy(run: Run) -> Iterator[str]:
    for events in (_SHORT, run.sized(_LONG)):
        game = stalled_game(events)
        spells = [_copy_and_move_seconds(game) for _ in range(run.sized(_SPELLS))]
        copying, moving = map(median, zip(*spells, strict=True))
        yield (
            f"after {len(log_of(game)):,} events: a copy takes {copying * 1e6:.1f} microseconds "
            f"and a move {moving * 1e6:.1f} ({copying / moving:.2f} of a move)"
        )
