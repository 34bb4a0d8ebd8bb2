"""The library's infrastructure factory, for a Durak store."""

from typing import NoReturn

from eventsourcing.persistence import InfrastructureFactory, TrackingRecorder
from eventsourcing.utils import Environment

from durak_api.settings import Settings, variable
from durak_api.store import open_store
from durak_api.store.recorder import Store

_ONLY_EVENTS = "A Durak store holds no snapshots or tracking: give a projection its own database."


class StoreFactory(InfrastructureFactory[TrackingRecorder]):
    """Opens `DURAK_DB` for reading. A store that it is given is left to its owner to close."""

    def __init__(self, env: Environment, store: Store | None) -> None:
        super().__init__(env)
        location = str(env.get(variable("db"), "")).strip() or Settings.db
        self._owns_store = store is None
        self.store = store or open_store(location, read_only=True)

    def application_recorder(self) -> Store:
        return self.store

    def is_snapshotting_enabled(self) -> bool:
        return False  # whatever the environment says for another application

    def aggregate_recorder(self, purpose: str = "events") -> NoReturn:
        raise NotImplementedError(_ONLY_EVENTS)

    def tracking_recorder(self, tracking_recorder_class: object = None) -> NoReturn:
        raise NotImplementedError(_ONLY_EVENTS)

    def process_recorder(self) -> NoReturn:
        raise NotImplementedError(_ONLY_EVENTS)

    def close(self) -> None:
        if self._owns_store:
            self.store.close()
