"""Starting a round from a position. The rulebook says who defends and whether play can go on."""

from dataclasses import replace

from durak.engine.play import forbidding_rule, outcome_of
from durak.errors import Refusal
from durak.model import events as e
from durak.model.actions import move_in
from durak.model.cards import card_set
from durak.model.evolve import evolve_round, round_at
from durak.model.state import Round, new_bout
from durak.rules import CATALOGUE
from durak.rules.book import Rulebook
from durak.rules.chapters.positions import (
    ONE_ROUND_RULE,
    POSSIBLE_RULE,
    already_out,
    objection_to_empty_hands,
    objection_to_table,
)


def lay_out(book: Rulebook, position: e.Position) -> e.PositionSet:
    """The event that opens the round. Raises `Refusal` if no round could be at this position."""
    if objection := objection_to_empty_hands(position):
        raise _impossible(objection)
    counts = tuple(map(len, position.hands))
    defender = book.defender(counts, position.attacker)
    if defender is None:
        raise _impossible("Nobody has cards to defend with.")
    out = already_out(position)
    out += book.going_out.code(round_at(position, defender, out))
    round = round_at(position, defender, out)
    if objection := objection_to_table(position, book.options, book.attack_limit(round)):
        raise _impossible(objection)
    _replay_table(book, round)
    if outcome_of(book, round) is not None:
        raise _impossible("The round is over already.")
    if book.turn(round) is None:
        raise _impossible("The bout is over already: clear the table.")
    return e.PositionSet(
        rule=ONE_ROUND_RULE,
        card_counts=counts,
        pile_count=len(position.pile),
        trump=position.trump,
        attacker=position.attacker,
        defender=defender,
        table=position.table,
        taking=position.taking,
        discard=position.discard,
        out=out,
    )


def _replay_table(book: Rulebook, round: Round) -> None:
    """The cards go back into the hands, and are played again under the table's own rules."""
    bout = round.bout
    hands = [*round.hands]
    hands[bout.attacker] |= card_set(bout.attacks)
    hands[bout.defender] |= card_set(bout.defenses)
    round = replace(round, hands=tuple(hands), bout=new_bout(bout.attacker, bout.defender))
    for move in bout.moves:
        if move.type == "attacked" or move.type == "defended":
            action = move_in(move)
            if rule := forbidding_rule(book, round, move.seat, action):
                raise Refusal(rule.id, rule.sentence, f"The table cannot have had {action}.")
            round = evolve_round(round, move)


def _impossible(detail: str) -> Refusal:
    return Refusal(POSSIBLE_RULE, CATALOGUE[POSSIBLE_RULE].sentence, detail)
