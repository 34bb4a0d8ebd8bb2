"""What an append changes in the read models. A move in an unlisted game mostly changes none."""

from collections.abc import Iterator, Sequence

import orjson

from durak.model.options import CLAIM
from durak.model.state import State
from durak_api.application.events import DurakEvent
from durak_api.service.lists.feed_spans import all_spans, spans_added
from durak_api.service.lists.keyring_rows import keyring_changes, keyring_rows
from durak_api.service.lists.listed_game import ListedGame, listed
from durak_api.service.state.history import History
from durak_api.service.state.turns import bot_to_move, clock_seconds
from durak_api.store.batch import Statement
from durak_api.store.read_models import deadlines, heartbeat, lobby
from durak_api.store.read_models.feed_index import FeedIndex
from durak_api.store.read_models.listings import Listing, LobbyRow, names_in
from durak_api.store.recorder import Store
from durak_api.util.times import parse_time


class ReadModelChanges:
    def __init__(self, store: Store) -> None:
        self._feeds = FeedIndex(store.position_column)

    def changes(self, before: History | None, after: History, at_ms: int) -> list[Statement]:
        added = (self._feeds.add(after.id, span) for span in spans_added(before, after))
        return [*_standings(listed(before) if before else None, listed(after), at_ms), *added]

    def rebuilt(self, history: History, listing: Listing) -> list[Statement]:
        """For a game that has been unlisted. The feeds get the same places, so cursors hold."""
        return [
            *_standings(None, listed(history), parse_time(history.head.at)),
            self._feeds.remove(history.id),
            *(self._feeds.add(history.id, span) for span in listing.feeds),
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
        bot_to_move(state) is not None,
        game.running_clock(),
        frozenset(keyring_rows(store, game)),
        frozenset(all_spans(state, seating_events)),
    )


def _standings(before: ListedGame | None, after: ListedGame, at_ms: int) -> Iterator[Statement]:
    if after.is_in_the_lobby:
        yield from _in_the_lobby(before, after)
    if bot_to_move(after.state) is not None:
        yield lobby.note_bot_turn(after.id, at_ms)
    elif before is not None and bot_to_move(before.state) is not None:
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
    created_ms = parse_time(after.created_at)
    gone = set(before.state.players if before else ()) - set(state.players)
    for player in gone:
        yield lobby.unlist_name(after.id, created_ms, lobby.folded_name(player.name))
    revision = state.setup.rules_revision
    yield from lobby.list_game(after.summary(), state.version, created_ms, revision)


def _in_the_summary(state: State) -> object:
    return state.players, state.scores, state.winners
