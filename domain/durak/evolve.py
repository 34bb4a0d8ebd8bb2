"""State from events. This module imports no rule, so a change of rule cannot change a past game."""

from collections.abc import Callable, Iterable
from typing import Any

from durak import events as e
from durak.cards import BIT, SAME_SUIT, CardSet, card_set
from durak.errors import InvalidInput
from durak.state import Bout, Deal, Round, State, make


def evolve(state: State | None, event: e.Event) -> State:
    """The state after one more event. A log starts from `None`."""
    if state is None:
        if event.type != "game_created":
            raise InvalidInput(f"A log starts with game_created, not {event.type}.")
        return State(event)
    if event.type in ROUND_CHANGES:
        if state.round is None:
            raise InvalidInput(f"{event.type} cannot come before the deal.")
        return state.with_round(ROUND_CHANGES[event.type](state.round, event), 1)
    state = state._replace(version=state.version + 1)
    match event:
        case e.PlayerJoined():
            return state._replace(players=(*state.players, event), scores=(*state.scores, 0))
        case e.CardsDealt():
            hands = tuple(map(card_set, event.hands))
            return state._replace(round=Round(Deal(event.round, event.dealer), hands, event.pile))
        case e.RoundEnded():
            return state._replace(scores=event.scores, last_result=event)
        case e.GameEnded():
            return state._replace(winners=event.winners)
    return state


def replay(events: Iterable[e.Event], state: State | None = None) -> State:
    """Fold `evolve` over a log, or over the rest of one."""
    for event in events:
        state = evolve(state, event)
    if state is None:
        raise InvalidInput("A log has at least one event.")
    return state


# The changes below build tuples by position: `_replace` would double the cost of a move.


def _toggled(hands: tuple[CardSet, ...], seat: int, cards: CardSet) -> tuple[CardSet, ...]:
    changed = [*hands]
    changed[seat] ^= cards
    return tuple(changed)


def _trump_revealed(round: Round, event: e.TrumpRevealed) -> Round:
    deal = round.deal._replace(trump_card=event.card, trumps=SAME_SUIT[event.card])
    return round._replace(deal=deal)


def _first_attacker_chosen(round: Round, event: e.FirstAttackerChosen) -> Round:
    return round._replace(bout=Bout(event.seat, event.defender))


def _attacked(round: Round, event: e.Attacked) -> Round:
    deal, hands, pile, bout, discard, idle, out = round
    attacker, defender, attacks, defenses, taken, passed = bout
    hands = _toggled(hands, event.seat, BIT[event.card])
    bout = make(Bout, (attacker, defender, (*attacks, event.card), defenses, taken, passed))
    return make(Round, (deal, hands, pile, bout, discard, idle, out))


def _defended(round: Round, event: e.Defended) -> Round:
    deal, hands, pile, bout, discard, idle, out = round
    attacker, defender, attacks, defenses, _, _ = bout
    hands = _toggled(hands, event.seat, BIT[event.card])
    bout = make(Bout, (attacker, defender, attacks, (*defenses, event.card), False, ()))
    return make(Round, (deal, hands, pile, bout, discard, idle, out))


def _transferred(round: Round, event: e.Transferred) -> Round:
    deal, hands, pile, bout, discard, idle, out = round
    hands = _toggled(hands, event.seat, BIT[event.card])
    bout = Bout(event.seat, event.defender, (*bout.attacks, event.card), bout.defenses)
    return make(Round, (deal, hands, pile, bout, discard, idle, out))


def _taken(round: Round, event: e.Taken) -> Round:
    deal, hands, pile, bout, discard, idle, out = round
    attacker, defender, attacks, defenses, _, _ = bout
    bout = make(Bout, (attacker, defender, attacks, defenses, True, ()))
    return make(Round, (deal, hands, pile, bout, discard, idle, out))


def _attack_ended(round: Round, event: e.AttackEnded) -> Round:
    deal, hands, pile, bout, discard, idle, out = round
    attacker, defender, attacks, defenses, taken, passed = bout
    bout = make(Bout, (attacker, defender, attacks, defenses, taken, (*passed, event.seat)))
    return make(Round, (deal, hands, pile, bout, discard, idle, out))


def _bout_ended(round: Round, event: e.BoutEnded) -> Round:
    deal, hands, pile, bout, discard, idle, out = round
    _, taken_by, cards, attacker, defender, _ = event
    if attacker is None or defender is None:
        attacker, defender = bout.attacker, bout.defender
    bout = make(Bout, (attacker, defender, (), (), False, ()))
    if taken_by is None:
        return make(Round, (deal, hands, pile, bout, discard | card_set(cards), 0, out))
    hands = _toggled(hands, taken_by, card_set(cards))
    return make(Round, (deal, hands, pile, bout, discard, idle + 1, out))


def _cards_drawn(round: Round, event: e.CardsDrawn) -> Round:
    deal, hands, pile, bout, discard, _, out = round
    hands = _toggled(hands, event.seat, card_set(event.cards))
    return make(Round, (deal, hands, pile[len(event.cards) :], bout, discard, 0, out))


def _went_out(round: Round, event: e.WentOut) -> Round:
    return round._replace(out=(*round.out, event.seats))


ROUND_CHANGES: dict[str, Callable[[Round, Any], Round]] = {
    "trump_revealed": _trump_revealed,
    "first_attacker_chosen": _first_attacker_chosen,
    "attacked": _attacked,
    "defended": _defended,
    "transferred": _transferred,
    "taken": _taken,
    "attack_ended": _attack_ended,
    "bout_ended": _bout_ended,
    "cards_drawn": _cards_drawn,
    "went_out": _went_out,
}
