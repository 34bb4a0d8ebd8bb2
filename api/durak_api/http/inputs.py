"""Reading a request's body, query string and headers."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, cast

import werkzeug
from flask import Request
from flask import request as request_proxy
from marshmallow import Schema, ValidationError, fields
from werkzeug.local import LocalProxy

from durak.text import decode_text
from durak_api.http.schemas.fields import MOST_ERRORS
from durak_api.service.problems import Problem
from durak_api.util.printable import printable
from durak_api.util.strict_json import BadJson, parse_json

MAX_BODY_BYTES = 64 * 1024
MAX_HEADER_BYTES = 32 * 1024
PLAIN_TEXT = "text/plain"
FILE_BYTES = "application/octet-stream"
_JSON = "application/json"
_INTEGER = re.compile("-?[0-9]{1,40}")
_NUMBER = re.compile("-?[0-9]{1,40}([.][0-9]+)?([eE][+-]?[0-9]+)?")


def current_request() -> Request:
    """The request itself. Flask's proxy would look it up again for every attribute."""
    return cast("LocalProxy[Request]", request_proxy)._get_current_object()


def require_short_headers(request: Request) -> None:
    """A server joins repeated headers, and parsing one of a megabyte would take a second."""
    lengths = [len(value) for value in request.environ.values() if isinstance(value, str)]
    if sum(lengths) > MAX_HEADER_BYTES:
        raise Problem("bad_request", f"The headers are over {MAX_HEADER_BYTES // 1024} KiB in all.")


def load_body(request: Request, shape: fields.Field[Any], required: bool) -> Any:
    raw = _body_bytes(request)
    is_json = request.environ.get("CONTENT_TYPE") == _JSON or request.mimetype == _JSON
    if raw and not is_json:
        sent = request.mimetype or "no content type"
        detail = f"Send the body as Content-Type: application/json, not {sent!a:.60}."
        raise Problem("unsupported_media_type", detail)
    try:
        value = parse_json(decode_text(raw)) if raw or required else {}
    except UnicodeError:
        raise Problem("malformed_json", "The body is not valid UTF-8.") from None
    except BadJson as error:
        raise Problem("malformed_json", f"The body is not valid JSON: {error}.") from None
    try:
        if not isinstance(value, dict):
            raise ValidationError("Must be a JSON object.")
        return shape.deserialize(value)
    except ValidationError as error:
        raise _invalid(error.messages) from None


def load_text(request: Request) -> bytes:
    raw = _body_bytes(request)
    if raw and request.mimetype not in (PLAIN_TEXT, FILE_BYTES):
        sent = request.mimetype or "no content type"
        detail = f"Send the body as Content-Type: {PLAIN_TEXT}, not {sent!a:.60}."
        raise Problem("unsupported_media_type", detail)
    return raw


def load_query(request: Request, schema: Schema) -> Any:
    texts = {}
    for name, values in request.args.lists():
        if len(values) > 1:
            raise _invalid({name: ["Must be given once."]})
        texts[name] = _typed(values[0], schema.fields.get(name))
    return _load(schema, texts)


def load_headers(request: Request, schema: Schema) -> Any:
    values = {}
    for name, field in schema.fields.items():
        text = request.headers.get(field.data_key or name)
        if text is not None:
            try:
                values[name] = field.deserialize(_typed(text, field))
            except ValidationError as error:
                raise _invalid({field.data_key: error.messages}) from None
    return values


def bearer_token(request: werkzeug.Request, *, strict: bool = True) -> str | None:
    """Unless `strict`, another scheme is taken for a gateway's, and ignored."""
    header: str | None = request.environ.get("HTTP_AUTHORIZATION")
    if header is None:
        return None
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    if strict:
        raise Problem("unauthorized", "Send the token as Authorization: Bearer TOKEN.")
    return None


def _body_bytes(request: Request) -> bytes:
    raw, declared = b"", request.content_length
    if (declared or 0) > MAX_BODY_BYTES:
        raise _too_large()
    # A server that ends the input itself needs none of Werkzeug's guards.
    environ = request.environ
    stream = environ["wsgi.input"] if environ.get("wsgi.input_terminated") else request.stream
    try:
        wanted = MAX_BODY_BYTES + 1 if declared is None else declared
        while len(raw) < wanted and (chunk := stream.read(wanted - len(raw))):
            raw += chunk
    except Exception:  # each server has its own errors for a stalled or badly framed body
        raise _not_whole() from None
    if len(raw) > MAX_BODY_BYTES:
        raise _too_large()
    if declared not in (None, len(raw)):
        raise _not_whole()
    return raw


def _not_whole() -> Problem:
    return Problem("bad_request", "The body did not arrive whole.")


def _too_large() -> Problem:
    return Problem("body_too_large", f"The body is larger than {MAX_BODY_BYTES // 1024} KiB.")


def _typed(text: str, field: fields.Field[Any] | None) -> object:
    """The value that a parameter's text stands for. The field itself refuses anything else."""
    if isinstance(field, fields.Integer) and _INTEGER.fullmatch(text):
        return int(text)
    if isinstance(field, fields.Float):
        return float(text) if _NUMBER.fullmatch(text) else "not a number"
    if isinstance(field, fields.Boolean):
        return {"true": True, "false": False}.get(text.lower(), text)
    return text


def _load(schema: Schema, values: Mapping[str, object]) -> Any:
    try:
        return schema.load(values)
    except ValidationError as error:
        raise _invalid(error.messages) from None


def _invalid(messages: object) -> Problem:
    first = islice(_flattened(messages, ()), MOST_ERRORS)
    errors = [{"field": name, "message": text} for name, text in first]
    detail = " ".join(f"{error['field']}: {error['message']}" for error in errors)
    return Problem("invalid_field", detail, errors=errors)


def _flattened(messages: object, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(messages, Mapping):
        for name in sorted(messages, key=str):
            step = () if name == "_schema" else (printable(str(name)[:60]),)
            yield from _flattened(messages[name], (*path, *step))
    elif isinstance(messages, list):
        for message in messages:
            yield from _flattened(message, path)
    else:
        yield ".".join(path) or "body", str(messages)
