"""Reading a manifest from a file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from durak_api.audit.format.manifest import MANIFEST_FORMAT, MANIFEST_NAME, GameHead, Manifest
from durak_api.audit.format.signing import GAME_ID, HEX_32_BYTES, SIGNATURE
from durak_api.audit.reading.documents import documents_in, only_document
from durak_api.audit.report import UnreadableRecord
from durak_api.util.spool import Spool

_TIME = r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{3}Z"
# Text has its pattern, and a whole number `None`.
_OWN_FIELDS = {"position": None, "at": _TIME, "key": HEX_32_BYTES, "signature": SIGNATURE}
_HEAD_FIELDS = {"game": GAME_ID, "version": None, "hash": HEX_32_BYTES}


def read_manifest(path: Path) -> Manifest:
    """A well-formed manifest, whose signature is still to be checked."""
    try:
        return _parsed(only_document(documents_in(path, long_list="games")))
    except UnreadableRecord as error:
        raise UnreadableRecord(f"Manifest {path}: {error}") from None


def _parsed(found: Any) -> Manifest:
    stated = found.get("format") if isinstance(found, dict) else None
    if stated != MANIFEST_FORMAT:
        if re.fullmatch(rf"{MANIFEST_NAME}/[1-9][0-9]{{0,8}}", str(stated)):
            raise UnreadableRecord(f"Format {stated} is newer than this release's: upgrade.")
        raise UnreadableRecord("This is no manifest. `durak export --manifest FILE` writes one.")
    own = {name: value for name, value in found.items() if name not in ("format", "games")}
    _require_fields(own, _OWN_FIELDS, "It")
    if not isinstance(found.get("games"), Spool):
        raise UnreadableRecord("It has no list of games.")
    heads: dict[str, GameHead] = {}
    for number, listed in enumerate(found["games"], 1):
        _require_fields(listed, _HEAD_FIELDS, f"Entry {number} of its games")
        if listed["game"] in heads:
            raise UnreadableRecord(f"It lists game {listed['game']} twice.")
        heads[listed["game"]] = GameHead(**listed)
    return Manifest(heads=heads, **own)


def _require_fields(found: object, fields: Mapping[str, str | None], subject: str) -> None:
    if not isinstance(found, dict):
        raise UnreadableRecord(f"{subject} is not an object.")
    for name in found:
        if name not in fields:
            raise UnreadableRecord(f"{subject} has a field {name!a:.40} that does not belong.")
    for name, pattern in fields.items():
        value = found.get(name)
        if pattern is None:
            fits = type(value) is int and 0 <= value < 2**53
        else:
            fits = isinstance(value, str) and re.fullmatch(pattern, value) is not None
        if not fits:
            how = f"cannot have {value!a:.70} as" if name in found else "lacks"
            raise UnreadableRecord(f"{subject} {how} its field {name!r}.")
