"""A store's games as they stood at one position in its log, while servers go on writing."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from durak_api.application.app import DurakApplication
from durak_api.audit.format.chain import Entry
from durak_api.audit.format.manifest import GameHead
from durak_api.audit.format.record import record_pieces
from durak_api.audit.format.signing import Signer
from durak_api.service.state.history import History
from durak_api.service.state.loading import load_history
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


class Snapshot:
    """Appends are whole and in one order, so the log's end never falls inside a command."""

    def __init__(self, app: DurakApplication) -> None:
        self.at = format_time(now_ms())  # first, so that all that was stored by then is included
        self._app, self._end = app, app.recorder.bookmark()

    @property
    def position(self) -> int:
        return self._end.position

    def games(self, only: str | None = None) -> Iterator[GameSoFar | Damaged]:
        """Oldest first. Raises `Diverged` at the end if the store was replaced meanwhile."""
        for game_id in self._app.recorder.game_ids() if only is None else [only]:
            version = self._version_of(game_id)
            if version is None:
                break  # it is newer than the snapshot, and so are the rest
            try:
                yield GameSoFar(load_history(self._app, game_id), version)
            except Damaged as damage:
                yield damage
        self._app.recorder.require_bookmark(self._end)

    def _version_of(self, game_id: str) -> int | None:
        store = self._app.recorder
        sql = (
            "SELECT originator_version FROM stored_events WHERE originator_id = ? "
            f"AND {store.position_column} <= ? ORDER BY originator_version DESC LIMIT 1"
        )
        found = store.query((sql, (game_id, self.position)))
        return int(found[0][0]) if found else None
