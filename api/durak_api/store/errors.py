"""What can go wrong in a store."""

from eventsourcing.persistence import IntegrityError, OperationalError

from durak.errors import DurakError


class Conflict(DurakError, IntegrityError):
    """Another writer has taken one of the versions. Nothing was written."""


class Diverged(DurakError):
    """The store lacks an event that it once held: it was failed over, restored or replaced.

    Nothing was written. `stream` is `None` when the event is known only by its bookmark.
    """

    def __init__(self, stream: str | None = None) -> None:
        super().__init__("the store no longer holds an event that was read from it")
        self.stream = stream


class StoreUnavailable(DurakError, OperationalError):
    """The database did not do as asked. A write may or may not have happened."""


class Rejected(StoreUnavailable):
    """The database works, but will not take this request. Nothing was written."""


class Damaged(DurakError):
    """What is stored cannot have been written by this program."""

    def __init__(self, stream: str, version: int, why: str) -> None:
        super().__init__(f"version {version} {why}")
        self.stream = stream
        self.version = version
