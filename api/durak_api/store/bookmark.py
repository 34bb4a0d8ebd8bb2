"""A place in the log of all streams, which also tells whether the log is still the same one."""

import hashlib
from typing import NamedTuple


class Bookmark(NamedTuple):
    """After a restore or a failover, the same position may hold another event."""

    position: int = 0
    fingerprint: str = ""


def bookmark_of(position: int, stream: str, version: int, state: bytes) -> Bookmark:
    event = f"{stream} {version} {state!r}".encode()  # a damaged state may not be bytes
    return Bookmark(position, hashlib.blake2b(event, digest_size=8).hexdigest())
