"""Fields that accept exactly what the contract says of them, and no more."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from marshmallow import RAISE, Schema, ValidationError, fields, validate

from durak.errors import InvalidInput
from durak.model.cards import CARD_PATTERN, parse_card
from durak_api.service.pacing import Pacer
from durak_api.util.times import parse_time

GROWS = "grows"
MAX_INTEGER = 2**31 - 1
MOST_ERRORS = 20  # that a reply names
_MOST_FIELDS = 100
_REFERENCE_LENGTH = 200
_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = "[Tt][0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})"
_NO_CONTROLS = "^[^\\u0000-\\u001f\\u007f-\\u009f]*$"


class Input(Schema):
    """Unknown fields are refused. Responses stay open, so that they can gain fields."""

    class Meta:
        unknown = RAISE

    def load(self, data: Any, **options: Any) -> Any:
        if isinstance(data, dict) and len(data) > _MOST_FIELDS:  # naming each would take long
            raise ValidationError(f"Has {len(data):,} fields, far more than are known.")
        return super().load(data, **options)


def _about(description: str, options: dict[str, Any], **facts: Any) -> dict[str, Any]:
    """Keyword arguments for a field, which is required unless it says otherwise."""
    metadata = {**facts, **({"description": description} if description else {})}
    return {"required": "load_default" not in options, **options, "metadata": metadata}


class _Flag(fields.Boolean):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError("Must be true or false.")
        return value


class _Card(fields.String):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> str:
        try:
            return parse_card(value)
        except InvalidInput as error:
            raise ValidationError(str(error)) from None


class _List(fields.List[Any]):
    """A body may hold thousands of items, so it reads no more of them than it must."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> list[Any]:
        if not isinstance(value, list):
            raise self.make_error("invalid")
        for check_length in self.validators:
            check_length(value)
        items, errors, pause = [], {}, Pacer()
        for index, item in enumerate(value):
            try:
                items.append(self.inner.deserialize(item, **kwargs))
            except ValidationError as error:
                errors[index] = error.messages
                if len(errors) == MOST_ERRORS:
                    break
            pause()
        if errors:
            raise ValidationError(errors)
        return items


class Moment(fields.Field[int]):
    """A date or an RFC 3339 time, loaded as milliseconds."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> int:
        try:
            if re.fullmatch(f"{_DATE}({_TIME})?", value):
                return parse_time(re.sub(r":60(?=[.Z+-])", ":59", value.upper()))  # leap second
        except ValueError:
            pass
        raise ValidationError("Must be a date or a time, as in 2026-01-05 or 2026-01-05T18:04:11Z.")


class Union(fields.Field[Any]):
    """One of several schemas, told apart by the field `type`. It has a name in the contract."""

    def __init__(self, title: str, members: Mapping[str, type[Schema]], **options: Any) -> None:
        super().__init__(**options)
        self.title, self.members = title, members
        self._loaders = {kind: schema() for kind, schema in members.items()}

    def choose(self, value: Mapping[str, Any]) -> str:
        kind = value.get("type")
        if not isinstance(kind, str) or kind not in self.members:
            raise ValidationError({"type": [f"Must be one of: {', '.join(self.members)}."]})
        return kind

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> Any:
        if not isinstance(value, Mapping):
            raise ValidationError("Must be a JSON object.")
        return self._loaders[self.choose(value)].load(value)


def integer(description: str = "", low: int = 0, high: int = MAX_INTEGER, **options: Any) -> Any:
    in_range = validate.Range(low, high)
    return fields.Integer(strict=True, validate=in_range, **_about(description, options))


def seconds(description: str, high: int, **options: Any) -> Any:
    return fields.Float(validate=validate.Range(0, high), **_about(description, options))


def flag(description: str = "", **options: Any) -> Any:
    return _Flag(**_about(description, options))


def choice(values: Iterable[Any], description: str = "", **options: Any) -> Any:
    allowed = list(values)
    one_of = validate.OneOf(allowed)
    if isinstance(allowed[0], int):
        return fields.Integer(strict=True, validate=one_of, **_about(description, options))
    return fields.String(validate=one_of, **_about(description, options))


def growing_choice(values: Iterable[Any], description: str = "", **options: Any) -> Any:
    """For a response. The contract lists today's values, and allows others."""
    field = choice(values, description, **options)
    field.metadata[GROWS] = True
    return field


def string(description: str = "", **options: Any) -> Any:
    return fields.String(**_about(description, options))


def matching(pattern: str, hint: str, description: str = "", **options: Any) -> Any:
    def check(value: str) -> None:
        if not re.fullmatch(pattern, value):
            raise ValidationError(f"Must be {hint}.")

    return fields.String(validate=check, **_about(description, options, pattern=pattern))


def hex_digits(count: int, description: str = "", **options: Any) -> Any:
    hint = f"{count} lower-case hexadecimal digits"
    return matching(f"^[0-9a-f]{{{count}}}$", hint, description, **options)


def text(description: str, shortest: int, longest: int, **options: Any) -> Any:
    """What a person typed. It is kept exactly, so what cannot be stored or shown is refused."""

    def check(value: str) -> None:
        if not re.fullmatch(_NO_CONTROLS, value):
            raise ValidationError("Must not contain NUL or other control characters.")
        if re.search("[\ud800-\udfff]", value):
            raise ValidationError("Must not contain a lone surrogate.")

    checks: list[Any] = [validate.Length(shortest, longest), check]
    return fields.String(validate=checks, **_about(description, options, pattern=_NO_CONTROLS))


def reference(description: str) -> Any:
    return text(description, 1, _REFERENCE_LENGTH, required=False)


def card_in(
    description: str = "A card. `10H`, `10h`, `TH` and `10♥` mean the same.", **options: Any
) -> Any:
    return _Card(**_about(description, options, pattern=CARD_PATTERN))


def card(description: str = "", **options: Any) -> Any:
    return matching("^(10|[2-9JQKA])[CDHS]$", "a card", description, **options)


def seat(description: str = "", **options: Any) -> Any:
    return integer(description, 0, 5, **options)


def time(description: str = "", **options: Any) -> Any:
    return fields.String(**_about(description, options, format="date-time"))


def moment(description: str) -> Any:
    return Moment(**_about(description, {"required": False}))


def mapping(description: str) -> Any:
    return fields.Dict(**_about(description, {}))


def nested(schema: type[Schema], description: str = "", **options: Any) -> Any:
    return fields.Nested(schema, **_about(description, options))


def many(item: Any, description: str = "", **options: Any) -> Any:
    field = fields.Nested(item) if isinstance(item, type) else item
    return _List(field, **_about(description, options))


def schema(title: str, doc: str, base: type[Schema] = Schema, /, **members: Any) -> type[Schema]:
    return type(title, (base,), {"__doc__": doc, **members})
