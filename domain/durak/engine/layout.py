"""Laying out a position: who defends, who is out, and whether play could have made its table."""

from dataclasses import replace

from durak.engine.play import forbidding_rule, outcome_of
from durak.errors import Refusal
from durak.model import events as e
from durak.model.actions import ATTACK, DEFEND, Action
from durak.model.cards import card_set
from durak.model.evolve import evolve_round, round_at
from durak.model.state import Round, new_bout
from durak.rules import CATALOGUE
from durak.rules.book import Rulebook
from durak.rules.chapters.positions import ONE_ROUND_RULE, POSSIBLE_RULE


def lay_out(book: Rulebook, position: e.Position) -> e.PositionSet:
    """The event that opens the round. Raises `Refusal` if no round could be at this position."""
    counts, attacker = tuple(map(len, position.hands)), position.attacker
    empty = tuple(seat for seat, count in enumerate(counts) if not count)
    if not position.table:
        if attacker in empty:
            raise _impossible(f"Seat {attacker} has no card to lead.")
        if empty and position.pile:
            raise _impossible(f"Seat {empty[0]} has no cards, and would have drawn from the pile.")
    defender = book.defender(counts, attacker)
    if defender is None:
        raise _impossible("Nobody has cards to defend with.")

    # An attacker whose last card is on the table is out only under some rules.
    out = () if position.pile else tuple(seat for seat in empty if seat != attacker)
    out += book.going_out.code(round_at(position, defender, out))
    round = round_at(position, defender, out)
    _check_table(book, position, round)
    if outcome_of(book, round) is not None:
        raise _impossible("The round is over already.")
    if book.turn(round) is None:
        raise _impossible("The bout is over already: clear the table.")
    return e.PositionSet(
        rule=ONE_ROUND_RULE,
        card_counts=counts,
        pile_count=len(position.pile),
        trump=position.trump,
        attacker=attacker,
        defender=defender,
        table=position.table,
        taking=position.taking,
        discard=position.discard,
        out=out,
    )


def _check_table(book: Rulebook, position: e.Position, round: Round) -> None:
    bout, options = round.bout, book.options
    if position.taking and not bout.unbeaten:
        raise _impossible("There is no attack to take.")
    if len(bout.attacks) > (limit := book.attack_limit(round)):
        raise _impossible(f"The table has {len(bout.attacks)} attacks, and its limit is {limit}.")
    transferred = options.transfer and len({card[:-1] for card in bout.attacks}) == 1
    if len(bout.unbeaten) > 1 and not (book.is_open or transferred or position.taking):
        raise _impossible("In turn order, an attack is answered before the next is made.")
    if not book.is_open and bout.unbeaten != bout.attacks[len(bout.defenses) :]:
        raise _impossible("In turn order, attacks are beaten oldest first.")

    # The cards go back into the hands, and are played again under the table's own rules.
    hands = [*round.hands]
    hands[bout.attacker] |= card_set(bout.attacks)
    hands[bout.defender] |= card_set(bout.defenses)
    round = replace(round, hands=tuple(hands), bout=new_bout(bout.attacker, bout.defender))
    for move in bout.moves:
        if move.type == "attacked" or move.type == "defended":
            aim = move.against if move.type == "defended" else None
            action = Action(ATTACK if aim is None else DEFEND, move.card, aim)
            if rule := forbidding_rule(book, round, move.seat, action):
                raise Refusal(rule.id, rule.sentence, f"The table cannot have had {action}.")
            round = evolve_round(round, move)


def _impossible(detail: str) -> Refusal:
    return Refusal(POSSIBLE_RULE, CATALOGUE[POSSIBLE_RULE].sentence, detail)
