"""The public keys that have ever signed for a store. They stay, so old records stay checkable."""

from durak_api.application.app import DurakApplication
from durak_api.application.events import DurakEvent
from durak_api.store.errors import Conflict

_STREAM = "keys"


def published_server_keys(app: DurakApplication) -> list[dict[str, str]]:
    return [event.body for event in app.raw_events.read(_STREAM)]


def publish_server_key(app: DurakApplication, public_key: str, at: str) -> None:
    while True:
        keys = published_server_keys(app)
        if any(known["key"] == public_key for known in keys):
            return
        body = {"key": public_key, "algorithm": "Ed25519", "added_at": at}
        try:
            app.save(DurakEvent(_STREAM, len(keys) + 1, "key_added", body))
        except Conflict:
            continue  # another server started at the same moment
