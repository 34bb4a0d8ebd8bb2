"""What a rule pack may answer to each question. A wrong answer never reaches the engine."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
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
        isinstance(draw, Sequence) and len(draw) == 2 and _is_draw(draw[0], draw[1], seats)
        for draw in answer
    )


def _is_draw(seat: object, count: object, seats: range) -> bool:
    return _is_seat(seat, seats) and isinstance(count, int) and count >= 0


def _is_deal(answer: Any, seats: range) -> bool:
    if not _has_fields_of(q.Dealt, answer) or not isinstance(answer.hands, tuple):
        return False
    are_tuples = all(isinstance(cards, tuple) for cards in (*answer.hands, answer.pile))
    return are_tuples and len(answer.hands) == len(seats)


def _has_fields_of(kind: type, answer: object) -> bool:
    return all(hasattr(answer, field) for field in kind.__annotations__)


def _instance_of(kind: type) -> Expected:
    words = f"questions.{kind.__name__}({', '.join(kind.__annotations__)})"
    return Expected(words, lambda answer, seats: _has_fields_of(kind, answer))


def _or_none(expected: Expected) -> Expected:
    return Expected(
        f"{expected.words}, or None",
        lambda answer, seats: answer is None or expected.accepts(answer, seats),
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
_NUMBER = Expected("a number", lambda answer, seats: isinstance(answer, int | float))
_SEAT = _or_none(Expected("a seat of this table", _is_seat))
_SEATS = Expected(
    "seats of this table, such as (0, 1)",
    # A released pack may give an iterator, which looking into would use up.
    lambda answer, seats: isinstance(answer, Iterator) or _are_seats(answer, seats),
)
_ONCE_EACH = "seats of this table, each at most once"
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
    **dict.fromkeys(
        (q.LOSERS, q.WINNERS, q.WINNERS_BY_LEAVING),
        _or_none(Expected(_ONCE_EACH, _are_different_seats)),
    ),
    q.GOING_OUT: Expected(
        _ONCE_EACH, lambda answer, seats: not answer or _are_different_seats(answer, seats)
    ),
    q.SCORERS: Expected(
        f"{_ONCE_EACH} (to give more than one point, answer EXTRA_POINTS)", _are_different_seats
    ),
    **dict.fromkeys((q.TAKEN_TABLE, q.BEATEN_TABLE), _instance_of(q.Clearing)),
    q.DEALER: _or_none(_instance_of(q.DealerChoice)),
    q.DEAL: Expected(
        "questions.Dealt(hands, pile), all tuples, with a hand for each seat", _is_deal
    ),
    q.TRUMP: _instance_of(q.Trump),
    q.DEADLINE: _or_none(_instance_of(q.Deadline)),
    q.LIMIT: _or_none(_NUMBER),
    q.BOUTS_LEFT: _NUMBER,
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
