"""What an append changes in the read models. A move in an unlisted game mostly changes none."""

from collections.abc import Iterable, Iterator, Sequence

import orjson

from durak.model.events import PlayerJoined
from durak.model.options import CLAIM
from durak.model.state import State
from durak_api.application.events import DurakEvent
from durak_api.service.lists.feed_spans import (
    all_spans,
    catch_up_spans,
    public_feed_of,
    spans_added,
)
from durak_api.service.lists.keyring_rows import keyring_changes, keyring_rows
from durak_api.service.lists.listed_game import ListedGame, listed
from durak_api.service.state.history import History
from durak_api.service.state.turns import clock_seconds
from durak_api.store import names, references
from durak_api.store.batch import Statement
from durak_api.store.read_models import deadlines, game_statuses, heartbeat, lobby
from durak_api.store.read_models.feed_index import FeedIndex
from durak_api.store.read_models.listings import Listing, LobbyRow, kept_beside_the_log, names_in
from durak_api.store.recorder import Store
from durak_api.util.times import parse_time


class ReadModelChanges:
    def __init__(self, store: Store) -> None:
        self._feeds = FeedIndex(store.position_column)

    def changes(self, before: History | None, after: History, at_ms: int) -> list[Statement]:
        added = (self._feeds.add(after.id, span) for span in spans_added(before, after))
        return [*_standings(listed(before) if before else None, listed(after), at_ms), *added]

    def moderated(self, before: History, after: History) -> list[Statement]:
        """For a decision about a game, which has the same events in both."""
        changes = list(_standings(listed(before), listed(after), parse_time(after.head.at)))
        old, new = before.moderation, after.moderation
        if old.is_hidden != new.is_hidden:
            feeds = public_feed_of(old), public_feed_of(new)
            changes += (self._feeds.move(stream, *feeds) for stream in (after.id, new.stream))
            for span in catch_up_spans(after.state, new):
                if span.first == new.version:
                    changes.append(self._feeds.add(new.stream, span))
        return changes

    def rebuilt(self, history: History, listing: Listing) -> list[Statement]:
        """For a game that has been unlisted. The feeds get the same places, so cursors hold."""
        moderation = history.moderation
        return [
            *(
                table.erase(history.id, s)
                for s in moderation.erased
                for table in (names, references)
            ),
            *_standings(None, listed(history), parse_time(history.head.at)),
            self._feeds.remove(history.id),
            *(self._feeds.add(history.id, span) for span in listing.feeds),
            self._feeds.remove(moderation.stream),
            *(self._feeds.add(moderation.stream, span) for span in listing.feed_catch_ups),
        ]


def listing_of(store: Store, game: ListedGame, seating_events: Sequence[DurakEvent]) -> Listing:
    """What all the changes up to this state must add up to."""
    state, setup, lobby = game.state, game.state.setup, None
    if game.is_in_the_lobby:
        created_ms, text = parse_time(game.created_at), orjson.dumps(game.summary()).decode()
        lobby = LobbyRow(created_ms, state.status, setup.rules.preset, setup.rules_revision, text)
    return Listing(
        lobby,
        names_in(None if lobby is None else lobby.summary),
        game.awaits_a_bot(),
        game.running_clock(),
        frozenset(keyring_rows(store, game)),
        frozenset(all_spans(state, game.moderation, seating_events)),
        frozenset(catch_up_spans(state, game.moderation)),
        game.status,
        kept_beside_the_log(store, game.id) - game.moderation.erased,
    )


def _standings(before: ListedGame | None, after: ListedGame, at_ms: int) -> Iterator[Statement]:
    was_listed = before if before is not None and before.is_in_the_lobby else None
    if after.is_in_the_lobby:
        yield from _in_the_lobby(was_listed, after)
    elif was_listed is not None:
        yield lobby.unlist_game(after.id)
        yield from _unlisting_names(was_listed, was_listed.state.players)
    if before is None or before.status != after.status:
        yield game_statuses.note_status(after.id, after.status, at_ms)
    if after.awaits_a_bot():
        yield lobby.note_bot_turn(after.id, at_ms)
    elif before is not None and before.awaits_a_bot():
        yield lobby.note_bot_turn(after.id, None)
    yield from _clocks(after, at_ms)
    yield from keyring_changes(before, after)


def _clocks(game: ListedGame, at_ms: int) -> Iterator[Statement]:
    if seconds := clock_seconds(game.state):
        yield heartbeat.need_until(at_ms + seconds * 1000, at_ms)
    if clock := game.running_clock():
        yield deadlines.start_clock(clock, at_ms + clock.seconds * 1000)
    elif game.state.setup.on_timeout != CLAIM:
        yield deadlines.stop_clock(game.id)


def _in_the_lobby(before: ListedGame | None, after: ListedGame) -> Iterator[Statement]:
    state = after.state
    if before is not None and _in_the_summary(before.state) == _in_the_summary(state):
        return
    gone = set(before.state.players if before else ()) - set(state.players)
    yield from _unlisting_names(after, gone)
    created_ms, revision = parse_time(after.created_at), state.setup.rules_revision
    yield from lobby.list_game(after.summary(), state.version, created_ms, revision)


def _unlisting_names(game: ListedGame, players: Iterable[PlayerJoined]) -> Iterator[Statement]:
    for player in players:
        yield lobby.unlist_name(
            game.id, parse_time(game.created_at), lobby.folded_name(player.name)
        )


def _in_the_summary(state: State) -> object:
    return state.players, state.scores, state.winners
