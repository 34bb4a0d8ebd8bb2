"""The moves that a rule pack adds: which are legal, and the events of one."""

from collections.abc import Sequence
from typing import NamedTuple

from durak.errors import PackError
from durak.model import events as e
from durak.model.actions import HOUSE, Action
from durak.model.cards import ANY_CARD, cards_in
from durak.rules.book import Rulebook
from durak.rules.house_move import VOID_ROUND, HouseMove
from durak.rules.questions import Sight


class Made(NamedTuple):
    events: list[e.RoundEvent]
    voided_by: str | None  # the rule, if the move voids the round


def legal_uses(book: Rulebook, sight: Sight, move: HouseMove) -> list[Action]:
    allowed = ANY_CARD
    for rule in book.house_restrictions(move):
        # A move without a card needs a yes from each, and not one card that all of them allow.
        answer = rule.code(sight)
        allowed = allowed & answer if move.has_card else answer & ANY_CARD
        if not allowed:
            return []
    cards = cards_in(allowed) if move.has_card else [None]
    return [Action(HOUSE, card, move=move.name) for card in cards]


def make_house_move(book: Rulebook, sight: Sight, action: Action) -> Made:
    """The move is known to be legal."""
    move = book.house_move(action)
    rule = book.only(move.effects)
    effects = rule.code(sight, action.card)
    events: list[e.RoundEvent] = [e.HouseMoved(sight.seat, move.name, action.card)]
    if moved := tuple(effect for effect in effects if isinstance(effect, e.MoveCard)):
        if objection := _objection(moved, sight):
            raise PackError(f"The rule {rule.id} cannot {objection}.")
        events.append(e.CardsMoved(rule.id, moved))
    return Made(events, rule.id if VOID_ROUND in effects else None)


def _objection(moved: Sequence[e.MoveCard], sight: Sight) -> str | None:
    """It depends only on what the mover can see, so it tells them of no hidden card."""
    sources, targets = [each.source for each in moved], [each.target for each in moved]
    if any(isinstance(source, int) and source != sight.seat for source in sources):
        return "take a card from another player's hand"
    if any(target in sight.out for target in targets):
        return "give a card to a player who is out"
    if sources.count(sight.seat) - targets.count(sight.seat) == sight.card_counts[sight.seat]:
        return "leave a player with no cards"
    return None
