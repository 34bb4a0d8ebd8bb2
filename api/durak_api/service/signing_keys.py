"""The public keys that have ever signed for a store. They stay, so old records stay checkable."""

from durak_api.store.base import Store
from durak_api.store.errors import Conflict
from durak_api.store.rows import Row

_STREAM = "keys"


def published_keys(store: Store) -> list[dict[str, str]]:
    return [row.body for row in store.read(_STREAM)]


def publish_key(store: Store, public_key: str, at: str) -> None:
    while True:
        keys = published_keys(store)
        if any(known["key"] == public_key for known in keys):
            return
        body = {"key": public_key, "algorithm": "Ed25519", "added_at": at}
        try:
            store.append([Row(_STREAM, len(keys) + 1, "key_added", body)])
        except Conflict:
            continue  # another server started at the same moment
