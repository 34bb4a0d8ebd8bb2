"""The recorded rounds of the conformance suite."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "conformance"
ROUNDS = [
    pytest.param(json.loads(line), id=f"{path.stem}-{number}")
    for path in sorted(FOLDER.glob("rounds/*.jsonl"))
    for number, line in enumerate(path.read_text().splitlines(), 1)
]
_CARD_ACTIONS = {"a": "attack", "d": "defend", "x": "transfer"}


def _action(word):
    if word in ("take", "end"):
        return {"take": "take", "end": "end_attack"}[word]
    return f"{_CARD_ACTIONS[word[0]]} {word[1:]}"


def steps(recorded):
    """Each step's seat, action and sorted legal actions."""
    for step in recorded["steps"]:
        seat, played, _, *legal = step.split()
        yield int(seat), _action(played), sorted(map(_action, legal))


def deals(recorded):
    return [{"dealer": recorded["dealer"], "deck": recorded["deck"]}]
