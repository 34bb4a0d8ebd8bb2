"""A refusal says why, in the standard form, and changes nothing."""

from durak_api.cli.conform.check import Promises, shared
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.recorded import as_text, listed
from durak_api.cli.conform.table import Table, finished_table

promise = Promises("refusals")


@shared
def _unplayed_table(probe: Probe) -> Table:
    """For checks that make no legal move."""
    return Table.known(probe)


@promise()
def an_illegal_move_is_refused_with_its_rule(probe: Probe) -> None:
    table = Table.known(probe)
    table.play(0, "attack 6C")
    before = table.view()
    refusal = table.attempt(1, "defend 7D").is_problem(409, "rule_violation", "7D on 6C")
    refusal.same("The rule", refusal["rule"], "defense-must-beat")
    offered = sorted(map(as_text, refusal["legal_actions"]))
    refusal.same("The refusal's legal actions", offered, listed(table.view(1).json))
    rule = probe.get("/v1/rules/defense-must-beat").has_status(200, "Reading the cited rule")
    refusal.same("The rule's sentence", refusal["sentence"], rule["sentence"])
    table.require_unchanged(before)


@promise()
def a_move_out_of_turn_is_refused(probe: Probe) -> None:
    table = _unplayed_table(probe)
    before = table.view()
    table.attempt(1, "attack 7C").is_problem(409, "rule_violation", "A lead by the defender")
    table.require_unchanged(before)


@promise()
def a_move_for_an_earlier_version_is_refused(probe: Probe) -> None:
    table = Table.known(probe)
    seen = table.view()["version"]
    table.play(0, "attack 6C", expected_version=seen)
    before = table.view()
    late = table.attempt(1, "take", expected_version=seen)
    late.is_problem(409, "stale_version", "A move with an old expected_version")
    late.same("The version in the refusal", late["version"], before["version"])
    table.require_unchanged(before)


@promise()
def only_a_seats_token_moves_for_it(probe: Probe) -> None:
    table, other = _unplayed_table(probe), finished_table(probe)
    before = table.view()
    for what, headers in {
        "A move with no token": {},
        "A move with a made-up token": {"Authorization": "Bearer made-up"},
        "A move with another game's token": other.bearer(0),
    }.items():
        reply = probe.post(f"{table.path}/actions", {"type": "resign"}, headers)
        reply.is_problem(401, "unauthorized", what)
        reply.require("WWW-Authenticate" in reply.headers, "A 401 must have WWW-Authenticate.")
    table.require_unchanged(before)


@promise()
def a_full_table_seats_nobody(probe: Probe) -> None:
    table = _unplayed_table(probe)
    before = table.view()
    late = probe.post(f"{table.path}/players", {"name": "Late"})
    late.is_problem(409, "rule_violation", "Joining a full table")
    table.require_unchanged(before)


@promise()
def bad_requests_get_problem_details(probe: Probe) -> None:
    probe.get(f"/v1/games/{'0' * 32}").is_problem(404, "game_not_found", "An unknown game")
    for what, media_type, body, status, code in (
        ("Broken JSON", "application/json", "{", 400, "malformed_json"),
        ("A body that is not JSON", "text/csv", "a,b", 415, "unsupported_media_type"),
    ):
        request = probe.request("POST", "/v1/games", {"Content-Type": media_type}, content=body)
        probe.send(request).is_problem(status, code, what)
    reply = probe.post("/v1/games", {"visibility": "secret"})
    reply.is_problem(422, "invalid_field", "A value outside the contract")
    reply.require("visibility" in str(reply["errors"]), "`errors` does not name the bad field.")


@promise(revision=2)
def several_attacks_are_all_or_none(probe: Probe) -> None:
    table = Table.known(probe, rules={"order": "open"})
    before = table.view()
    mixed = table.attempt(0, "attack", cards=["6C", "8C"])
    mixed.is_problem(409, "rule_violation", "A lead of two ranks")
    table.require_unchanged(before)
    pair = table.play(0, "attack", cards=["6C", "6D"])
    attacks = [each["attack"] for each in pair["game"]["round"]["table"]]
    pair.same("The attacks on the table", attacks, ["6C", "6D"])


@promise(revision=2)
def a_move_for_another_bout_is_refused(probe: Probe) -> None:
    table = Table.known(probe, rules={"order": "open"})
    bout = table.view()["round"]["bout"]
    early = table.attempt(0, "attack 6C", expected_bout=bout + 1)
    early.is_problem(409, "stale_version", "A move with the wrong expected_bout")
    table.play(0, "attack 6C", expected_bout=bout)
