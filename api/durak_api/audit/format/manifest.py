"""A manifest: the signed list of every game in a store, as of one position in its log."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from durak_api.audit.format.chain import GENESIS
from durak_api.audit.format.signing import Signer, is_signed
from durak_api.util.spool import Spool

MANIFEST_NAME = "durak-manifest"
MANIFEST_FORMAT = f"{MANIFEST_NAME}/1"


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
