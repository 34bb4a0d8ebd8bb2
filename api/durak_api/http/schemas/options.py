"""Rule options, derived from the engine's own list so that a new option needs no work here."""

from typing import Any

from marshmallow import Schema, validate

from durak.model.options import MAX_PACKS, OPTION_SPECS, PACK_NAME, PRESETS, OptionSpec
from durak_api.http.schemas import fields as f

# No way of writing the schema stops that generator and still lets it send a null on purpose.
_NULL_WARNING = (
    "Null overrides the preset, so leave the field out to keep the preset's value. In a Python "
    "client from openapi-generator, `from_dict` and `from_json` send null when the field is left "
    "out: build the request with `model_validate` or the constructors."
)


def _field(spec: OptionSpec, in_response: bool) -> Any:
    required = in_response and spec.since_revision == 1
    options: dict[str, Any] = {"required": required, "allow_none": spec.nullable}
    description = spec.description
    if spec.nullable and not in_response:
        description += f" {_NULL_WARNING}"
    if isinstance(spec.values, range):
        return f.integer(description, spec.values[0], spec.values[-1], **options)
    if isinstance(spec.values[0], bool):
        return f.flag(description, **options)
    return (f.growing_choice if in_response else f.choice)(spec.values, description, **options)


def _packs(description: str) -> Any:
    name = f.matching(PACK_NAME, "the name of a rule pack")
    return f.many(name, description, required=False, validate=validate.Length(max=MAX_PACKS))


class PackVersion(Schema):
    """A pack of house rules."""

    name = f.string()
    version = f.string()


RulesChoice = f.schema(
    "RulesChoice",
    "A preset, and any options that differ from it.",
    f.Input,
    preset=f.choice(PRESETS, "The rule set to start from. By default, `basic`.", required=False),
    **{name: _field(spec, in_response=False) for name, spec in OPTION_SPECS.items()},
    packs=_packs("Rule packs that this server has loaded, by name. `/v1/presets` lists them."),
)
Rules = f.schema(
    "Rules",
    "A rule set with every option of its revision of the rules resolved.",
    preset=f.growing_choice(PRESETS),
    **{name: _field(spec, in_response=True) for name, spec in OPTION_SPECS.items()},
    packs=_packs("The rule packs in force."),
)
