"""What can go wrong in a store."""

from durak.errors import DurakError


class Conflict(DurakError):
    """Another writer has taken one of the versions. Nothing was written."""


class StoreUnavailable(DurakError):
    """The database did not do as asked. A write may or may not have happened."""


class Damaged(DurakError):
    """What is stored cannot have been written by this program."""

    def __init__(self, stream: str, version: int, why: str) -> None:
        super().__init__(f"version {version} {why}")
        self.stream = stream
        self.version = version
