"""A sandbox for a client's tests. docs/sandbox.md is the guide."""

import json
import subprocess
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from datetime import datetime
from typing import Any, Self
from urllib.parse import quote

import httpx

from durak.errors import DurakError
from durak_api.client.connection import ApiError

__all__ = ["Sandbox"]

_STOP_SECONDS = 10


class Sandbox:
    """Runs `durak sandbox` within a `with` block. Point the client under test at its `url`.

    Each method calls one control and returns its reply. A refusal raises `ApiError`.
    """

    url: str

    def __init__(self, seed: int = 0, *, port: int = 0, rule_packs: Iterable[str] = ()) -> None:
        if isinstance(rule_packs, str):
            rule_packs = [rule_packs]
        self._flags = [f"--seed={seed}", f"--port={port}", "--until-input-ends"]
        self._flags += (f"--rule-pack={pack}" for pack in rule_packs)
        self._http: httpx.Client | None = None

    def __enter__(self) -> Self:
        command = [sys.executable, "-P", "-m", "durak_api", "sandbox", *self._flags]
        with ExitStack() as parts:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            parts.callback(_stop, process)
            assert process.stdout is not None
            if not (ready := process.stdout.readline()):
                raise DurakError("The sandbox did not start. It has said why on standard error.")
            self.url = json.loads(ready)["url"]
            # It is plain HTTP on loopback, so no certificates are loaded and no proxy is used.
            http = httpx.Client(base_url=self.url, timeout=None, verify=False, trust_env=False)
            self._http = parts.enter_context(http)
            self._parts = parts.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._http = None
        self._parts.close()

    def reset(
        self, seed: int | None = None, *, now: datetime | str | None = None
    ) -> dict[str, Any]:
        """Start again with an empty store, no faults and an empty report."""
        if isinstance(now, datetime):
            # `datetime.now()` is local, but the server takes a time with no offset for UTC.
            now = now.astimezone().isoformat(timespec="milliseconds")
        return self._call("POST", "reset", seed=seed, now=now)

    def advance(self, seconds: float) -> dict[str, Any]:
        """Move the clock on. It returns once all that fell due has happened."""
        return self._call("POST", "clock", advance=seconds)

    def scenarios(self) -> list[dict[str, Any]]:
        return list(self._call("GET", "scenarios")["scenarios"])

    def scenario(self, name: str, *, steps: int | None = None) -> dict[str, Any]:
        """A new game in a named situation, as `game` and `tokens`."""
        return self._call("POST", f"scenarios/{quote(name, safe='')}", steps=steps)

    def fault(
        self, operation: str, fault: str, times: int = 1, *, seconds: int | None = None
    ) -> dict[str, Any]:
        """Make the next calls of an `operationId` meet a fault."""
        given = {"operation": operation, "fault": fault, "times": times, "seconds": seconds}
        return self._call("POST", "faults", **given)

    def report(self) -> dict[str, Any]:
        """What the client has done wrong since the last reset, as `findings`."""
        return self._call("GET", "report")

    def _call(self, method: str, control: str, **fields: object) -> dict[str, Any]:
        if self._http is None:
            raise DurakError("The sandbox is not running: use it in a with block.")
        body = {name: value for name, value in fields.items() if value is not None}
        reply = self._http.request(method, f"/sandbox/{control}", json=body or None)
        if not reply.is_success:
            raise ApiError(reply.status_code, reply.json())
        return dict(reply.json())


def _stop(process: subprocess.Popen[bytes]) -> None:
    with process:
        try:
            process.communicate(timeout=_STOP_SECONDS)  # this closes its input
        except subprocess.TimeoutExpired:
            process.kill()
