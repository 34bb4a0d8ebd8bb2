"""Reading records, receipts and keys from files as people save them."""

import io
import os
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from durak.packs.loading import PackSource, load_packs
from durak.text import decode_text
from durak_api.audit.format.signing import HEX_32_BYTES, is_weak
from durak_api.audit.reading.documents import documents, documents_in, only_document
from durak_api.audit.reading.folders import files_in
from durak_api.audit.report import Report, UnreadableRecord
from durak_api.audit.verifier.player_keys import PlayerKeys, read_pins
from durak_api.audit.verifier.verify import verify_record

_MOST_KEY_BYTES = 4 * 2**20


def verify(
    record: Mapping[str, Any] | bytes | str | os.PathLike[str],
    *,
    keys: Collection[str] = (),
    receipts: Iterable[Mapping[str, Any]] = (),
    packs: Iterable[PackSource] = (),
    player_keys: PlayerKeys = (),
) -> Report:
    """Check one record: parsed, as the bytes of a file, or at a path.

    `keys` pins the signer to one of these public keys, and `receipts` are receipts kept from the
    game. `packs` are the rule packs that it may need. `player_keys` pins the players' keys: it
    maps seats to keys, or lists texts, each `SEAT=KEY` or a `KEY` that some seat must have.
    Raises `UnreadableRecord` if the input cannot be judged at all.
    """
    pins = read_pins(player_keys)
    load_packs(packs)
    if isinstance(record, bytes):
        record = only_document(documents(io.BytesIO(record)))
    elif not isinstance(record, Mapping):
        record = only_document(documents_in(Path(record)))
    pinned = [key.lower() for key in ([keys] if isinstance(keys, str) else keys)]
    return verify_record(record, keys=_without_weak_keys(pinned), receipts=receipts, pins=pins)


def receipt_files(given: str) -> list[Path]:
    """An unset shell variable is not this folder, whose records would vouch for themselves."""
    return files_in(Path(given))[0] if given and Path(given).is_dir() else [Path(given)]


def read_receipts(path: Path) -> list[Mapping[str, Any]]:
    """The receipts in a file: one, a list, one per line, or those inside earlier records."""
    try:
        receipts = [
            item.get("receipt", item) if isinstance(item, dict) else None
            for found in documents_in(path)
            for item in (found if isinstance(found, list) else [found])
        ]
    except UnreadableRecord as error:
        raise UnreadableRecord(f"Receipt {path}: {error}") from None
    whole = [each for each in receipts if isinstance(each, dict) and "signature" in each]
    if not whole or len(whole) < len(receipts):
        raise UnreadableRecord(f"{path} does not hold a receipt.")
    return list(whole)


def read_server_keys(given: str) -> list[str]:
    """Public keys in hexadecimal, or a file saved from `durak keys show` or `GET /v1/keys`."""
    if keys := _hex_keys_in(given):
        return _without_weak_keys(keys)
    try:
        with Path(given).open("rb") as file:
            content = file.read(_MOST_KEY_BYTES)
    except OSError as error:
        cause = f"is not a public key, nor a file to read: {error.strerror}"
    else:
        text = decode_text(content, errors="replace")
        if keys := _hex_keys_in(text) or _published_keys_in(content):
            return _without_weak_keys(keys)
        cause = "is a private key" if "PRIVATE KEY" in text else "is not a public key"
    advice = "Give 64 hexadecimal digits, or a file saved from `durak keys show` or /v1/keys."
    raise UnreadableRecord(f"{given!a:.80} {cause}. {advice}")


def _without_weak_keys(keys: list[str]) -> list[str]:
    for key in keys:
        if re.fullmatch(HEX_32_BYTES, key) and is_weak(key):
            raise UnreadableRecord(
                f"{key} cannot be pinned. That is a weak Ed25519 key, for which anyone could sign."
            )
    return keys


def _hex_keys_in(text: str) -> list[str]:
    words = text.replace("\ufeff", " ").lower().split()  # joined files keep their marks
    return words if all(re.fullmatch(HEX_32_BYTES, word) for word in words) else []


def _published_keys_in(content: bytes) -> list[str]:
    try:
        return [
            entry["key"].lower() for entry in only_document(documents(io.BytesIO(content)))["keys"]
        ]
    except (UnreadableRecord, LookupError, TypeError, AttributeError):
        return []
