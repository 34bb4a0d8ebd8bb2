"""The key with which a seat signs its actions."""

import re

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from durak.errors import InvalidInput
from durak_api.audit.format.signed_moves import Seen, move_message


class PlayerKey:
    def __init__(self, secret: str) -> None:
        if not isinstance(secret, str) or not re.fullmatch("[0-9a-fA-F]{64}", secret.strip()):
            raise InvalidInput("A signing key is 64 hexadecimal digits: secrets.token_hex(32).")
        self._key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(secret))
        self.public_key = self._key.public_key().public_bytes_raw().hex()

    def sign(self, game: str, seat: int, seen: Seen, action: str) -> str:
        return self._key.sign(move_message(game, seat, seen, action)).hex()


def player_key(secret: str | None) -> PlayerKey | None:
    return None if secret is None else PlayerKey(secret)
