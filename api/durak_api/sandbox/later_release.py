"""Replies as a later release might send them."""

import re
from typing import Any

import orjson

UNKNOWN_FIELD = "added_in_a_later_release"
# Clients send actions back, so those are closed. An event's hash covers its `data`.
_UNCHANGED = ("legal_actions", "data", "private")
_FIXED_FORMATS = {"format", "signature"}  # only a record and a receipt have these fields
_DATA_LINE = re.compile(rb"(?<=^data: )\{.*", re.MULTILINE)


def json_with_unknown_fields(text: bytes) -> bytes:
    return orjson.dumps(_extended(orjson.loads(text)))


def messages_with_unknown_fields(messages: bytes) -> bytes:
    return _DATA_LINE.sub(lambda line: json_with_unknown_fields(line[0]), messages)


def _extended(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_extended, value))
    if not isinstance(value, dict) or value.keys() & _FIXED_FORMATS:
        return value
    known = {name: each if name in _UNCHANGED else _extended(each) for name, each in value.items()}
    return {**known, UNKNOWN_FIELD: {"ignore": ["this"]}}
