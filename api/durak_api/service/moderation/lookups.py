"""What an operator looks up: the games of a name, and the decisions so far. Both read the log."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, get_args

from durak_api.application.app import DurakApplication
from durak_api.application.events import UNREADABLE, DurakEvent
from durak_api.service.state.moderation import DecisionType
from durak_api.store.errors import Damaged
from durak_api.store.names import all_names
from durak_api.store.read_models.lobby import folded_name
from durak_api.store.recorder import TOPIC_PREFIX
from durak_api.store.references import all_references

_PAGE = 1000


class NamedJoin(NamedTuple):
    game: str
    since: int  # its version
    name: str


def joins_named(
    app: DurakApplication, matches: Callable[[str], bool], *, references: bool = False
) -> list[NamedJoin]:
    """Oldest first, by the name beside the log or the one in it. `matches` gets folded text."""
    referred_to = {
        (reference.game, reference.since)
        for page in (all_references(app.recorder) if references else ())
        for reference in page
        if matches(folded_name(reference.text))
    }
    given = {
        (name.game, name.since): name.text
        for page in all_names(app.recorder)
        for name in page
        if matches(folded_name(name.text))
    }
    found = []
    for event in _events_of_type(app, ["player_joined"]):
        join = event.originator_id, event.originator_version
        with suppress(*UNREADABLE):  # `durak audit` names such damage
            if join in given or join in referred_to or matches(folded_name(event.data["name"])):
                found.append(NamedJoin(*join, given.get(join) or event.data["name"]))
    return found


def all_decisions(app: DurakApplication) -> Iterator[DurakEvent]:
    """Oldest first."""
    return _events_of_type(app, get_args(DecisionType))


def _events_of_type(app: DurakApplication, types: Sequence[str]) -> Iterator[DurakEvent]:
    topics, start = [TOPIC_PREFIX + each for each in types], 1
    while page := app.recorder.select_notifications(start, _PAGE, topics=topics):
        for stored in page:
            with suppress(Damaged):
                yield app.raw_events.decoded(stored)
        start = page[-1].id + 1
