"""A manifest: the signed list of every game in a store, as of one position in its log."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from durak_api.audit.format.chain import GENESIS
from durak_api.audit.format.signing import GAME_ID, HEX_32_BYTES, SIGNATURE, Signer, is_signed
from durak_api.audit.reading.documents import documents_in, only_document
from durak_api.audit.report import UnreadableRecord
from durak_api.util.spool import Spool

MANIFEST_NAME = "durak-manifest"
MANIFEST_FORMAT = f"{MANIFEST_NAME}/1"
_TIME = r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{3}Z"
# Text has its pattern, and a whole number `None`.
_OWN_FIELDS = {"position": None, "at": _TIME, "key": HEX_32_BYTES, "signature": SIGNATURE}
_HEAD_FIELDS = {"game": GAME_ID, "version": None, "hash": HEX_32_BYTES}


class GameHead(NamedTuple):
    """A game's last event. A game that the store could not read is listed with no events."""

    game: str
    version: int = 0
    hash: str = GENESIS


@dataclass(frozen=True)
class Manifest:
    position: int
    at: str
    heads: Mapping[str, GameHead]  # by id, oldest game first
    key: str
    signature: str

    @property
    def is_genuine(self) -> bool:
        message = signed_text(self.position, self.at, self.heads.values())
        return is_signed(message, self.key, self.signature)


def signed_text(position: int, at: str, heads: Iterable[GameHead]) -> bytes:
    digest = hashlib.sha256()
    for head in heads:
        digest.update(f"{head.game} {head.version} {head.hash}\n".encode())
    return f"{MANIFEST_FORMAT}\n{position}\n{at}\n{digest.hexdigest()}".encode()


def manifest_pieces(
    position: int, at: str, heads: list[GameHead] | Spool[GameHead], signer: Signer
) -> Iterator[str]:
    """One JSON document, with a line for each game, so that `grep` and `diff` can be used."""
    yield f'{{"format": "{MANIFEST_FORMAT}", "position": {position}, "at": "{at}", "games": ['
    for number, head in enumerate(heads):
        yield (",\n" if number else "\n") + json.dumps(head._asdict())
    signature = signer.sign(signed_text(position, at, heads))
    yield f'\n], "key": "{signer.public_key}", "signature": "{signature}"}}\n'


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
