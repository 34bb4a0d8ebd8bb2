"""Responses about the rules."""

from marshmallow import Schema

from durak_api.http.schemas import fields as f
from durak_api.http.schemas.options import PackVersion, Rules


class WorkedExample(Schema):
    """A start, some steps and their outcome, in the notation of the conformance suite."""

    title = f.string()
    rules = f.nested(Rules)
    given = f.mapping("The position, or the luck of a new game.")
    play = f.many(f.string(), "Steps such as `0 attack 9C`.")
    then = f.mapping("Facts that hold afterwards.")


class Rule(Schema):
    """One rule. Refusals and events cite it by its permanent `id`."""

    id = f.string()
    sentence = f.string("The rule. The English is the normative text.")
    chapter = f.string()
    kind = f.choice(["restriction", "permission", "procedure"])
    ruling = f.flag("It settles a point that published rules leave open.")
    replaces = f.string("The rule that is not in force where this one is.", allow_none=True)
    restricts = f.many(f.string(), "The types of move that it can refuse, such as `defend`.")
    examples = f.many(WorkedExample)


class RuleList(Schema):
    """Rules in reading order."""

    rules = f.many(Rule)
    options = f.nested(Rules, allow_none=True)


class Preset(Schema):
    """A named rule set."""

    name = f.string()
    description = f.string()
    rules = f.nested(Rules)


class Option(Schema):
    """Something that a game's `rules` may override."""

    name = f.string()
    description = f.string()
    values = f.mapping("The allowed values, as JSON Schema.")


class PresetList(Schema):
    """The presets, the options, and the bots that can take a seat."""

    presets = f.many(Preset)
    options = f.many(Option)
    bots = f.many(f.string())
    packs = f.many(PackVersion, "From revision 2.", required=False)
    erasable_names = f.flag(
        "A name that is given now can be erased later. From revision 3.", required=False
    )
