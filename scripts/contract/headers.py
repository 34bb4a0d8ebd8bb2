"""The headers that the contract promises with a status."""

from typing import Any

from scripts.contract.calls import Reply

_HEADERS = {
    201: {"Location": ("The new game's path.", "string")},
    401: {"WWW-Authenticate": ("`Bearer`.", "string")},
    429: {"Retry-After": ("Seconds to wait.", "integer")},
    503: {"Retry-After": ("Seconds to wait.", "integer")},
}


def described_headers(status: int, example: Reply | None) -> dict[str, Any]:
    """A response's `headers` entry, or nothing if it promises none."""
    headers: dict[str, dict[str, Any]] = {}
    for name, (description, kind) in _HEADERS.get(status, {}).items():
        headers[name] = {"description": description, "required": True, "schema": {"type": kind}}
        if example is not None:
            text = example.headers[name]
            headers[name]["example"] = int(text) if kind == "integer" else text
    return {"headers": headers} if headers else {}
