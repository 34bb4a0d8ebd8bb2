"""How much of a real endgame the analysis judges within its budget, and how long it takes."""

import time
from collections.abc import Iterator
from statistics import mean

from durak import Game, make_bot
from durak.library.game import log_of
from durak.model.events import Event
from durak.model.evolve import replay
from durak.search.analysis import analyze_round
from scripts.benchmark.run import Run

_ROUNDS = 200
_MOST_MOVES_IN_A_ROUND = 20_000
_SEATING_EVENTS = 3
_TABLES = {
    "classic": {"preset": "classic"},
    "podkidnoy": {"preset": "podkidnoy"},
    "open perevodnoy": {"preset": "perevodnoy", "order": "open"},
}


def _played_round(rules: dict[str, str], deal: int) -> list[Event]:
    """The game's events through the end of its first round, with `expert` in either seat."""
    game = Game(rules, seed=f"analysis {deal}")
    bots = {deal % 2: make_bot("expert"), 1 - deal % 2: make_bot("steady")}
    for _ in range(_MOST_MOVES_IN_A_ROUND):
        if game.rounds_ended or (seat := game.turn) is None:
            break
        game.play(bots[seat](game.view(seat), game.round_events(seat)))
    log = list(log_of(game))
    return log[: [event.type for event in log].index("round_ended") + 1]


def analysis(run: Run) -> Iterator[str]:
    for title, rules in _TABLES.items():
        found, seconds = [], []
        for deal in range(run.sized(_ROUNDS)):
            log = _played_round(rules, deal)
            started = time.process_time()
            found.append(analyze_round(replay(log[:_SEATING_EVENTS]), log[_SEATING_EVENTS:]))
            seconds.append(time.process_time() - started)
        moves = sum(round["endgame_moves"] for round in found)
        judged = sum(round["judged_moves"] for round in found)
        yield (
            f"{title}: {judged:,} of {moves:,} endgame moves judged, and all in "
            f"{sum(round['complete'] for round in found)} of {len(found)} rounds. A round takes "
            f"{mean(seconds):.2f} seconds on average and {max(seconds):.2f} at the longest"
        )
