"""Responses that say how things stand: errors and health."""

from marshmallow import Schema

from durak_api.http.schemas import fields as f
from durak_api.http.schemas.requests import ACTION
from durak_api.service.problems import PROBLEMS


class FieldError(Schema):
    """What is wrong with one field."""

    field = f.string("A path such as `rules.players`, or a parameter's or header's name.")
    message = f.string()


class Problem(Schema):
    """An error, as RFC 9457 problem details."""

    type = f.string("A link, on this server, to the rule or to an explanation of the code.")
    title = f.string()
    status = f.integer(low=400, high=599)
    code = f.growing_choice(
        PROBLEMS, "Stable, and meant for programs. Each response lists the codes that it has."
    )
    detail = f.string("The cause, for people.")
    rule = f.string("With `rule_violation`: the rule's id.", required=False)
    sentence = f.string("With `rule_violation`: the rule's text.", required=False)
    legal_actions = f.many(ACTION, "With `rule_violation`: what you may do.", required=False)
    version = f.integer("With `stale_version`: the game's version.", required=False)
    errors = f.many(FieldError, "With `invalid_field`.", required=False)


class Health(Schema):
    """All is well."""

    status = f.choice(["ok"])
