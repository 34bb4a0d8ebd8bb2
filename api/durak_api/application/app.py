"""The application: our mapper, recorder and repository, put together by the library."""

from eventsourcing.application import Application
from eventsourcing.utils import Environment, EnvType

from durak_api.application.factory import StoreFactory
from durak_api.application.mapper import DurakMapper
from durak_api.application.raw_events import RawEventStore
from durak_api.application.repository import GameRepository
from durak_api.store.recorder import Store


class DurakApplication(Application[str]):
    """The games in a store. docs/projections.md is the guide.

    It opens the store that `DURAK_DB` names, in `env` or in the environment, and only reads it.
    The server passes its own `store`, and so can `save`.
    """

    log_section_size = 1000  # the most notifications in one `select`
    mapper: DurakMapper
    recorder: Store
    repository: GameRepository

    def __init__(self, env: EnvType | None = None, *, store: Store | None = None) -> None:
        self._given_store = store
        super().__init__(env)

    def __del__(self) -> None:
        """The library would close the store here, while a subscription may still be reading it."""

    def construct_factory(self, env: Environment) -> StoreFactory:
        return StoreFactory(env, self._given_store)

    def construct_mapper(self) -> DurakMapper:
        return DurakMapper()

    def construct_repository(self) -> GameRepository:
        self.raw_events = RawEventStore(self.recorder)
        return GameRepository(self.events, self.raw_events)
