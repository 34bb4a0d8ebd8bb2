"""Making a game's history from its stored events, and making it longer."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping
from dataclasses import replace

from durak.model.evolve import evolve
from durak.model.state import State
from durak_api.application.app import DurakApplication
from durak_api.application.events import UNREADABLE, DurakEvent, entry_of, secrets_of, unreadable
from durak_api.application.game_stream import GameStream
from durak_api.audit.format.chain import Entry
from durak_api.service.problems import Problem
from durak_api.service.state.history import History, Metadata
from durak_api.service.state.moderation import Moderation
from durak_api.service.state.names import given_names
from durak_api.service.state.seating import SEATING_EVENTS
from durak_api.store.batch import Head
from durak_api.store.names import names_of_game

_NOTED = SEATING_EVENTS | {"round_ended"}
_MOST_CHECKPOINTS = 32
_KEPT_BY_A_LONE_READER = 10_000  # events, so that an export reads all but the longest games once


def load_history(app: DurakApplication, game_id: str) -> History:
    """A game as it is stored now, for work outside a server."""
    stream = app.repository.stream(game_id)
    history = replayed(stream, None, stream.events_after(None), _KEPT_BY_A_LONE_READER)
    return with_moderation_and_names(history, None)


def with_moderation_and_names(
    history: History, before: History | None, moderation: Moderation | None = None
) -> History:
    """Read what is stored beside a game's events.

    `history` is `before` with any events since. A caller that has just read `moderation` gives it.
    """
    if moderation is None:
        moderation = history.moderation.caught_up(history.stream)
    has_same_seats = before is not None and before.metadata.seating is history.metadata.seating
    if has_same_seats and moderation is history.moderation:
        return history
    kept = {s: name for s, name in history.pseudonyms().items() if s not in moderation.erased}
    texts = names_of_game(history.stream.raw_events.store, history.id) if kept else {}
    return replace(history, moderation=moderation, names=given_names(kept, texts))


def with_new_names(history: History, texts: Mapping[int, str]) -> History:
    """After seats were taken or freed. Who leaves has no token to erase a name with, so it goes."""
    known = {name.since: name.text for name in history.names}
    return replace(history, names=given_names(history.pseudonyms(), {**known, **texts}))


def replayed(
    stream: GameStream, before: History | None, events: Iterable[DurakEvent], keep: int
) -> History:
    """Take in events from the store, and keep so many of the latest in memory."""
    return extended(stream, before, ((entry_of(event), event) for event in events), keep)


def extended(
    stream: GameStream,
    before: History | None,
    events: Iterable[tuple[Entry, DurakEvent]],
    keep: int | None = None,
) -> History:
    """Each event comes in both forms: as the rules take it, and as it is stored, with secrets."""
    state, metadata = (None, Metadata()) if before is None else (before.state, before.metadata)
    added: deque[Entry] = deque(maxlen=keep)
    for entry, event in events:
        try:
            state = evolve(state, entry.event)
            if event.type in _NOTED:
                metadata = _noting(metadata, entry, event)
        except UNREADABLE:
            raise unreadable(event) from None
        if entry.version % metadata.stride == 0:
            metadata = _with_checkpoint(metadata, state)
        added.append(entry)
    if state is None:
        raise Problem("game_not_found", "No game has this id.")
    if before is None:
        history = History(stream, state, tuple(added), metadata, Moderation(stream.id), ())
    else:
        recent = before.recent + tuple(added)
        history = History(stream, state, recent, metadata, before.moderation, before.names)
    return history if keep is None else history.keeping(keep)


def _noting(metadata: Metadata, entry: Entry, event: DurakEvent) -> Metadata:
    if event.type in SEATING_EVENTS:
        metadata = metadata._replace(seating=metadata.seating.after(event))
    if event.type == "game_created":
        secret = bytes.fromhex(secrets_of(event)["secret"])
        return metadata._replace(created_at=entry.at, secret=secret)
    if event.type in ("player_joined", "game_started"):
        return metadata._replace(last_seating=entry.version)
    if event.type == "round_ended":
        end = Head(event.originator_id, entry.version, entry.hash)
        times_durak = Counter(metadata.times_durak) + Counter(event.data["losers"])
        return metadata._replace(round_ends=(*metadata.round_ends, end), times_durak=times_durak)
    return metadata


def _with_checkpoint(metadata: Metadata, state: State) -> Metadata:
    checkpoints = (*metadata.checkpoints, state)
    if len(checkpoints) < _MOST_CHECKPOINTS:
        return metadata._replace(checkpoints=checkpoints)
    return metadata._replace(checkpoints=checkpoints[1::2], stride=metadata.stride * 2)
