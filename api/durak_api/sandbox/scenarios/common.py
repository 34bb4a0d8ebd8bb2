"""The scenarios that most clients need, under short names, and those that no rule's example has."""

from collections.abc import Iterator, Mapping
from typing import Any

from durak import Game
from durak.model.cards import ordered_deck
from durak.rules.example import AUTOPLAY_IN_30, LOSE_IN_30, OPEN, PEREVODNOY, PODKIDNOY, Example
from durak_api.sandbox.scenarios.scenario import Scenario

_DECK = ordered_deck(36)
_HANDS = ["7S 7C 7D 9C 9D KS", "7H 8S 10C JC QD AD"]
_PILE = "6C 6D 6S 8C 8D 9S 6H"
_TEN_MINUTES = 600


def common_scenarios() -> Iterator[Scenario]:
    def position(name: str, title: str, play: str, rules: Any, **more: Any) -> Scenario:
        more = {"hands": _HANDS, "pile": _PILE, "then": {}, **more}
        return Scenario(name, Example(title, play, rules=rules, arranged=True, **more))

    yield position("lead", "Seat 0 is to lead", "", PODKIDNOY)
    yield position("transfer", "Seat 1 transfers", "0 attack 7S, 1 transfer 7H", PEREVODNOY)
    yield position("pair", "Seat 0 leads a pair", "0 attack 7S 7C", OPEN)
    yield position(
        "take-with-throw-ins",
        "Seat 1 takes, and seat 0 throws in two more cards",
        "0 attack 7S, 1 take, 0 attack 7C, 0 attack 7D, 0 end_attack",
        PODKIDNOY,
    )
    last_cards = {"hands": ["6S", "7S"], "pile": ""}
    yield position("win", "Seat 1 is the durak", "0 attack 6S, 1 take", PODKIDNOY, **last_cards)
    yield position("draw", "Both go out", "0 attack 6S, 1 defend 7S", PODKIDNOY, **last_cards)
    yield position(
        "timeout",
        "Seat 0 lets a ten-minute clock run out",
        f"wait {_TEN_MINUTES + 1}, deadline",
        PODKIDNOY,
        seconds_per_move=_TEN_MINUTES,
        on_timeout="lose",
    )
    yield position(
        "away",
        "Seat 0 has missed a deadline, so a bot plays for it",
        "wait 31, deadline, 0 attack KS",
        PODKIDNOY,
        then={"refused": "bot-plays-for-away-player"},
        **AUTOPLAY_IN_30,
    )
    yield position(
        "needless-claim",
        "Seat 1 claims a timeout where the server keeps the time",
        "1 claim_timeout",
        PODKIDNOY,
        then={"refused": "server-keeps-time"},
        **LOSE_IN_30,
    )
    three_hands = {"hands": ["6C 6D", "7C 7D", "8C 8D"], "pile": ""}
    only_takes = _steps_of_a_round(
        Game("basic", seed=0, position={**three_hands, "trump": "H"}), -1
    )
    yield position("endless-round", "Three only ever take", only_takes, {}, **three_hands)
    big_hands = [" ".join(_DECK[:20]), " ".join(_DECK[20:26])]
    yield position("hand-of-twenty", "Seat 0 has 20 cards", "", PODKIDNOY, hands=big_hands, pile="")
    yield position("against-a-bot", "Seat 0 is to lead against a bot", "", PODKIDNOY, bots=[1])
    yield Scenario("full-lobby", Example("Thirty public tables wait", "join", {}), other_tables=29)
    yield _first_round("next-round", "The first round ends, and the second is dealt", {})
    yield _first_round("series-won", "A dealt game ends on points", {"points_to_win": 1})


def _first_round(name: str, title: str, rules: Mapping[str, Any]) -> Scenario:
    game = Game(rules, seed=0, deals=[{"deck": _DECK, "dealer": 1}])
    play, deck = f"join, join, {_steps_of_a_round(game, 0)}", " ".join(_DECK)
    return Scenario(name, Example(title, play, {}, rules, deck=deck, dealer=1, arranged=True))


def _steps_of_a_round(game: Game, choice: int) -> str:
    """Each player makes the legal action with this index."""
    steps = []
    while not game.rounds_ended:
        action = game.legal_actions[choice]
        steps.append(f"{game.turn} {action}")
        game.play(action)
    return ", ".join(steps)
