"""What a rule pack may answer to each question. A wrong answer never reaches the engine."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from durak.model.cards import ANY_CARD, CARDS
from durak.model.events import MoveCard
from durak.model.zones import DISCARD, TRUMP_PLACE
from durak.rules import questions as q
from durak.rules.house_move import VOID_ROUND, HouseQuestion

MOST_EXTRA_POINTS = 25  # enough to win any game


class Expected(NamedTuple):
    words: str
    accepts: Callable[[Any, range], bool]  # given the answer and the table's seats


def _is_seat(answer: object, seats: range) -> bool:
    return type(answer) is int and answer in seats


def _are_seats(answer: object, seats: range) -> bool:
    return isinstance(answer, Collection) and all(_is_seat(each, seats) for each in answer)


def _are_different_seats(answer: Any, seats: range) -> bool:
    return _are_seats(answer, seats) and len(set(answer)) == len(answer)


def _is_card_set(answer: object, seats: range) -> bool:
    return type(answer) is int and -ANY_CARD - 1 <= answer <= ANY_CARD


def _are_draws(answer: Any, seats: range) -> bool:
    return isinstance(answer, Collection) and all(
        _is_seat(seat, seats) and count >= 0 for seat, count in answer
    )


def _are_points(answer: object, seats: range) -> bool:
    return isinstance(answer, Mapping) and all(
        _is_seat(seat, seats) and type(points) is int and 0 <= points <= MOST_EXTRA_POINTS
        for seat, points in answer.items()
    )


def _is_effect(effect: object, seats: range) -> bool:
    if not isinstance(effect, MoveCard):
        return effect is VOID_ROUND
    zones = (effect.source, effect.target)
    are_open = all(zone in (TRUMP_PLACE, DISCARD) or _is_seat(zone, seats) for zone in zones)
    return effect.card in CARDS and are_open


_CARDS = Expected("a set of cards, such as ANY_CARD or NO_CARD", _is_card_set)
_SEAT = Expected(
    "a seat of this table, or None", lambda answer, seats: answer is None or _is_seat(answer, seats)
)
_SEATS = Expected("seats of this table, such as (0, 1)", _are_seats)
_ONCE_EACH = "seats of this table, each at most once"
_SEATS_IF_ANY = Expected(
    _ONCE_EACH, lambda answer, seats: not answer or _are_different_seats(answer, seats)
)
_EFFECTS = Expected(
    "a list of effects: VOID_ROUND, or MoveCard(card, source, target) between seats of this "
    "table, TRUMP_PLACE and DISCARD",
    lambda answer, seats: (
        type(answer) in (list, tuple) and all(_is_effect(e, seats) for e in answer)
    ),
)
_EXPECTED: dict[q.Question[Any], Expected] = {
    **dict.fromkeys((*q.ABOUT_MOVE.values(), q.EVERY_HOUSE_MOVE), _CARDS),
    **dict.fromkeys((q.TURN, q.FIRST_ATTACKER, q.DEFENDER, q.NEW_DEFENDER), _SEAT),
    **dict.fromkeys((q.LEAD_AFTER_TAKE, q.LEAD_AFTER_DEFENSE), _SEAT),
    **dict.fromkeys((q.ATTACKERS, q.PASSED), _SEATS),
    **dict.fromkeys((q.GOING_OUT, q.LOSERS, q.WINNERS, q.WINNERS_BY_LEAVING), _SEATS_IF_ANY),
    q.SCORERS: Expected(f"{_ONCE_EACH}: EXTRA_POINTS gives more than one", _are_different_seats),
    q.DRAWS: Expected("a list of (seat, count), with no count below 0", _are_draws),
    q.VOID_DEAL: Expected("True or False", lambda answer, seats: type(answer) is bool),
    q.EXTRA_POINTS: Expected(
        f"a dict from seats to 0 to {MOST_EXTRA_POINTS} points, such as {{0: 1}} or {{}}",
        _are_points,
    ),
}


def expected_of(question: q.Question[Any]) -> Expected | None:
    """Other answers are judged by the events that they lead to, in `engine/invariants.py`."""
    if isinstance(question, HouseQuestion):
        return _CARDS if question.kind == "restriction" else _EFFECTS
    return _EXPECTED.get(question)
