"""Writing and checking the notation in slices, so that neither holds up other tables."""

from collections.abc import Iterator, Sequence
from itertools import islice

from durak.errors import InvalidInput
from durak.notation import Report
from durak.notation.checking import Reading, examine
from durak.notation.moments import moments
from durak.notation.writing import require_writable, written_rounds
from durak.packs import Pack
from durak_api.service.pacing import Pacer
from durak_api.service.problems import Problem
from durak_api.service.state.history import History

MOST_MOMENTS = 2000


def notation_of(history: History) -> Iterator[str]:
    """The ended rounds, one at a time. No event after them is even read."""
    setup, revealed = history.state.setup, history.revealed_through(history.state)
    try:
        require_writable(setup, has_ended_round=revealed > 0)
    except InvalidInput as error:
        code = "round_not_ended" if setup.position is None else "not_applicable"
        raise Problem(code, str(error)) from None
    return written_rounds(entry.event for page in history.pages(0, revealed) for entry in page)


def check_in_slices(text: bytes, packs: Sequence[Pack]) -> tuple[Report, Reading]:
    return examine(text, packs, Pacer())


def moments_of(reading: Reading) -> list[dict[str, object]]:
    shown, pause = list[dict[str, object]](), Pacer()
    for moment in islice(moments(reading), MOST_MOMENTS):
        shown.append({"event": moment.event_for(None), "view": moment.view_for(None)})
        pause()
    return shown
