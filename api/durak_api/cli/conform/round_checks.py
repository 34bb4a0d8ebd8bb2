"""The recorded rounds, played over HTTP."""

from functools import partial
from typing import Any

from durak.model.position_input import options_and_position
from durak.rules import new_games_revision
from durak_api.cli.conform import recorded as rounds
from durak_api.cli.conform.check import Check
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.recorded import Recorded, Step
from durak_api.cli.conform.replies import Breach, Reply
from durak_api.cli.conform.table import Table

_STEPS_PER_ILLEGAL_MOVE = 3


def round_checks() -> list[Check]:
    return [
        Check("rounds", name, partial(_play, recorded), _revision_of(recorded), side_by_side=True)
        for name, recorded in rounds.recorded_rounds().items()
    ]


def _revision_of(recorded: Recorded) -> int:
    options, _ = options_and_position(recorded["rules"], None)
    return new_games_revision(options, 1)


def _play(recorded: Recorded, probe: Probe) -> None:
    steps = list(rounds.steps(recorded))
    seats = range(len(steps[0].legal))
    table = Table.seated(probe, len(seats), rules=recorded["rules"], deals=rounds.deals(recorded))
    moved: dict[int, Reply] = {}  # a move's reply has the mover's view, which saves a request
    for number, step in enumerate(steps, 1):
        when = f"Before step {number}"
        views = [_checked_view(table, seat, moved.get(seat), step, when) for seat in seats]
        if number % _STEPS_PER_ILLEGAL_MOVE == 0:
            _try_an_unlisted_move(table, views[step.turn], step, number)
        last = table.play(step.seat, step.action)
        moved = {step.seat: last}
    _compare_the_end(table, last, rounds.losers(recorded))


def _checked_view(table: Table, seat: int, move: Reply | None, step: Step, when: str) -> Any:
    if move is None:
        reply = table.view(seat)
        _compare(reply, reply, seat, step, when)
        return reply
    try:
        _compare(move, move["game"], seat, step, when)
    except Breach:
        # A move cannot be made twice, so blame a plain read if that shows the fault too.
        _checked_view(table, seat, None, step, when)
        raise
    return move["game"]


def _compare(reply: Reply, view: Any, seat: int, step: Step, when: str) -> None:
    reply.require(view["last_result"] is None, f"{when}, the round has already ended.")
    reply.same(f"{when}, the turn", view["round"]["turn"], step.turn)
    listed, due = rounds.listed(view), step.legal[seat]
    if listed != due:
        wrong = [f"may `{action}`" for action in listed if action not in due]
        wrong += [f"may not `{action}`" for action in due if action not in listed]
        says = " and ".join(wrong) or "has an action twice"
        raise reply.breach(f"{when}, the server wrongly says that seat {seat} {says}.")


def _try_an_unlisted_move(table: Table, view: Any, step: Step, number: int) -> None:
    """A server could list the right moves, and yet accept others."""
    verb = "defend" if step.turn == view["round"]["defender"] else "attack"
    allowed = {action.partition(" against")[0] for action in step.legal[step.turn]}
    moves = [move for card in view["you"]["hand"] if (move := f"{verb} {card}") not in allowed]
    if moves:
        move = moves[number % len(moves)]
        what = f"Before step {number}, seat {step.turn}'s illegal move `{move}`"
        table.attempt(step.turn, move).is_problem(409, "rule_violation", what)


def _compare_the_end(table: Table, last: Reply, losers: list[int]) -> None:
    ends = [event for event in last["events"] if event["type"] == "round_ended"]
    last.require(ends, "The round should end with this move, but goes on.")
    last.same("The durak", ends[0]["data"]["durak"], min(losers, default=None))
    if losers:
        view = table.view(version=ends[0]["version"])
        holding = [player["seat"] for player in view["players"] if player["card_count"]]
        view.same("The seats with cards at the end", holding, losers)
