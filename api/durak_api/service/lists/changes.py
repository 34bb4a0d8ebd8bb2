"""What an append changes in the read models. A move in an unlisted game mostly changes none."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

import orjson

from durak.model.options import recorded_options
from durak.model.state import State
from durak_api.application.events import DurakEvent
from durak_api.service.state.history import History
from durak_api.service.state.seating import Seating
from durak_api.service.state.turns import bot_to_move, turn_in
from durak_api.store.batch import Statement
from durak_api.store.read_models import heartbeat, keyring_seats, lobby
from durak_api.store.read_models.feed_index import PUBLIC, FeedIndex, Span
from durak_api.store.read_models.keyring_seats import SeatCursor, SeatStatus
from durak_api.store.read_models.listings import Listing, LobbyRow, SeatRow, names_in
from durak_api.store.recorder import Store
from durak_api.util.times import parse_time


class ReadModelChanges:
    def __init__(self, store: Store) -> None:
        self._feeds = FeedIndex(store.position_column)

    def changes(self, before: History | None, after: History, at_ms: int) -> list[Statement]:
        added = (self._feeds.add(after.id, span) for span in spans_added(before, after))
        return [*_standings(before, after, at_ms), *added]

    def rebuilt(self, history: History, listing: Listing) -> list[Statement]:
        """For a game that has been unlisted. The feeds get the same places, so cursors hold."""
        return [
            *_standings(None, history, parse_time(history.head.at)),
            self._feeds.remove(history.id),
            *(self._feeds.add(history.id, span) for span in listing.feeds),
        ]


def listing_of(
    state: State, seating_events: Sequence[DurakEvent], last_at: str, last_hash: str
) -> Listing:
    """What all the changes up to this state must add up to."""
    setup, created_at = state.setup, seating_events[0].body["at"]
    seating, created_ms = reduce(Seating.after, seating_events, Seating()), parse_time(created_at)
    summary, lobby = _summary(state, created_at), None
    if _is_in_the_lobby(state, seating):
        text = orjson.dumps(summary).decode()
        lobby = LobbyRow(created_ms, state.status, setup.rules.preset, setup.rules_revision, text)
    text = orjson.dumps(_with_head(summary, state.version, last_at, last_hash)).decode()
    seats = (
        SeatRow(seat, ring, created_ms, state.version, _standing(state, seat, turn_in(state)), text)
        for seat, ring in seating.keyrings.items()
    )
    spans = list(_keyring_spans(seating_events, state.version))
    if setup.visibility == "public":
        spans.append(Span(PUBLIC, 0, 1, state.version))
    return Listing(
        lobby,
        names_in(None if lobby is None else lobby.summary),
        bot_to_move(state) is not None,
        frozenset(seats),
        frozenset(_joined_up(spans)),
    )


def spans_added(before: History | None, after: History) -> list[Span]:
    """A seat's feed has the event that takes the seat, and the one that frees it."""
    first = before.version + 1 if before else 1
    keyrings = {**_keyrings(before), **_keyrings(after)}
    spans = [Span(keyring, seat, first, after.version) for seat, keyring in keyrings.items()]
    if after.state.setup.visibility == "public":
        spans.append(Span(PUBLIC, 0, first, after.version))
    return spans


def _keyring_spans(events: Iterable[DurakEvent], last: int) -> Iterator[Span]:
    seating = Seating()
    for event in events:
        if event.type == "player_left":
            seat = event.body["data"]["seat"]
            if keyring := seating.keyrings.get(seat):
                yield Span(keyring, seat, seating.holders[seat].since, event.originator_version)
        seating = seating.after(event)
    for seat, keyring in seating.keyrings.items():
        yield Span(keyring, seat, seating.holders[seat].since, last)


def _joined_up(spans: Iterable[Span]) -> list[Span]:
    """A keyring that takes its seat again at once has one unbroken run."""
    runs: list[Span] = []
    for span in sorted(spans):
        last = runs[-1] if runs else None
        if last and (last.feed, last.seat, last.last + 1) == (span.feed, span.seat, span.first):
            runs[-1] = last._replace(last=span.last)
        else:
            runs.append(span)
    return runs


def _keyrings(history: History | None) -> Mapping[int, str]:
    return {} if history is None else history.metadata.seating.keyrings


def _standings(before: History | None, after: History, at_ms: int) -> Iterator[Statement]:
    state = after.state
    if _is_in_the_lobby(state, after.metadata.seating):
        yield from _in_the_lobby(before, after)
    if bot_to_move(state) is not None:
        yield lobby.note_bot_turn(after.id, at_ms)
    elif before is not None and bot_to_move(before.state) is not None:
        yield lobby.note_bot_turn(after.id, None)
    if state.setup.seconds_per_move and state.status == "playing":
        yield heartbeat.need_until(at_ms + state.setup.seconds_per_move * 1000, at_ms)
    yield from _on_keyrings(before, after)


def _is_in_the_lobby(state: State, seating: Seating) -> bool:
    awaits_its_own_players = seating.is_rematch and state.round is None
    return state.setup.visibility == "public" and not awaits_its_own_players


def _in_the_lobby(before: History | None, after: History) -> Iterator[Statement]:
    state = after.state
    if before is not None and _listed(before.state) == _listed(state):
        return
    created_ms = parse_time(after.created_at)
    gone = set(before.state.players if before else ()) - set(state.players)
    for player in gone:
        yield lobby.unlist_name(after.id, created_ms, lobby.folded_name(player.name))
    summary, revision = _summary(state, after.created_at), state.setup.rules_revision
    yield from lobby.list_game(summary, after.version, created_ms, revision)


def _on_keyrings(before: History | None, after: History) -> Iterator[Statement]:
    keyrings = _keyrings(after)
    for seat in _keyrings(before).keys() - keyrings.keys():
        yield keyring_seats.forget_seat(after.id, seat)
    if not keyrings:
        return
    state, last = after.state, after.head
    summary = _with_head(_summary(state, after.created_at), last.version, last.at, last.hash)
    created_ms, turn = parse_time(after.created_at), turn_in(state)
    for seat, keyring in keyrings.items():
        cursor = SeatCursor(created_ms, after.id, seat)
        yield keyring_seats.note_seat(keyring, cursor, _standing(state, seat, turn), summary)


def _standing(state: State, seat: int, turn: int | None) -> SeatStatus:
    status = state.status
    if status != "playing":
        return status
    return "your_turn" if turn == seat and seat not in state.left else "their_turn"


def _listed(state: State) -> object:
    return state.players, state.scores, state.winners


def _with_head(summary: dict[str, Any], version: int, at: str, hash: str) -> dict[str, Any]:
    return {**summary, "version": version, "at": at, "hash": hash}


def _summary(state: State, created_at: str) -> dict[str, Any]:
    setup = state.setup
    summary = {
        "id": setup.id,
        "status": state.status,
        "created_at": created_at,
        "rules": recorded_options(setup.rules, setup.rules_revision),
        "arranged": setup.is_arranged,
        "seconds_per_move": setup.seconds_per_move,
        "players": [
            {"seat": p.seat, "name": p.name, "bot": p.bot, "score": state.scores[p.seat]}
            for p in state.players
        ],
        "winners": list(state.winners or ()),
    }
    if setup.rules_revision > 1:
        summary |= {"hosted": setup.hosted, "signatures": setup.signatures}
    return summary
