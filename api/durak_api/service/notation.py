"""Writing and checking the notation in slices, so that neither holds up other tables."""

from collections.abc import Iterator, Sequence
from itertools import islice

from durak.notation.checking import CheckedGame, examine
from durak.notation.judging.games import Reading
from durak.notation.moments import moments
from durak.notation.writing import NOTHING_TO_WRITE, written_rounds
from durak.packs import Pack
from durak_api.service.pacing import Pacer
from durak_api.service.problems import Problem
from durak_api.service.state.history import History

MOST_MOMENTS = 2000
MOST_GAMES = 50  # a few bytes can ask for a search through every dealer and trump


def notation_of(history: History) -> Iterator[str]:
    """The ended rounds, one at a time, or a position so far. No secret event is even read."""
    state = history.state
    last = history.revealed_through(state)
    if state.setup.position is not None and state.round is not None:
        last = state.version  # every card of a position is public
    if not last:
        raise Problem("round_not_ended", NOTHING_TO_WRITE)
    return written_rounds(entry.event for page in history.pages(0, last) for entry in page)


def check_in_slices(text: bytes, packs: Sequence[Pack]) -> list[CheckedGame]:
    return examine(text, packs, Pacer(), MOST_GAMES)


def moments_of(reading: Reading) -> list[dict[str, object]]:
    shown, pause = list[dict[str, object]](), Pacer()
    for moment in islice(moments(reading), MOST_MOMENTS):
        shown.append({"event": moment.event_for(None), "view": moment.view_for(None)})
        pause()
    return shown
