"""Reading a manifest from a file."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from durak_api.audit.format.coverage import EVERY_GAME, Coverage
from durak_api.audit.format.manifest import (
    MANIFEST_NAME,
    PARTIAL_FORMAT,
    WHOLE_FORMAT,
    GameHead,
    Manifest,
)
from durak_api.audit.format.signing import GAME_ID, HEX_32_BYTES, SIGNATURE
from durak_api.audit.reading.documents import documents_in, only_document
from durak_api.audit.report import UnreadableRecord
from durak_api.util.spool import Spool

_TIME = r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{3}Z"
_Check = Callable[[object], bool]


def _text(pattern: str) -> _Check:
    return lambda value: isinstance(value, str) and re.fullmatch(pattern, value) is not None


def _is_number(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**53


def _is_flag(value: object) -> bool:
    return isinstance(value, bool)


def _is_time_or_null(value: object) -> bool:
    return value is None or _text(_TIME)(value)


_OWN_FIELDS = {
    "position": _is_number,
    "at": _text(_TIME),
    "key": _text(HEX_32_BYTES),
    "signature": _text(SIGNATURE),
}
_HEAD_FIELDS = {"game": _text(GAME_ID), "version": _is_number, "hash": _text(HEX_32_BYTES)}
_COVERS_FIELDS = {
    "named": _is_flag,
    "public": _is_flag,
    "since": _is_time_or_null,
    "until": _is_time_or_null,
}


def read_manifest(path: Path) -> Manifest:
    """A well-formed manifest, whose signature is still to be checked."""
    try:
        return _parsed(only_document(documents_in(path, long_list="games")))
    except UnreadableRecord as error:
        raise UnreadableRecord(f"Manifest {path}: {error}") from None


def _parsed(found: Any) -> Manifest:
    stated = found.get("format") if isinstance(found, dict) else None
    if stated not in (WHOLE_FORMAT, PARTIAL_FORMAT):
        if re.fullmatch(rf"{MANIFEST_NAME}/[1-9][0-9]{{0,8}}", str(stated)):
            raise UnreadableRecord(f"Format {stated} is newer than this release's: upgrade.")
        raise UnreadableRecord("This is no manifest. `durak export --manifest FILE` writes one.")
    own = {name: value for name, value in found.items() if name not in ("format", "games")}
    covers = _coverage(own.pop("covers", None)) if stated == PARTIAL_FORMAT else EVERY_GAME
    _require_fields(own, _OWN_FIELDS, "It")
    if not isinstance(found.get("games"), Spool):
        raise UnreadableRecord("It has no list of games.")
    heads: dict[str, GameHead] = {}
    for number, listed in enumerate(found["games"], 1):
        _require_fields(listed, _HEAD_FIELDS, f"Entry {number} of its games")
        if listed["game"] in heads:
            raise UnreadableRecord(f"It lists game {listed['game']} twice.")
        heads[listed["game"]] = GameHead(**listed)
    return Manifest(heads=heads, covers=covers, **own)


def _coverage(found: Any) -> Coverage:
    _require_fields(found, _COVERS_FIELDS, "Its `covers`")
    if (covers := Coverage(**found)) == EVERY_GAME:
        raise UnreadableRecord(f"It covers every game, so its format must be {WHOLE_FORMAT}.")
    return covers


def _require_fields(found: object, fields: Mapping[str, _Check], subject: str) -> None:
    if not isinstance(found, dict):
        raise UnreadableRecord(f"{subject} is not an object.")
    for name in found:
        if name not in fields:
            raise UnreadableRecord(f"{subject} has a field {name!a:.40} that does not belong.")
    for name, fits in fields.items():
        if name not in found or not fits(found[name]):
            how = f"cannot have {found[name]!a:.70} as" if name in found else "lacks"
            raise UnreadableRecord(f"{subject} {how} its field {name!r}.")
