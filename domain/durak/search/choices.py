"""Who has which choices, when two players remain.

In open play both may have a move at once. The attacker then acts first, or waits.
"""

from durak.engine.play import legal_moves
from durak.errors import InvalidInput
from durak.model.actions import SHOW, TAKE, TRANSFER, Action
from durak.model.state import Round
from durak.rules.book import Rulebook
from durak.search.move_cost import move_cost

WAIT = Action("wait")  # no move of the game: the attacker lets the defender answer


def two_remain(round: Round) -> bool:
    return len(round.hands) - len(round.out.seats) == 2


def rival_of(round: Round, seat: int) -> int:
    if not two_remain(round):
        raise InvalidInput("Only a round in which two players remain can be solved.")
    return next(other for other in range(len(round.hands)) if other not in (seat, *round.out.seats))


def is_early(book: Rulebook, round: Round, seat: int) -> bool:
    """Whether a card from this seat would come before the answer that the table waits for."""
    return book.is_open and round.bout.awaits_answer and seat != round.bout.defender


def choices_of(book: Rulebook, round: Round, seat: int) -> list[Action]:
    """The legal moves: low cards, high cards, trumps, and last the move that needs no card.

    A seat that need not move may `WAIT`. That comes first, since it gives up least.
    """
    moves = sorted(legal_moves(book, round, seat), key=move_cost(round.deal.trumps))
    return [WAIT, *moves] if is_early(book, round, seat) else moves


def ends_chance_to_add(book: Rulebook, answer: Action) -> bool:
    """Whether the attacker must add any further cards before the defender answers in this way.

    If the defender has no such answer, a search need not try adding early. The attacker can add the
    same cards afterwards, and will know more.
    """
    if answer.type == TAKE:
        return not book.options.throw_in_after_take
    return answer.type in (TRANSFER, SHOW)
