"""A store's games as they stood at one position in its log, while servers go on writing."""

from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from durak_api.application.app import DurakApplication
from durak_api.application.events import entry_of
from durak_api.audit.format.chain import Entry
from durak_api.audit.format.coverage import EVERY_GAME, Coverage
from durak_api.audit.format.manifest import GameHead
from durak_api.audit.format.record import record_pieces
from durak_api.audit.format.signing import Signer
from durak_api.service.state.history import History
from durak_api.service.state.loading import load_history
from durak_api.service.state.moderation import Moderation
from durak_api.store.errors import Damaged
from durak_api.util.times import format_time, now_ms


class GameSoFar(NamedTuple):
    """A game through `version`. Its history may go on, and nothing after that is shown."""

    history: History
    version: int

    def head(self) -> GameHead:
        return GameHead(self.history.id, self.version, self.history.entry(self.version).hash)

    def entries(self) -> Iterator[Entry]:
        return chain.from_iterable(self.history.pages(0, self.version))

    def record(self, signer: Signer) -> Iterator[str]:
        state = self.history.state_at(self.version)
        pages = self.history.event_pages(state, None, 0, self.version)
        return record_pieces(state.setup.rules_revision, pages, signer.receipt(*self.head()))


class Unreadable(NamedTuple):
    damage: Damaged
    is_covered: bool  # false if even that cannot be told, and then its id must not be published


class Snapshot:
    """Appends are whole and in one order, so the log's end never falls inside a command."""

    def __init__(self, app: DurakApplication) -> None:
        self.at = format_time(now_ms())  # first, so that all that was stored by then is included
        self._app, self._end = app, app.recorder.bookmark()

    @property
    def position(self) -> int:
        return self._end.position

    def games(self, covers: Coverage, named: Collection[str]) -> Iterator[GameSoFar | Unreadable]:
        """Oldest first. Raises `Diverged` at the end if the store was replaced meanwhile."""
        store = self._app.recorder
        for game_id in sorted(set(named), key=self._start_of) if named else store.game_ids():
            version = self._version_of(game_id)
            if version is None:
                break  # it is newer than the snapshot, and so are the rest
            is_covered = False
            try:
                if is_covered := self._is_covered(game_id, covers):
                    yield GameSoFar(load_history(self._app, game_id), version)
            except Damaged as damage:
                yield Unreadable(damage, is_covered)
        store.require_bookmark(self._end)

    def _is_covered(self, game_id: str, covers: Coverage) -> bool:
        """It reads only the game's first event and its moderation."""
        if covers._replace(named=False) == EVERY_GAME:
            return True
        stream = self._app.repository.stream(game_id)
        created = entry_of(stream.page_after(None, limit=1)[0])
        if created.event.type != "game_created":
            raise Damaged(game_id, 1, "is missing")
        if not covers.admits(created.event.visibility, created.at):
            return False
        return not (covers.public and Moderation(game_id).caught_up(stream).is_hidden)

    def _start_of(self, game_id: str) -> int:
        store = self._app.recorder
        sql = (
            f"SELECT {store.position_column} FROM stored_events WHERE originator_id = ? "
            "ORDER BY originator_version LIMIT 1"
        )
        return int(store.query((sql, (game_id,)))[0][0])

    def _version_of(self, game_id: str) -> int | None:
        store = self._app.recorder
        sql = (
            "SELECT originator_version FROM stored_events WHERE originator_id = ? "
            f"AND {store.position_column} <= ? ORDER BY originator_version DESC LIMIT 1"
        )
        found = store.query((sql, (game_id, self.position)))
        return int(found[0][0]) if found else None
