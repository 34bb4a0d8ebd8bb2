"""A game's rows in the keyrings' lists and statistics."""

from collections.abc import Iterator
from typing import Any

import orjson

from durak_api.service.lists.listed_game import ListedGame
from durak_api.service.state.turns import clock_seconds, turn_in
from durak_api.store.batch import Statement
from durak_api.store.read_models import keyring_seats, keyring_stats
from durak_api.store.read_models.keyring_seats import NO_SEAT, SeatCursor, SeatStatus
from durak_api.store.read_models.listings import SeatRow
from durak_api.store.recorder import Store
from durak_api.store.references import OF_THE_TABLE, references_in
from durak_api.util.times import parse_time


def keyring_changes(before: ListedGame | None, after: ListedGame) -> Iterator[Statement]:
    """A move writes only how the game stands. References and counts are written as they change."""
    old, new = before.seating.on_keyrings if before else (), after.seating.on_keyrings
    yield from (keyring_seats.forget_seat(after.id, each.seat) for each in old if each not in new)
    if not new:
        return
    created_ms, turn, summary = parse_time(after.created_at), turn_in(after.state), _summary(after)
    for each in new:
        cursor = SeatCursor(created_ms, after.id, each.seat)
        standing, own = _standing(after, each.seat, turn), _for(each.keyring, after, summary)
        yield keyring_seats.note_seat(each.keyring, cursor, standing, own)
        if each.since is not None and each not in old:
            yield keyring_seats.note_references(after.id, each.seat, each.since)
    if after.state.rounds_ended > (before.state.rounds_ended if before else 0):
        counts = [keyring_seats.note_counts(after.id, s.seat, after.counts(s.seat)) for s in new]
        yield from keyring_stats.recounting(after.id, counts)


def keyring_rows(store: Store, game: ListedGame) -> Iterator[SeatRow]:
    """What those changes add up to."""
    for keyring, seat, since in game.seating.on_keyrings:
        references = {} if since is None else references_in(store, game.id, keyring)
        yield SeatRow(
            seat,
            keyring,
            parse_time(game.created_at),
            game.state.version,
            _standing(game, seat, turn_in(game.state)),
            orjson.dumps(_for(keyring, game, _summary(game))).decode(),
            None if since is None or seat == NO_SEAT else references.get(since),
            references.get(OF_THE_TABLE),
            game.counts(seat),
        )


def _standing(game: ListedGame, seat: int, turn: int | None) -> SeatStatus:
    state, status = game.state, game.status
    if status != "playing":
        return status
    return "your_turn" if turn == seat and not state.has_stand_in(seat) else "their_turn"


def _summary(game: ListedGame) -> dict[str, Any]:
    """With what `keyring_games` needs to work out the deadline when the list is read."""
    state = game.state
    summary = game.summary() | {
        "version": state.version,
        "at": game.last_at,
        "hash": game.last_hash,
    }
    if state.setup.rules_revision > 2:
        summary |= {"seconds": clock_seconds(state), "away": state.away}
        if state.left:
            summary["left"] = state.left
    return summary | game.moderation.flags()


def _for(keyring: str, game: ListedGame, summary: dict[str, Any]) -> dict[str, Any]:
    return summary | {"host": True} if keyring == game.seating.host_keyring else summary
