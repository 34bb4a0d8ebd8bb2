"""Which attack each card of a defense beats, where the text does not say."""

from collections.abc import Sequence

from durak.engine.play import forbidding_rule
from durak.model import events as e
from durak.model.actions import DEFEND, Action
from durak.model.evolve import evolve_round
from durak.model.state import Round
from durak.notation.faults import unreadable
from durak.notation.syntax.move_words import WrittenMove
from durak.rules.book import Rulebook
from durak.search.move_cost import move_cost


def aimed(book: Rulebook, round: Round, move: WrittenMove) -> Sequence[Action]:
    """The cards in the order written, if they beat attacks so, and otherwise in any that does.

    If none does, they are left as they are, for the referee to refuse.
    """
    defenses, bout = move.actions, round.bout
    if len(defenses) > 1 and defenses[0].card in bout.unbeaten:
        attack, card = defenses[0].card, defenses[1].card
        detail = f"{attack} is an attack on the table: write {card} against {attack}."
        raise unreadable(move.line, detail, move.text)
    if len(bout.unbeaten) < 2 or move.seat != bout.defender or any(d.against for d in defenses):
        return defenses
    # Spending the cheapest card on each attack leaves the best chance for the rest.
    cheapest_first = sorted(defenses, key=move_cost(round.deal.trumps))
    return _paired(book, round, defenses) or _paired(book, round, cheapest_first) or defenses


def _paired(book: Rulebook, round: Round, defenses: Sequence[Action]) -> list[Action] | None:
    """Each attack, oldest first, gets the first of the remaining cards that beats it."""
    cards, seat, paired = [str(defense.card) for defense in defenses], round.bout.defender, []
    for attack in round.bout.unbeaten:
        aim = None if attack == round.bout.unbeaten[0] else attack
        for card in cards:
            if forbidding_rule(book, round, seat, defense := Action(DEFEND, card, aim)) is None:
                paired.append(defense)
                cards.remove(card)
                round = evolve_round(round, e.Defended(seat, card, aim))
                break
    return None if cards else paired
