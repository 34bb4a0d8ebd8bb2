import json
from typing import Any

import click
from rich.text import Text

from durak import Action, Game, InvalidInput, Solved
from durak.engine.views import all_cards
from durak.library.event_log import Log
from durak.library.game import resume, state_of
from durak.library.seeds import chance_from
from durak.library.solving import DEFAULT_NODES, solve_with_added_cards
from durak.notation.checking import stopping_state
from durak.notation.words import MAX_BYTES
from durak.packs import Pack
from durak.text import decode_text
from durak_api.cli.common import one_line_errors, rule_pack_option
from durak_api.cli.display.painter import Painter
from durak_api.cli.display.position import show_position
from durak_api.cli.record_input import is_notation, text_at
from durak_api.cli.written_games import chosen_games, game_option
from durak_api.service.rule_packs import load_rule_packs
from durak_api.util.strict_json import BadJson, parse_json

_REQUEST_FIELDS = ("rules", "position", "deals", "visibility", "seconds_per_move")


@click.command("solve", context_settings={"show_default": True})
@click.argument("source", metavar="FILE")
@click.option("--nodes", type=click.IntRange(0), default=DEFAULT_NODES, help="The moves to try.")
@click.option("--json", "wants_json", is_flag=True, help="Print the answer as JSON.")
@game_option
@rule_pack_option
def command(
    source: str, nodes: int, wants_json: bool, game: int | None, rule_packs: tuple[str, ...]
) -> None:
    """Give a position's exact value and best moves.

    FILE is a text in the notation, each of whose games is solved where it stops, or JSON: a request
    to create a game with a position, or a position with its `rules`. The exit code is 1 if a value
    is unknown, and 2 if the file cannot be used.
    """
    values = set()
    with one_line_errors(exit_code=2):
        for number, position in _positions_in(text_at(source), load_rule_packs(rule_packs), game):
            solved, added = solve_with_added_cards(position, nodes)
            values.add(solved.value)
            if wants_json:
                moves = [move.to_json() for move in solved.best_moves]
                which = {} if number is None else {"game": number}
                click.echo(json.dumps({**which, **solved._asdict(), "best_moves": moves}))
            else:
                if number is not None:
                    click.echo("\n" * (number > 1) + f"Game {number}")
                _tell(position, solved, added)
    if "unknown" in values:
        raise SystemExit(1)


def _positions_in(
    content: bytes, packs: list[Pack], game: int | None
) -> list[tuple[int | None, Game]]:
    if is_notation(content):
        states = [
            (n, stopping_state(each.reading)) for n, each in chosen_games(content, packs, game)
        ]
        return [(n, resume(state, Log((), state.version), chance_from(b""))) for n, state in states]
    if game is not None:
        raise InvalidInput("--game is for a text in the notation, and this is not one.")
    if len(content) > MAX_BYTES:
        raise InvalidInput(f"The file is over {MAX_BYTES:,} bytes, too large for a position.")
    try:
        given = parse_json(decode_text(content))
    except BadJson as fault:
        raise InvalidInput(f"The file is not a written game, and not JSON: {fault}.") from None
    return [(None, _game_of(given, packs))]


def _game_of(given: Any, packs: list[Pack]) -> Game:
    if not isinstance(given, dict) or not (given.get("position") or "hands" in given):
        raise InvalidInput("The file has no position: give an object with hands, or with position.")
    rules = given.pop("rules", "basic")
    if not isinstance(rules, str | dict):
        raise InvalidInput("rules is the name of a preset, or an object of options.")
    if "hands" in given:
        return Game(rules, seed=0, position=given, packs=packs)
    if unknown := [name for name in given if name not in _REQUEST_FIELDS]:
        raise InvalidInput(f"{unknown[0]!a:.40} is no part of a request to create a game.")
    if given.get("deals"):
        raise InvalidInput("A game has a position or arranged deals, not both.")
    return Game(rules, seed=0, position=given["position"], packs=packs)


def _tell(game: Game, solved: Solved, added: list[Action]) -> None:
    painter, view, round = Painter(), game.view(), state_of(game).round
    if round is not None:
        view["revealed"] = all_cards(round)
    show_position(painter, view)
    if solved.value == "unknown":
        painter.say(f"Value: unknown, since {solved.reason}.")
        return
    painter.say("Value: ", (solved.value, "bold"), f" for seat {solved.seat}")
    painter.say("Best: ", Text(", ").join(painter.action(m.to_json()) for m in solved.best_moves))
    if added:
        cards = (str(move.card) for move in (solved.best_moves[0], *added))
        painter.say("Put down together: ", painter.cards(cards))
