"""Auditing a whole store: each game's log, and what the read models say of it."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from durak.model.chance import SeedChain
from durak.model.state import State
from durak_api.application.app import DurakApplication
from durak_api.application.events import DurakEvent, revealed_json, secrets_of
from durak_api.audit.report import CheckFailed, Failure, UnreadableRecord
from durak_api.audit.verifier.verify import check_log
from durak_api.service.lists.changes import listing_of
from durak_api.service.lists.listed_game import listed
from durak_api.service.maintenance.rebuilding import compare
from durak_api.service.state.history import History
from durak_api.service.state.loading import replayed, with_moderation_and_names
from durak_api.service.state.names import with_names
from durak_api.service.state.replaced_tokens import ReplacedTokens
from durak_api.service.state.seating import SEATING_EVENTS
from durak_api.store.errors import Damaged
from durak_api.store.read_models.listings import stored_listing

_AUDIT_PAGE = 2000


class Audited(NamedTuple):
    game: str
    events: int
    failure: Failure | None = None
    unchecked: str | None = None  # why its moves could not be put through the rules
    wrong_read_models: tuple[str, ...] = ()


class _PagedEvents:
    """A game's events, a page at a time, and the few that are needed again afterwards."""

    def __init__(self, app: DurakApplication, game_id: str) -> None:
        self.app, self.stream = app, app.repository.stream(game_id)
        self.count = 0
        self.seating: list[DurakEvent] = []
        self.times_durak: Counter[int] = Counter()
        self.last: DurakEvent | None = None

    def events(self) -> Iterator[DurakEvent]:
        while True:
            after = 0 if self.last is None else self.last.originator_version
            page = self.app.raw_events.read(self.stream.id, after, _AUDIT_PAGE)
            self.count += len(page)
            if len(self.seating) == after:  # they come first, with nothing between them
                self.seating += takewhile(lambda event: event.type in SEATING_EVENTS, page)
            self.last = page[-1] if page else self.last
            for event in page:
                yield event
                if event.type == "round_ended":  # its reader has checked it by now
                    self.times_durak.update(event.data["losers"])
            if len(page) < _AUDIT_PAGE:
                return


def audit_game(app: DurakApplication, game_id: str, *, read_models: bool = True) -> Audited:
    """It is read as far as its first fault."""
    reading = _PagedEvents(app, game_id)
    try:
        state = _checked_state(reading)
        seated = _seated(reading)
        wrong = _wrong_read_models(reading, state, seated) if read_models else ()
    except UnreadableRecord as reason:
        return Audited(game_id, reading.count, unchecked=str(reason))
    except CheckFailed as failed:
        return Audited(game_id, reading.count, failed.failure)
    except Damaged as damage:
        return Audited(
            game_id, reading.count, Failure(damage.version, "store", f"Stored {damage}.")
        )
    return Audited(game_id, reading.count, wrong_read_models=wrong)


def _checked_state(reading: _PagedEvents) -> State:
    """The store has the game's secret, so an unfinished round is checked in full too."""
    game, events = reading.stream, reading.events()
    created = list(islice(events, 1))
    try:
        first = created[0]
        chance = SeedChain(bytes.fromhex(secrets_of(first)["secret"]))
        belongs = (first.data["id"], first.data["commitment"]) == (game.id, chance.commitment)
    except (LookupError, TypeError, ValueError):
        belongs = False
    if not belongs:
        detail = "It lacks this game's id, or the secret behind its commitment."
        raise CheckFailed(1, "store", detail)
    rules_check, failure = check_log(map(revealed_json, chain(created, events)), chance)
    if failure is not None:
        raise CheckFailed(failure.version, failure.check, failure.detail, failure.rule)
    assert rules_check.state is not None
    return rules_check.state


def _seated(reading: _PagedEvents) -> History:
    """The game before its deal. Raises if its secrets or its side streams are damaged."""
    game = reading.stream
    ReplacedTokens(game.id).caught_up(game)
    return with_moderation_and_names(replayed(game, None, reading.seating, keep=1), None)


def _wrong_read_models(reading: _PagedEvents, state: State, seated: History) -> tuple[str, ...]:
    app, game_id, last = reading.app, reading.stream.id, reading.last
    assert last is not None
    game = listed(seated)._replace(
        state=with_names(state, seated.names),
        times_durak=reading.times_durak,
        last_at=last.body["at"],
        last_hash=last.body["hash"],
    )
    if stored_listing(app.recorder, game_id) == listing_of(app.recorder, game, reading.seating):
        return ()
    found = compare(app, game_id)  # the game may just have moved on
    return tuple(found.stored.differences(found.due))
