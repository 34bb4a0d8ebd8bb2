"""A game up to one version: its state, its latest events, and the way to older ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple, Self

from durak.engine.views import View, all_cards, view_of
from durak.model.events import ends_command
from durak.model.evolve import replay
from durak.model.state import State
from durak.model.wire import EventJson
from durak_api.application.events import entry_of
from durak_api.application.game_stream import EVENTS_PER_PAGE, GameStream
from durak_api.audit.format.chain import Entry
from durak_api.audit.format.record import record_pieces
from durak_api.audit.format.signing import Signer
from durak_api.service.pacing import FEW_EVENTS
from durak_api.service.problems import Problem
from durak_api.service.state.moderation import Moderation
from durak_api.service.state.names import GivenName, pseudonym, pseudonyms_in, with_names
from durak_api.service.state.seating import Seating
from durak_api.service.state.turns import clock_seconds
from durak_api.store.batch import Head
from durak_api.util.times import format_time, parse_time


class Metadata(NamedTuple):
    """What is kept of events that have left memory. None of it grows without a bound."""

    created_at: str = ""
    last_seating: int = 0  # the version of the latest join, or of an early start
    secret: bytes = b""
    seating: Seating = Seating()
    round_ends: tuple[Head, ...] = ()
    times_durak: Mapping[int, int] = {}  # by seat
    checkpoints: tuple[State, ...] = ()  # at each multiple of `stride`
    stride: int = 128


@dataclass(frozen=True, slots=True)
class History:
    """It never changes, so a reader that holds one sees a consistent game with no lock."""

    stream: GameStream
    state: State
    recent: tuple[Entry, ...]  # never empty
    metadata: Metadata
    moderation: Moderation
    names: tuple[GivenName, ...]  # of those who are seated, where the log has a pseudonym

    @property
    def id(self) -> str:
        return self.stream.id

    @property
    def version(self) -> int:
        return self.state.version

    @property
    def head(self) -> Entry:
        return self.recent[-1]

    @property
    def stored_head(self) -> Head:
        return Head(self.id, self.version, self.head.hash)

    @property
    def created_at(self) -> str:
        return self.metadata.created_at

    @property
    def versions(self) -> tuple[int, int]:
        """Of its events and of its moderation. Together they settle all else, names included."""
        return self.version, self.moderation.version

    @property
    def is_over(self) -> bool:
        """It will have no more events."""
        return self.state.status == "finished" or self.moderation.is_closed

    def pseudonyms(self) -> dict[int, str]:
        return pseudonyms_in(self.state, self.metadata.seating, self.metadata.secret)

    def has_pseudonym(self, since: int) -> bool:
        """Whether the join at this version kept its name out of the log."""
        joined = self.entry(since).event
        assert joined.type == "player_joined"
        return joined.name == pseudonym(self.metadata.secret, since)

    def seat_of(self, since: int) -> int | None:
        """The seat of whoever joined at this version, or `None` if they have left it."""
        joined_at = self.metadata.seating.joined_at
        return next((p.seat for p in self.state.players if joined_at(p.seat) == since), None)

    def keeping(self, events: int) -> Self:
        """The same history, with only so many of its latest events in memory."""
        return self if len(self.recent) <= events else replace(self, recent=self.recent[-events:])

    def pages(self, after: int, last: int) -> Iterator[Sequence[Entry]]:
        """The events after one version and through another, in slices."""
        forgotten = self.recent[0].version - 1
        for start in range(after, last, EVENTS_PER_PAGE):
            end = min(start + EVENTS_PER_PAGE, last)
            decks = len(self.state.setup.deals) if start == 0 else 0  # each as large as an event
            if end - start + decks > FEW_EVENTS:
                self.stream.between_pages()
            if start >= forgotten:
                yield self.recent[start - forgotten : end - forgotten]
            else:
                yield list(map(entry_of, self.stream.events_between(start, end, self.stored_head)))

    def entry(self, version: int) -> Entry:
        if version == self.version:
            return self.head
        self._require_version(version)
        [[entry]] = self.pages(version - 1, version)
        return entry

    def state_at(self, version: int) -> State:
        if version == self.version:
            return self.state
        self._require_version(version)
        passed = version // self.metadata.stride
        start = self.metadata.checkpoints[passed - 1] if passed else None
        rest = chain.from_iterable(self.pages(start.version if start else 0, version))
        return replay((entry.event for entry in rest), start)

    def round_span(self, number: int) -> tuple[int, int]:
        """The version just before an ended round began, and the version that ended it."""
        ends = self.metadata.round_ends
        before = ends[number - 2].version if number > 1 else self.metadata.last_seating
        return before, ends[number - 1].version

    def revealed_through(self, state: State) -> int:
        ended = state.rounds_ended
        return self.metadata.round_ends[ended - 1].version if ended else 0

    def event_pages(
        self, state: State, seat: int | None, after: int, last: int
    ) -> Iterator[list[EventJson]]:
        """Events up to `state`, with the hidden cards that `seat` may see at that moment."""
        revealed = self.revealed_through(state)
        for page in self.pages(after, min(last, state.version)):
            yield [entry.shown_to(seat, entry.version <= revealed) for entry in page]

    def events(self, state: State, seat: int | None, after: int, limit: int) -> list[EventJson]:
        return list(chain.from_iterable(self.event_pages(state, seat, after, after + limit)))

    def record(self, signer: Signer) -> Iterator[str]:
        """The text of the game's signed record, in pieces."""
        receipt = signer.receipt(self.id, self.version, self.head.hash)
        pages = self.event_pages(self.state, None, 0, self.version)
        return record_pieces(self.state.setup.rules_revision, pages, receipt)

    def view(
        self, state: State, seat: int | None, waited_ms: int = 0, began_ms: int | None = None
    ) -> View:
        """The turn began at the date of the state's last event, unless `began_ms` says when."""
        entry = self.entry(state.version)
        following = self.entry(state.version + 1).event if state.version < self.version else None
        can_go_on = ends_command(following) if following else not self.moderation.is_closed
        view = view_of(with_names(state, self.names), seat, waited_ms=waited_ms, settled=can_go_on)
        view["hash"], view["deadline"] = entry.hash, None
        if state.setup.rules_revision > 1:  # the first revision's views take no new field unasked
            view = {**view, **self.moderation.flags()}
        has_turn = view["round"] is not None and view["round"]["turn"] is not None
        if has_turn and (seconds := clock_seconds(state)):
            began_ms = parse_time(entry.at) if began_ms is None else began_ms
            view["deadline"] = format_time(began_ms + seconds * 1000)
        return view

    def revealed_view(self, state: State, seat: int | None) -> View:
        view = self.view(state, seat)
        if state.round is not None:
            number = state.round.deal.number
            if number > self.state.rounds_ended:
                raise Problem("round_not_ended", f"Round {number} is still being played.")
            view["revealed"] = all_cards(state.round)
        return view

    def since(self, version: int) -> list[Entry]:
        """The event at a version, and all after it."""
        return list(chain.from_iterable(self.pages(version - 1, self.version)))

    def _require_version(self, version: int) -> None:
        if not 1 <= version <= self.version:
            raise Problem("not_found", f"The game has versions 1 to {self.version}.")
