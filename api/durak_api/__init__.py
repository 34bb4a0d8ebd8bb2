"""The Durak server, its `eventsourcing` application, its Python client and the offline verifier.

Only the names in `__all__` are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "ApiError",
    "Client",
    "DurakApplication",
    "DurakEvent",
    "InconsistentReply",
    "Keyring",
    "Report",
    "Seat",
    "Unreachable",
    "UnreadableRecord",
    "verify",
]

if TYPE_CHECKING:
    from durak_api.application.app import DurakApplication
    from durak_api.application.events import DurakEvent
    from durak_api.audit.reading.files import verify
    from durak_api.audit.report import Report, UnreadableRecord
    from durak_api.client.api import Client
    from durak_api.client.connection import ApiError, InconsistentReply, Unreachable
    from durak_api.client.keyring import Keyring
    from durak_api.client.seat import Seat
else:
    # Loaded on first use: a server must let gevent patch the standard library before they are.
    _HOMES = {
        "ApiError": "client.connection",
        "Client": "client.api",
        "DurakApplication": "application.app",
        "DurakEvent": "application.events",
        "InconsistentReply": "client.connection",
        "Keyring": "client.keyring",
        "Report": "audit.report",
        "Seat": "client.seat",
        "Unreachable": "client.connection",
        "UnreadableRecord": "audit.report",
        "verify": "audit.reading.files",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
