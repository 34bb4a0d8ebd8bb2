"""Secrets that are handed out. The store holds only their hashes."""

import base64
import hashlib
import hmac

KEYRING_PREFIX = "keyring-"
HOST_PREFIX = "host-"


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def derived_token(secret: bytes, purpose: str, nonce: bytes) -> str:
    """With a request's idempotency key as the nonce, a repeat gets the same token again."""
    digest = hmac.digest(secret, f"durak/1/{purpose} ".encode() + nonce, "sha256")
    return base64.b32encode(digest[:25]).decode().lower()
