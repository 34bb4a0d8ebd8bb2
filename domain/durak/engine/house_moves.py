"""The moves that a rule pack adds: which are legal, and the events of one."""

from typing import Any, NamedTuple

from durak.errors import PackError
from durak.model import events as e
from durak.model.actions import HOUSE, Action
from durak.model.cards import ANY_CARD, Card, cards_in
from durak.rules import questions as q
from durak.rules.book import Rulebook
from durak.rules.house_move import VOID_ROUND, HouseMove
from durak.rules.questions import Sight
from durak.rules.rule import Rule


class Effects(NamedTuple):
    """What a house move would do, and the restriction that forbids that, if one does."""

    rule: str
    moved: tuple[e.MoveCard, ...]
    voids_round: bool
    forbidden_by: Rule[Any] | None


def legal_uses(book: Rulebook, sight: Sight, move: HouseMove) -> list[Action]:
    allowed = ANY_CARD
    for rule in book.house_restrictions(move):
        # A move without a card needs a yes from each, and not one card that all of them allow.
        answer = rule.code(sight)
        allowed = allowed & answer if move.has_card else answer & ANY_CARD
        if not allowed:
            return []
    return [
        Action(HOUSE, card, move=move.name)
        for card in (cards_in(allowed) if move.has_card else [None])
        if effects_of(book, sight, move, card).forbidden_by is None
    ]


def effects_of(book: Rulebook, sight: Sight, move: HouseMove, card: Card | None) -> Effects:
    """Ask only once the move's other restrictions allow it, since its procedure relies on them."""
    rule = book.only(move.effects)
    effects = rule.code(sight, card)
    moved = tuple(effect for effect in effects if isinstance(effect, e.MoveCard))
    # Whether such a move worked would tell the mover of a hidden card.
    if any(isinstance(each.source, int) and each.source != sight.seat for each in moved):
        raise PackError(f"The rule {rule.id} cannot take a card from another player's hand.")
    forbidding = (each for each in book.about(q.CARDS_MOVED) if not each.code(sight, moved))
    return Effects(rule.id, moved, VOID_ROUND in effects, next(forbidding, None))


def events_of(
    seat: int, move: HouseMove, card: Card | None, effects: Effects
) -> list[e.RoundEvent]:
    if effects.forbidden_by is not None:  # it was not when the move was found to be legal
        raise PackError(
            f"The rule {effects.rule} must give the same effects each time it is asked."
        )
    made = e.HouseMoved(seat, move.name, card)
    return [made, e.CardsMoved(effects.rule, effects.moved)] if effects.moved else [made]
