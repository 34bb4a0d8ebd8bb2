"""Requests and responses of the sandbox's controls."""

from marshmallow import Schema, fields

from durak_api.http.schemas import fields as f
from durak_api.http.schemas.games import Game
from durak_api.sandbox import MAX_SEED
from durak_api.sandbox.faults import FAULTS
from durak_api.sandbox.findings import FINDERS
from durak_api.sandbox.proxy import OPERATIONS_BY_ID

_YEAR_SECONDS = 366 * 24 * 3600


class Reset(f.Input):
    """How to start again."""

    seed = f.integer("By default, the sandbox's `--seed`.", 0, MAX_SEED, required=False)
    now = f.moment("Where the clock starts. By default, at the start of 2026.")


class Advance(f.Input):
    """How far to move the clock."""

    advance = f.seconds("In seconds, to the millisecond.", _YEAR_SECONDS)


class Status(Schema):
    """The sandbox's luck and time."""

    seed = f.integer("", 0, MAX_SEED)
    now = f.time()


class ScenarioChoice(f.Input):
    """How far to play a scenario."""

    steps = f.integer("Stop after this many. By default, all that are accepted.", required=False)


class ScenarioEntry(Schema):
    """A named situation."""

    name = f.string()
    title = f.string()
    rule = f.string("The rule whose worked example this is.", allow_none=True)
    steps = f.many(f.string(), "What the players and the clock do, in order.")
    refused_by = f.string(
        "The rule that refuses the last step or, if there is none, the game's creation.",
        allow_none=True,
    )


class ScenarioList(Schema):
    """Every scenario."""

    scenarios = f.many(ScenarioEntry)


class NextStep(Schema):
    """A request that is ready to send."""

    method = f.string()
    path = f.string()
    token = f.string("For `Authorization: Bearer`.", allow_none=True)
    body = fields.Dict(required=True, allow_none=True)


class ScenarioGame(Schema):
    """A new game in a named situation."""

    game = f.nested(Game, "As a spectator sees it.")
    tokens = f.many(f.string(allow_none=True), "By seat. A bot's or a free seat has none.")
    host_token = f.string("At a hosted table.", required=False)
    invitations = f.many(f.string(), "At a hosted table, by seat.", required=False)
    signing_keys = f.many(
        f.string(allow_none=True), "At a table with signatures, by seat.", required=False
    )
    next = f.nested(NextStep, "The first step that has not been made.", allow_none=True)
    refused_by = f.string("The rule that will refuse `next`.", allow_none=True)


class NewFault(f.Input):
    """What the next calls of an operation are to meet."""

    operation = f.choice(OPERATIONS_BY_ID, "An `operationId` of the API.")
    fault = f.choice(FAULTS, "\n".join(f"- `{name}`: {what}" for name, what in FAULTS.items()))
    times = f.integer("How many calls. By default, one.", 1, required=False)
    seconds = f.integer(
        "For `Retry-After`, which is 1 by default, or for a stall, which lasts 60.",
        0,
        3600,
        required=False,
    )


class PendingFault(Schema):
    """A fault that calls have yet to meet."""

    operation = f.string()
    fault = f.string()
    times = f.integer("How many are left.")
    seconds = f.integer()


class PendingFaults(Schema):
    """The faults that calls have yet to meet."""

    pending_faults = f.many(PendingFault)


class SeenRequest(Schema):
    """A request that the client sent."""

    id = f.string("Its `X-Request-Id`.")
    method = f.string()
    path = f.string()
    query = f.mapping("Its parameters.")
    idempotency_key = f.string(allow_none=True)
    last_event_id = f.string(allow_none=True)
    fault = f.string("The fault that it met.", allow_none=True)
    status = f.integer("It is null if no whole reply reached the client.", allow_none=True)


class Finding(Schema):
    """One kind of mistake in one operation."""

    code = f.growing_choice(finder.__name__ for finder in FINDERS)
    operation = f.string("It is null for a route that the API lacks.", allow_none=True)
    detail = f.string("What happened.")
    advice = f.string("What to do instead.")
    count = f.integer("How often it happened.", 1)
    requests = f.many(SeenRequest, "Of the first case. The last is the one at fault.")


class Report(PendingFaults):
    """What the client has done wrong since the last reset."""

    findings = f.many(Finding)
    request_count = f.integer("How many requests were judged.")
