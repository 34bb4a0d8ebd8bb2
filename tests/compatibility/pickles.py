"""Public values to pickle, and what a program can see of each. It uses public names only.

`python -m tests.compatibility.pickles FOLDER` loads a folder's pickles and prints what it sees.
The rule packs must be on the module path.
"""

import dataclasses
import json
import pickle
import random
import sys
from pathlib import Path

import durak
import durak_api
from durak import Game, imagine, make_bot, notation, solve
from tests.compatibility.seeded_games import play_out

_SHORT = {"points_to_win": 2, "deck_size": 24}
_DECK = [rank + suit for rank in "9 10 J Q K A".split() for suit in "CDHS"]
_WRITTEN = """Rules: podkidnoy deck_size=24 points_to_win=1
Players: North, South
Hand North: 9C 9D 10H JS QS KD
Hand South: 10C JD QD KC AC AD
Pile: 9H QC JC 10D JH QH KH AH 9S 10S KS AS

North attack 9C, South defend 10C
"""


def _after(moves, game):
    rng = random.Random(1)
    for _ in range(moves):
        if not game.over:
            game.play(rng.choice(game.legal_actions))
    return game


def _raised(call, *arguments, **named):
    try:
        call(*arguments, **named)
    except durak.DurakError as error:
        return error
    raise AssertionError(f"{call} raised nothing")


def _games():
    showing = {"preset": "perevodnoy", "players": 4, "teams": True, "transfer_by_showing": True}
    mid_round = _after(15, Game({"preset": "podkidnoy", **_SHORT}, seed=2, names=["Зоя", "Li"]))
    left = _after(9, Game({"preset": "classic", "players": 3, **_SHORT}, seed=3))
    left.play("resign", 1)
    shown = Game.from_position(
        {"preset": "perevodnoy", "transfer_by_showing": True},
        hands=["7D 8S 9S 10S", "7H 9D 10D JD"],
        pile="6C AH",
        table="7C",
    )
    shown.play("show 7H")
    later = _after(150, Game(showing | _SHORT | {"points_to_win": 3}, seed=4))
    assert later.rounds_ended and not later.over
    deals = [{"deck": _DECK, "dealer": 1}, {"deck": _DECK[::-1]}]
    return {
        "plain": Game(_SHORT, seed=1),
        "mid-round": mid_round,
        "copy": _after(2, mid_round.copy()),
        "later-round": later,
        "over": _after(1000, Game(_SHORT, seed=5)),
        "open-play": _after(11, Game({"preset": "classic", "players": 3, **_SHORT}, seed=6)),
        "with-a-leaver": left,
        "position": shown,
        "arranged": _after(3, Game(_SHORT, seed=7, deals=deals)),
        "imagined": imagine(mid_round.view(0), mid_round.round_events(0), seed=8),
        "read": notation.read(_WRITTEN),
        "pack": _after(7, Game(_SHORT, seed=9, packs=["spades"])),
        "two-packs": _after(7, Game(showing | _SHORT, seed=10, packs=["spades", "house"])),
    }


def values(record):
    """`record` is any valid record."""
    game = Game.from_position(hands=["9C 7D AH", "JC 8D"], trump="H")
    illegal = _WRITTEN.replace("defend 10C", "defend JD")
    return {
        **{f"game-{name}": value for name, value in _games().items()},
        **{f"bot-{name}": make_bot(name, 3, nodes=200) for name in ("random", "steady", "expert")},
        "actions": game.legal_actions,
        "view": game.view(0),
        "events": game.events(0),
        "solved": solve(game),
        "refusal": _raised(game.play, "attack AS"),
        "invalid-input": _raised(game.play, "attack 1X"),
        "pack-error": _raised(Game, seed=1, packs=["json"]),
        "durak-error": durak.DurakError("Something is wrong."),
        "notation-legal": notation.check(_WRITTEN),
        "notation-illegal": notation.check(illegal),
        "illegal-game": _raised(notation.read, illegal),
        "unreadable-game": _raised(notation.read, "Rules: chess"),
        "report-valid": durak_api.verify(record),
        "report-invalid": durak_api.verify(record, keys=["00" * 32]),
        "unreadable-record": _raised(durak_api.verify, b"[]"),
        "api-error": durak_api.ApiError(409, {"code": "rule_violation", "rule": "a-rule"}),
        "unreachable": durak_api.Unreachable("No answer."),
    }


def _public_classes_of(value):
    return [
        f"{module.__name__}.{name}"
        for module in (durak, notation, durak_api)
        for name in module.__all__
        if getattr(module, name) in type(value).__mro__
    ]


def seen(value):
    """A game is played to its end, and a bot plays a game. Other values show their parts."""
    if isinstance(value, Game):
        now = [value.turn, list(map(str, value.legal_actions)), value.scores, value.rounds_ended]
        return {"now": now, **play_out(value, seed=1)}
    if callable(value):
        game, moves = Game({"preset": "perevodnoy", **_SHORT, "points_to_win": 1}, seed=1), []
        while not game.over:
            moves.append(value(game.view(game.turn), game.round_events(game.turn)))
            game.play(moves[-1])
        return " ".join(move.get("card", move["type"]) for move in moves)
    if isinstance(value, Exception):
        parts = {"text": str(value), **vars(value)}
    elif dataclasses.is_dataclass(value):
        parts = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "_asdict"):
        parts = value._asdict()
    elif isinstance(value, list | tuple):
        return [seen(item) for item in value]
    else:
        return value
    return {"is": _public_classes_of(value), **{name: seen(part) for name, part in parts.items()}}


def seen_in(folder):
    """A pickle that fails gives its error, so that it does not hide the others."""
    found = {}
    for path in sorted(folder.glob("*.pickle")):
        try:
            found[path.stem] = seen(pickle.loads(path.read_bytes()))
        except Exception as error:
            found[path.stem] = {"failed": repr(error)}
    return found


if __name__ == "__main__":
    print(json.dumps(seen_in(Path(sys.argv[1]))))
