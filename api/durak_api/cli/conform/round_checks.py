"""The recorded rounds, played over HTTP."""

from collections.abc import Sequence
from functools import partial

from durak.model.position_input import options_and_position
from durak.rules import new_games_revision
from durak_api.cli.conform import recorded as rounds
from durak_api.cli.conform.check import Check
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.recorded import Recorded, Step
from durak_api.cli.conform.replies import Reply
from durak_api.cli.conform.table import Table

_STEPS_PER_ILLEGAL_MOVE = 3


def round_checks() -> list[Check]:
    return [
        Check("rounds", name, partial(_play, recorded), _revision_of(recorded))
        for name, recorded in rounds.recorded_rounds().items()
    ]


def _revision_of(recorded: Recorded) -> int:
    options, _ = options_and_position(recorded["rules"], None)
    return new_games_revision(options, 1)


def _play(recorded: Recorded, probe: Probe) -> None:
    steps = list(rounds.steps(recorded))
    seats = range(len(steps[0].legal))
    table = Table.seated(probe, len(seats), rules=recorded["rules"], deals=rounds.deals(recorded))
    for number, step in enumerate(steps, 1):
        views = [table.view(seat) for seat in seats]
        _compare(views, step, f"Before step {number}")
        if number % _STEPS_PER_ILLEGAL_MOVE == 0:
            _try_an_unlisted_move(table, views[step.turn], step, number)
        last = table.play(step.seat, step.action)
    _compare_the_end(table, last, rounds.losers(recorded))


def _compare(views: Sequence[Reply], step: Step, when: str) -> None:
    for seat, view in enumerate(views):
        view.require(view["last_result"] is None, f"{when}, the round has already ended.")
        view.same(f"{when}, the turn", view["round"]["turn"], step.turn)
        listed, due = rounds.listed(view.json), step.legal[seat]
        if listed != due:
            wrong = [f"may `{action}`" for action in listed if action not in due]
            wrong += [f"may not `{action}`" for action in due if action not in listed]
            says = " and ".join(wrong) or "has an action twice"
            raise view.breach(f"{when}, the server wrongly says that seat {seat} {says}.")


def _try_an_unlisted_move(table: Table, view: Reply, step: Step, number: int) -> None:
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
