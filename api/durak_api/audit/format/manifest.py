"""A manifest: the signed list of the games in an export, as of one position in the store's log."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from durak_api.audit.format.chain import GENESIS
from durak_api.audit.format.coverage import EVERY_GAME, Coverage
from durak_api.audit.format.signing import Signer, is_signed
from durak_api.util.spool import Spool

MANIFEST_NAME = "durak-manifest"
WHOLE_FORMAT = f"{MANIFEST_NAME}/1"
# Older verifiers must not take a part of a store for all of it, so a part has a newer format.
PARTIAL_FORMAT = f"{MANIFEST_NAME}/2"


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
    covers: Coverage = EVERY_GAME

    @property
    def is_genuine(self) -> bool:
        message = signed_text(self.position, self.at, self.heads.values(), self.covers)
        return is_signed(message, self.key, self.signature)


def signed_text(position: int, at: str, heads: Iterable[GameHead], covers: Coverage) -> bytes:
    digest = hashlib.sha256()
    for head in heads:
        digest.update(f"{head.game} {head.version} {head.hash}\n".encode())
    lines = [_format_for(covers), str(position), at, digest.hexdigest()]
    if covers != EVERY_GAME:
        lines.append(" ".join(map(json.dumps, covers)))
    return "\n".join(lines).encode()


def manifest_pieces(
    position: int,
    at: str,
    heads: list[GameHead] | Spool[GameHead],
    signer: Signer,
    covers: Coverage = EVERY_GAME,
) -> Iterator[str]:
    """One JSON document, with a line for each game, so that `grep` and `diff` can be used."""
    yield f'{{"format": "{_format_for(covers)}", "position": {position}, "at": "{at}", '
    if covers != EVERY_GAME:
        yield f'"covers": {json.dumps(covers._asdict())}, '
    yield '"games": ['
    for number, head in enumerate(heads):
        yield (",\n" if number else "\n") + json.dumps(head._asdict())
    signature = signer.sign(signed_text(position, at, heads, covers))
    yield f'\n], "key": "{signer.public_key}", "signature": "{signature}"}}\n'


def _format_for(covers: Coverage) -> str:
    return WHOLE_FORMAT if covers == EVERY_GAME else PARTIAL_FORMAT
