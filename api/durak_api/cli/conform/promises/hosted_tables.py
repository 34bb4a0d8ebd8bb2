"""At a hosted table, the host decides who sits down."""

from durak_api.cli.conform.check import Promises, shared
from durak_api.cli.conform.hosted_table import HostedTable
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.recorded import listed
from durak_api.cli.conform.replies import Reply
from durak_api.cli.conform.table import bearer

promise = Promises("hosted-tables")
_GUEST = 2


@shared
def _waiting_table(probe: Probe) -> HostedTable:
    """A guest sits in the last of three seats. Checks leave the other two free."""
    table = HostedTable(probe, rules={"players": 3})
    table.invite(_GUEST)
    return table


def _is_refused_under(rule: str, reply: Reply, what: str) -> None:
    reply.is_problem(409, "rule_violation", what)
    reply.same("The rule", reply["rule"], rule)


def _has_lost_its_seat(table: HostedTable, guest: dict[str, str]) -> None:
    table.probe.get(table.path, guest).is_problem(401, "unauthorized", "A freed seat's token")


@promise(revision=2)
def an_invitation_takes_its_own_seat_once(probe: Probe) -> None:
    table = _waiting_table(probe)
    table.invite(1)
    table.require_seated([1, _GUEST])
    again = table.ask_to_join(invitation=table.invitations[1])
    _is_refused_under("hosted-seat-must-be-free", again, "An invitation whose seat is taken")
    table.free(1, table.bearer(1))


@promise(revision=2)
def nobody_joins_without_an_invitation(probe: Probe) -> None:
    table = _waiting_table(probe)
    before = table.view()
    table.ask_to_join().is_problem(403, "forbidden", "A join with no invitation")
    made_up = table.ask_to_join(invitation=table.invitations[0][::-1])
    made_up.is_problem(403, "forbidden", "A join with a made-up invitation")
    table.require_unchanged(before)


@promise(revision=2)
def only_the_creator_is_shown_the_secrets(probe: Probe) -> None:
    table = _waiting_table(probe)
    secrets = [table.created["host_token"], *table.invitations]
    record = table.get("/record").has_status(200, "Reading the record")
    for reply in (table.view(_GUEST), table.events(_GUEST), table.view(), table.events(), record):
        is_shown = any(secret in reply.text for secret in secrets)
        reply.require(not is_shown, "The reply shows the host's token or an invitation.")


@promise(revision=2)
def only_the_host_seats_bots_removes_and_cancels(probe: Probe) -> None:
    table = _waiting_table(probe)
    bot, players = {"bot": "steady", "seat": 0}, f"{table.path}/players"
    probe.post(players, bot).is_problem(403, "forbidden", "Seating a bot with no token")
    probe.post(players, bot, table.host).has_status(201, "The host's seating a bot")
    before = table.view()
    for who, headers, status, code in (
        ("with no token", {}, 401, "unauthorized"),
        ("with a made-up token", bearer("made-up"), 401, "unauthorized"),
        ("by a guest", table.bearer(_GUEST), 403, "forbidden"),
    ):
        table.ask_to_free(0, headers).is_problem(status, code, f"A removal {who}")
        table.ask_to_cancel(headers).is_problem(status, code, f"A cancel {who}")
    _is_refused_under("guest-cannot-cancel", table.attempt(_GUEST, "resign"), "A guest's resigning")
    table.require_unchanged(before)
    table.free(0, table.host)
    table.require_seated([_GUEST])


@promise(revision=2)
def a_guest_who_leaves_may_come_back(probe: Probe) -> None:
    table = _waiting_table(probe)
    table.invite(0)
    guest = table.bearer(0)
    left = table.free(0, guest)
    left.require("invitation" not in left.json, "A guest who leaves is given a new invitation.")
    table.require_seated([_GUEST])
    table.invite(0)
    _has_lost_its_seat(table, guest)  # even now that the seat is taken again
    table.free(0, table.bearer(0))


@promise(revision=2)
def removing_a_guest_withdraws_the_invitation(probe: Probe) -> None:
    table = _waiting_table(probe)
    table.invite(0)
    guest, withdrawn = table.bearer(0), table.invitations[0]
    removed = table.free(0, table.host)
    removed.require(removed["invitation"] != withdrawn, "The seat's invitation is not replaced.")
    table.ask_to_join(invitation=withdrawn).is_problem(403, "forbidden", "A withdrawn invitation")
    table.invite(0)
    _has_lost_its_seat(table, guest)
    table.free(0, table.bearer(0))


@promise(revision=3)
def a_late_removal_spares_the_next_guest(probe: Probe) -> None:
    table = _waiting_table(probe)
    seen = table.invite(0)["game"]["version"]
    table.free(0, table.bearer(0))
    now = table.invite(0)["game"]["version"]
    late = table.ask_to_free(0, table.host, seen_version=seen)
    late.is_problem(409, "stale_version", "A removal with an old seen_version")
    table.require_seated([0, _GUEST])
    table.free(0, table.host, seen_version=now)


@promise(revision=2)
def a_cancelled_table_has_no_winner_and_seats_nobody(probe: Probe) -> None:
    table = HostedTable(probe)
    table.invite(0)
    table.ask_to_cancel(table.host).has_status(200, "The host's cancel")
    view = table.view()
    ending = {field: view[field] for field in ("status", "winners")}
    view.same("A cancelled game", ending, {"status": "finished", "winners": []})
    late = table.ask_to_join(invitation=table.invitations[1])
    late.is_problem(409, "rule_violation", "Joining a cancelled table")


@promise(revision=2)
def after_the_deal_the_host_only_watches(probe: Probe) -> None:
    table = HostedTable(probe)
    table.invite(1)
    table.invite(0)
    before = table.view()
    _is_refused_under("host-cancels-before-deal", table.ask_to_cancel(table.host), "A late cancel")
    late = table.ask_to_free(0, table.host)
    _is_refused_under("seat-is-freed-before-deal", late, "A late removal")
    move = probe.post(f"{table.path}/actions", {"type": "resign"}, table.host)
    move.is_problem(403, "forbidden", "A move with the host's token")
    view = probe.get(table.path, table.host).has_status(200, "The host's reading the game")
    view.same("The host's view should be a spectator's", view.json, before.json)


@promise(revision=3)
def an_early_start_keeps_each_token_with_its_player(probe: Probe) -> None:
    table = HostedTable(probe, rules={"players": 4}, min_players=2)
    table.invite(3)
    too_soon = table.ask_to_start(table.host)
    _is_refused_under("host-starts-with-enough-players", too_soon, "A start with one player")
    table.invite(1)
    table.ask_to_start(table.bearer(1)).is_problem(403, "forbidden", "A start by a guest")
    names = [player["name"] for player in table.view()["players"]]
    table.ask_to_start(table.host).has_status(200, "The host's start")
    events = table.events()
    starts = [event["data"] for event in events["events"] if event["type"] == "game_started"]
    events.same("The seats in `game_started`", [data["former_seats"] for data in starts], [[1, 3]])
    table.tokens = {0: table.tokens[1], 1: table.tokens[3]}
    for seat, name in enumerate(names):
        view = table.view(seat)
        view.same("A token's seat after the start", view["you"]["seat"], seat)
        view.same(f"The player in seat {seat}", view["players"][seat]["name"], name)
    turn = view["round"]["turn"]
    table.play(turn, listed(table.view(turn).json)[0])
