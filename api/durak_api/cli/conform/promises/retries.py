"""A request that is repeated with its Idempotency-Key takes effect once."""

from durak_api.cli.conform.background import in_background, result_of
from durak_api.cli.conform.check import Promises
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.replies import Reply, difference
from durak_api.cli.conform.table import Table, new_idempotency_header

promise = Promises("retries")
_HINT = "Does Idempotency-Key reach the server?"
_AT_ONCE = 4


def _has_the_outcome_of(first: Reply, again: Reply) -> None:
    if (again.status, again.json) != (first.status, first.json):
        found, due = ({"status": reply.status, "body": reply.json} for reply in (again, first))
        raise again.breach(f"A repeat got another outcome: {difference(found, due)}. {_HINT}")


@promise()
def a_repeated_create_gets_the_same_game(probe: Probe) -> None:
    first = probe.post("/v1/games", {}, new_idempotency_header()).has_status(201, "Creating a game")
    _has_the_outcome_of(first, probe.send(first.request))


@promise()
def a_repeated_join_gets_the_same_seat_and_token(probe: Probe) -> None:
    table = Table(probe)
    first = table.join(new_idempotency_header())
    _has_the_outcome_of(first, probe.send(first.request))
    view = table.view()
    view.same("The number of players after a repeated join", len(view["players"]), 1)


@promise()
def a_repeated_move_gets_its_first_reply_even_later(probe: Probe) -> None:
    table = Table.known(probe)
    first = table.play(0, "attack 6C", new_idempotency_header())
    version = table.play(1, "defend 7C")["game"]["version"]
    _has_the_outcome_of(first, probe.send(first.request))
    view = table.view()
    view.same("The version after a repeated move", view["version"], version)


@promise()
def a_repeated_refusal_stays_refused(probe: Probe) -> None:
    table = Table.known(probe)
    first = table.attempt(1, "take", new_idempotency_header())
    first.is_problem(409, "rule_violation", "Taking before any attack")
    table.play(0, "attack 6C")  # now it would be legal
    _has_the_outcome_of(first, probe.send(first.request))


@promise()
def repeats_in_flight_take_effect_once(probe: Probe) -> None:
    table, header = Table.known(probe), new_idempotency_header()
    sent = [in_background(lambda: table.attempt(0, "attack 6C", header)) for _ in range(_AT_ONCE)]
    replies = list(map(result_of, sent))
    first = min(replies, key=lambda reply: reply.status).has_status(200, "A legal move")
    for reply in replies:
        _has_the_outcome_of(first, reply)


@promise()
def a_key_serves_only_one_body(probe: Probe) -> None:
    table, header = Table.known(probe), new_idempotency_header()
    table.play(0, "attack 6C", header)
    other = table.attempt(0, "attack 8C", header)
    other.is_problem(409, "idempotency_key_reused", "A used Idempotency-Key with another body")
