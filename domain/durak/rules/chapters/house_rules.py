"""What holds wherever a rule pack adds a move, voids a deal or gives points.

These rules are not in the catalogue, so no pack can replace them. They have no worked examples,
since each would need a pack.
"""

from collections.abc import Sequence

from durak.model.cards import ANY_CARD, NO_CARD, CardSet
from durak.model.chance import Chance
from durak.model.events import MoveCard
from durak.model.options import EFFECTS_SINCE_REVISION
from durak.model.state import State
from durak.model.zones import TRUMP_PLACE
from durak.rules import questions as q
from durak.rules.questions import DealerChoice, Rules, Sight, Standing
from durak.rules.rule import Chapter

chapter = Chapter("With house rules", since_revision=EFFECTS_SINCE_REVISION)
MOST_HOUSE_MOVES = 50


@chapter.rule(
    "house-move-in-turn",
    "Only the seat with the turn makes a house move, unless that move may be made out of turn.",
    q.HOUSE_MOVE_IN_TURN,
    examples=[],
)
def house_move_in_turn(standing: Standing) -> bool:
    return standing.seat == standing.turn


@chapter.rule(
    "house-move-from-hand",
    "Only a player who has cards makes a house move, and any card that it names is one of them.",
    q.EVERY_HOUSE_MOVE,
    examples=[],
)
def house_move_from_hand(sight: Sight) -> CardSet:
    return sight.hand


# After the last house move, the built-in rules bring any round to its end.
@chapter.rule(
    "house-move-limit",
    f"A player makes at most {MOST_HOUSE_MOVES} house moves in a round.",
    q.EVERY_HOUSE_MOVE,
    examples=[],
)
def house_move_limit(sight: Sight) -> CardSet:
    made = sum(move.seat == sight.seat for move in sight.deal.house_moves)
    return ANY_CARD if made < MOST_HOUSE_MOVES else NO_CARD


@chapter.rule(
    "house-move-must-be-possible",
    "A house move cannot leave its player with no cards, give a card to a player who is out, or "
    "take the trump card once the pile is gone.",
    q.CARDS_MOVED,
    examples=[],
)
def house_move_must_be_possible(sight: Sight, moved: Sequence[MoveCard]) -> bool:
    sources, targets = [each.source for each in moved], [each.target for each in moved]
    given_away = sources.count(sight.seat) - targets.count(sight.seat)
    return (
        given_away < sight.card_counts[sight.seat]
        and not any(seat in targets for seat in sight.out)
        and (sight.pile_count > 0 or TRUMP_PLACE not in sources)
    )


@chapter.rule(
    "same-dealer-after-void",
    "After a voided round the same player deals again, and the first round is the first that is "
    "not voided.",
    q.DEALER,
    examples=[],
)
def same_dealer_after_void(rules: Rules, state: State, chance: Chance) -> DealerChoice | None:
    if state.round is None or state.last_result is None or not state.last_result.voided:
        return None
    return DealerChoice(state.round.deal.dealer)
