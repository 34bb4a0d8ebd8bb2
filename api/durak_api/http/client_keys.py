"""Client keys, by which the operator's own backends pass the limits and may create any game."""

import hashlib
import hmac

from flask import Request

from durak_api.service.problems import Problem
from durak_api.settings import Settings, SetupError, variable

HEADER = "Durak-Client-Key"


class ClientKeys:
    def __init__(self, settings: Settings) -> None:
        keys = settings.client_key_list
        if not all(key.isascii() and key.isprintable() for key in keys):
            raise SetupError(f"{variable('client_keys')} may hold only printable ASCII.")
        self._digests = list(map(_digest, keys))
        self._who_may_create = settings.create.lower()

    def is_trusted(self, request: Request) -> bool:
        """Raises for a wrong key. A server that has no keys ignores the header."""
        sent = request.headers.get(HEADER) if self._digests else None
        if sent is None:
            return False
        # Digests have one length and every key is tried, so the time taken tells nothing.
        offered = _digest(sent.strip())
        matches = [hmac.compare_digest(offered, digest) for digest in self._digests]
        if not any(matches):
            raise Problem("wrong_client_key", f"The {HEADER} header holds no key of this server.")
        return True

    def require_open_to_all(self, visibility: str) -> None:
        """Raise unless a request with no key may create such a game."""
        if self._who_may_create == "nobody":
            raise Problem("creation_barred", "Only this server's own backends may create games.")
        if self._who_may_create == "unlisted" and visibility == "public":
            detail = "Only this server's own backends may create public games. Make it unlisted."
            raise Problem("creation_barred", detail)


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()
