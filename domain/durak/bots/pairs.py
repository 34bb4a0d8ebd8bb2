"""In open play, the further cards of its rank that the expert puts down with a lead or transfer."""

from durak.bots.memory import Memory, some_round
from durak.engine.play import Outcome, advance
from durak.model.actions import SEVERAL_CARDS, Action
from durak.model.cards import RANK, RANKS, contains
from durak.model.state import Round
from durak.search.choices import choices_of, is_early

_HIGHEST_MATE = RANKS.index("10")  # while the pile lasts. Higher pairs were worth keeping


def with_mates(memory: Memory, *play: Action) -> list[Action]:
    """The play, followed by each cheap card that the rules let the seat add to it at once."""
    book, seat, bout = memory.book, memory.seat, memory.bout
    opens_attack = play[0].type in SEVERAL_CARDS and not bout.defenses and not bout.taken
    if not opens_attack or not book.is_open or book.options.packs:  # a pack may forbid a pair
        return [*play]
    round, whole, due = some_round(memory), list[Action](), [*play]
    while due:
        whole.append(move := due.pop(0))
        round, result = advance(book, round, seat, move, [])
        if not due and not isinstance(result, Outcome) and is_early(book, round, seat):
            due = [each for each in choices_of(book, round, seat) if _is_cheap(round, each)][:1]
    return whole


def _is_cheap(round: Round, move: Action) -> bool:
    if move.card is None or contains(round.deal.trumps, move.card):
        return False
    return not round.pile or RANK[move.card] <= _HIGHEST_MATE
