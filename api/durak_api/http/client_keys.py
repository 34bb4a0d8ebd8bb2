"""Client keys, by which the operator's own backends pass the limits and may create any game."""

import hashlib
import hmac
import re

from flask import Request

from durak_api.service.problems import Problem
from durak_api.settings import Settings, SetupError, variable

HEADER = "Durak-Client-Key"
_NOT_IN_A_KEY = re.compile("[^!-~]|[\"';]")


class ClientKeys:
    def __init__(self, settings: Settings) -> None:
        keys = settings.client_key_list
        if any(map(_NOT_IN_A_KEY.search, keys)):
            raise SetupError(
                f"{variable('client_keys')} may hold only ASCII keys with commas between them. "
                "A key has no space, quote or semicolon."
            )
        self._digests = list(map(_digest, keys))
        self._who_may_create = settings.create.lower()

    def is_trusted(self, request: Request) -> bool:
        """Raises for a wrong key. An empty one is none, and a server with no keys ignores any."""
        sent = request.headers.get(HEADER, "").strip() if self._digests else ""
        if not sent:
            return False
        # Digests have one length and every key is tried, so the time taken tells nothing.
        offered = _digest(sent)
        matches = [hmac.compare_digest(offered, digest) for digest in self._digests]
        if not any(matches):
            raise Problem("wrong_client_key", f"The {HEADER} header holds no key of this server.")
        return True

    def is_open_to_all(self, visibility: str) -> bool:
        """Whether a request with no key may create such a game."""
        who = self._who_may_create
        return who == "anyone" or (who == "unlisted" and visibility == "unlisted")


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()
