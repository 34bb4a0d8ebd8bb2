"""The hooks' own requests, which schemathesis neither sees nor counts."""

import secrets
import time
from collections.abc import Mapping
from typing import Any

import requests

from durak.errors import DurakError

_CONNECTION_SETTINGS = ("verify", "cert", "proxies")
_LONGEST_RETRY_AFTER = 120


class SetUpFailed(DurakError):
    pass


class SetUpClient:
    """Reaches the server as schemathesis does: with its headers, TLS settings and proxy."""

    def __init__(self, url: str, headers: Mapping[str, str], sending: Mapping[str, Any]) -> None:
        self._url, self._session = url.rstrip("/"), requests.Session()
        self._session.headers.update(headers)
        self._settings = {name: sending[name] for name in _CONNECTION_SETTINGS if name in sending}

    def get(self, path: str, token: str | None = None) -> Any:
        return self._json("GET", path, None, token)

    def post(self, path: str, body: object, token: str | None = None) -> Any:
        return self._json("POST", path, body, token)

    def _json(self, method: str, path: str, body: object, token: str | None) -> Any:
        reply = self._send(method, path, body, token)
        seconds = reply.headers.get("Retry-After", "")
        if seconds.isdecimal() and int(seconds) <= _LONGEST_RETRY_AFTER:
            time.sleep(int(seconds))
            reply = self._send(method, path, body, token)
        if not reply.ok:
            answer = f"{reply.status_code} {reply.text!a:.200}"
            raise SetUpFailed(f"The hooks cannot set up a game: {method} {path} got {answer}")
        return reply.json()

    def _send(self, method: str, path: str, body: Any, token: str | None) -> requests.Response:
        # The id tells these from schemathesis's requests in the server's log.
        headers = {"X-Request-Id": f"hooks-{secrets.token_hex(8)}"}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        return self._session.request(
            method, self._url + path, json=body, headers=headers, timeout=30, **self._settings
        )
