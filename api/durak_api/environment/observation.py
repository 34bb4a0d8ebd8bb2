"""One seat's knowledge as an array. It is made from the seat's view and the round's events."""

from collections.abc import Container, Iterable, Sequence
from itertools import accumulate
from typing import TypeAlias

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from durak import EventJson, View
from durak.bots.memory import follow_round
from durak.model.cards import SUITS, Card, cards_in
from durak.model.options import Options
from durak.rules.chapters.ending import MAX_IDLE_BOUTS
from durak_api.environment.actions import CARDS

Array: TypeAlias = NDArray[np.int8]

_CARD_SECTIONS = (
    "hand",
    "trump_card",
    "to_beat",
    "unbeaten",
    "beaten",
    "defenses",
    "shown",
    "discard",
)
_SEAT_SECTIONS = ("turn", "attacker", "defender", "dealer", "first_attacker", "passed", "out")


class Layout:
    """Where each section lies in the array, and the most that it can hold."""

    def __init__(self, options: Options) -> None:
        players, deck = options.players, options.deck_size
        self._highs = {
            **{name: [1] * len(CARDS) for name in _CARD_SECTIONS},
            "known": [1] * len(CARDS) * players,
            "trump_suit": [1] * len(SUITS),
            **{name: [1] * players for name in _SEAT_SECTIONS},
            "card_counts": [deck] * players,
            "scores": [options.points_to_win] * players,
            "pile_count": [deck],
            "attack_limit": [deck],
            "taking": [1],
            "idle_bouts": [MAX_IDLE_BOUTS],
        }
        ends = accumulate(map(len, self._highs.values()))
        self.sections = {
            name: slice(end - len(highs), end)
            for (name, highs), end in zip(self._highs.items(), ends, strict=True)
        }

    def space(self) -> Box:
        return Box(0, self._joined(self._highs), dtype=np.int8)

    def observe(self, view: View, events: Sequence[EventJson]) -> Array:
        return self._joined(_values(view, events))

    def _joined(self, values: dict[str, list[int]]) -> Array:
        return np.array([value for name in self.sections for value in values[name]], np.int8)


def _values(view: View, events: Sequence[EventJson]) -> dict[str, list[int]]:
    you, round, players = view["you"], view["round"], view["players"]
    assert you is not None and round is not None and round["trump_card"] is not None
    seats = [(you["seat"] + step) % len(players) for step in range(len(players))]
    known, discard, tally = follow_round(events, len(players))
    idle_bouts = tally.bouts - max(tally.at_last_discard, tally.at_last_draw)
    led = [event["data"]["seat"] for event in events if event["type"] == "first_attacker_chosen"]
    unbeaten = [pair["attack"] for pair in round["table"] if not pair["defense"]]
    defenses = {pair["attack"]: pair["defense"] for pair in round["table"] if pair["defense"]}
    points_to_win = view["rules"]["points_to_win"]  # a rule pack's extra points may pass it
    return {
        "hand": _cards(you["hand"]),
        "trump_card": _cards([round["trump_card"]]),
        "to_beat": _cards([] if round["taking"] else unbeaten[:1]),
        "unbeaten": _cards(unbeaten),
        "beaten": _cards(defenses),
        "defenses": _cards(defenses.values()),
        "shown": _cards(shown["card"] for shown in round.get("shown", ())),
        "discard": _cards(cards_in(discard)),
        "known": [flag for seat in seats for flag in _cards(cards_in(known[seat]))],
        "trump_suit": _flags(SUITS, [round["trump_card"][-1]]),
        "turn": _flags(seats, [round["turn"]]),
        "attacker": _flags(seats, [round["attacker"]]),
        "defender": _flags(seats, [round["defender"]]),
        "dealer": _flags(seats, [round["dealer"]]),
        "first_attacker": _flags(seats, led),
        "passed": _flags(seats, round["passed"]),
        "out": _flags(seats, round["out"]),
        "card_counts": [players[seat]["card_count"] for seat in seats],
        "scores": [min(players[seat]["score"], points_to_win) for seat in seats],
        "pile_count": [round["pile_count"]],
        "attack_limit": [min(round["attack_limit"] or 0, view["rules"]["deck_size"])],
        "taking": [round["taking"]],
        "idle_bouts": [min(idle_bouts, MAX_IDLE_BOUTS)],  # a rule pack may allow more
    }


def _cards(cards: Iterable[Card]) -> list[int]:
    return _flags(CARDS, set(cards))


def _flags(every: Sequence[object], chosen: Container[object]) -> list[int]:
    return [each in chosen for each in every]
