"""The event that records each kind of move, once the move is known to be legal."""

from collections.abc import Callable
from functools import cache

from durak.model import events as e
from durak.model.actions import ATTACK, DEFEND, END_ATTACK, SHOW, TAKE, TRANSFER, Action
from durak.model.state import Round
from durak.rules.book import Rulebook

# The commonest events are immutable and few, so each is made once.
_shared_attacked = cache(e.Attacked)
_shared_defended = cache(e.Defended)
_shared_taken = cache(e.Taken)
_shared_attack_ended = cache(e.AttackEnded)


def _attacked(rules: Rulebook, round: Round, seat: int, move: Action) -> e.Attacked:
    assert move.card is not None
    return _shared_attacked(seat, move.card)


def _defended(rules: Rulebook, round: Round, seat: int, move: Action) -> e.Defended:
    assert move.card is not None
    against = (move.against or round.bout.unbeaten[0]) if rules.is_open else None
    return _shared_defended(seat, move.card, against)


def _transferred(rules: Rulebook, round: Round, seat: int, move: Action) -> e.Transferred:
    defender = rules.new_defender(round.card_counts(), seat)
    assert move.card is not None and defender is not None
    return e.Transferred(seat, move.card, defender)


def _shown(rules: Rulebook, round: Round, seat: int, move: Action) -> e.Shown:
    defender = rules.new_defender(round.card_counts(), seat)
    assert move.card is not None and defender is not None
    return e.Shown(seat, move.card, defender)


def _taken(rules: Rulebook, round: Round, seat: int, move: Action) -> e.Taken:
    return _shared_taken(seat)


def _attack_ended(rules: Rulebook, round: Round, seat: int, move: Action) -> e.AttackEnded:
    return _shared_attack_ended(seat)


EVENT_FOR_MOVE: dict[str, Callable[[Rulebook, Round, int, Action], e.MoveEvent]] = {
    ATTACK: _attacked,
    DEFEND: _defended,
    TRANSFER: _transferred,
    SHOW: _shown,
    TAKE: _taken,
    END_ATTACK: _attack_ended,
}
