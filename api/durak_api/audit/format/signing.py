"""Receipts: the head of a log, signed with Ed25519."""

import re
from collections.abc import Mapping
from typing import Self, TypedDict

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

HEX_32_BYTES = "[0-9a-f]{64}"
GAME_ID = "[0-9a-f]{32}"
SIGNATURE = "[0-9a-f]{128}"
_TEXT_FIELDS = {"game": GAME_ID, "hash": HEX_32_BYTES, "key": HEX_32_BYTES, "signature": SIGNATURE}
_FIELD_SIZE = 2**255 - 19
_Y_OF_ORDER_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_Y_OF_SMALL_ORDER = {0, 1, _FIELD_SIZE - 1, _Y_OF_ORDER_8, _FIELD_SIZE - _Y_OF_ORDER_8}


class Receipt(TypedDict):
    game: str
    version: int
    hash: str
    key: str
    signature: str


def _message(game: str, version: int, head: str) -> bytes:
    return f"durak-receipt/1\n{game}\n{version}\n{head}".encode()


class Signer:
    """The server's private key. A player signs with `client.move_signer.PlayerKey`."""

    def __init__(self, key: Ed25519PrivateKey) -> None:
        self._key = key
        self.public_key = key.public_key().public_bytes_raw().hex()

    @classmethod
    def generate(cls) -> Self:
        return cls(Ed25519PrivateKey.generate())

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a private key written as PEM or as 64 hexadecimal digits."""
        text = text.strip()
        if re.fullmatch(HEX_32_BYTES, text, re.IGNORECASE):
            return cls(Ed25519PrivateKey.from_private_bytes(bytes.fromhex(text)))
        try:
            key = serialization.load_pem_private_key(text.encode(), password=None)
        except (ValueError, TypeError, UnsupportedAlgorithm):
            key = None
        if not isinstance(key, Ed25519PrivateKey):
            raise ValueError("not an unencrypted Ed25519 key in PEM or 64 hexadecimal digits")
        return cls(key)

    def to_pem(self) -> bytes:
        return self._key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )

    def sign(self, message: bytes) -> str:
        """The message starts with its format's name, so that no kind can pass for another."""
        return self._key.sign(message).hex()

    def receipt(self, game: str, version: int, head: str) -> Receipt:
        signature = self.sign(_message(game, version, head))
        return Receipt(
            game=game, version=version, hash=head, key=self.public_key, signature=signature
        )


def is_weak(point: str) -> bool:
    """Whether a key, or the first half of a signature, has small order or is not canonical.

    Anyone can sign for such a key, and libraries disagree about such signatures.
    """
    y = int.from_bytes(bytes.fromhex(point), "little") % 2**255
    return y >= _FIELD_SIZE or y in _Y_OF_SMALL_ORDER


def is_signed(message: bytes, key: str, signature: str) -> bool:
    try:
        if is_weak(key):
            return False
        public_key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
        public_key.verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True


def genuine_receipt(value: object) -> Receipt | None:
    """`value` if it is a well-formed receipt signed by the key that it names."""
    if not isinstance(value, Mapping) or value.keys() != {"version", *_TEXT_FIELDS}:
        return None
    if type(value["version"]) is not int or not 1 <= value["version"] < 2**53:
        return None
    for name, pattern in _TEXT_FIELDS.items():
        if not isinstance(value[name], str) or not re.fullmatch(pattern, value[name]):
            return None
    game, version, head, key, signature = (value[name] for name in Receipt.__annotations__)
    if not is_signed(_message(game, version, head), key, signature):
        return None
    return Receipt(game=game, version=version, hash=head, key=key, signature=signature)
