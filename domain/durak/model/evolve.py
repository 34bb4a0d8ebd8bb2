"""State from events. This module imports no rule, so a change of rule cannot change a past game."""

from collections.abc import Iterable
from typing import assert_never

from durak.errors import InvalidInput
from durak.model import events as e
from durak.model.cards import NO_CARD, SAME_SUIT, Card, card_set
from durak.model.movements import movements_of
from durak.model.state import Bout, Deal, Out, Round, State, Tally, new_bout, new_round
from durak.model.zones import DISCARD, PILE, TRUMP_PLACE


def replay(events: Iterable[e.Event], state: State | None = None) -> State:
    """Fold `evolve` over a log, or over the rest of one."""
    for event in events:
        state = evolve(state, event)
    if state is None:
        raise InvalidInput("A log has at least one event.")
    return state


def evolve(state: State | None, event: e.Event) -> State:
    """The state after one more event. A log starts from `None`."""
    if state is None:
        if event.type != "game_created":
            raise InvalidInput(f"A log starts with game_created, not {event.type}.")
        scores = (0,) * event.rules.players
        return State(
            event, 1, players=(), scores=scores, round=None, last_result=None, winners=None, left=()
        )
    if isinstance(event, e.RoundEvent):
        if state.round is None:
            raise InvalidInput(f"{event.type} cannot come before the deal.")
        return state.with_round(evolve_round(state.round, event), 1)

    state = state._replace(version=state.version + 1)
    match event:
        case e.PlayerJoined():
            players = sorted((*state.players, event), key=lambda player: player.seat)
            return state._replace(players=tuple(players))
        case e.PlayerLeft():
            return state._replace(players=tuple(p for p in state.players if p.seat != event.seat))
        case e.GameStarted():
            return _without_free_seats(state, event.former_seats)
        case e.CardsDealt():
            first_bout = _next_unplayed_bout(state)
            deal = Deal(event.round, event.dealer, None, NO_CARD, first_bout, event.rounds_voided)
            undealt = new_round(deal, (NO_CARD,) * len(event.hands), pile=())
            round = evolve_round(undealt, event)
            return state._replace(round=round, rounds_voided=event.rounds_voided)
        case e.PositionSet():
            if (position := state.setup.position) is None:
                raise InvalidInput("This game has no position to set.")
            round = round_at(position, event.defender, event.out)
            return state._replace(round=round, scores=position.scores)
        case e.PointsGiven():
            raised = list(state.scores)
            raised[event.seat] += event.points
            return state._replace(scores=tuple(raised))
        case e.RoundEnded():
            voided = state.rounds_voided + event.voided
            return state._replace(scores=event.scores, last_result=event, rounds_voided=voided)
        case e.GameEnded():
            return state._replace(winners=event.winners)
        case e.Resigned() | e.TimedOut():
            away = tuple(seat for seat in state.away if seat != event.seat)
            return state._replace(left=(*state.left, event.seat), away=away)
        case e.WentAway():
            return state._replace(away=(*state.away, event.seat))
        case e.CameBack():
            return state._replace(away=tuple(seat for seat in state.away if seat != event.seat))
        case (
            e.GameCreated()
            | e.DealerChosen()
            | e.GameCancelled()
            | e.ActionSigned()
            | e.DeadlinePassed()
        ):
            return state  # what these bring about is in the events that follow them
        case _:
            assert_never(event)


def _without_free_seats(state: State, former_seats: e.Seats) -> State:
    """From here on, the game is one for as many players as it has."""
    if former_seats != tuple(player.seat for player in state.players):
        raise InvalidInput("game_started must list the seats that are taken, in order.")
    players = tuple(player._replace(seat=seat) for seat, player in enumerate(state.players))
    setup = state.setup._replace(rules=state.setup.rules._replace(players=len(players)))
    return state._replace(setup=setup, players=players, scores=(0,) * len(players))


def evolve_round(round: Round, event: e.RoundEvent | e.CardsDealt) -> Round:
    deal, bout, tally, out = round.deal, round.bout, round.tally, round.out
    hands, pile, discard = round.hands, round.pile, round.discard

    # The table is left to `bout`, which also knows what each card is there for.
    for movement in movements_of(event):
        cards, source, target = movement.cards, movement.source, movement.target
        if source == target:
            continue
        changed = [*hands]
        if isinstance(source, int):
            changed[source] &= ~card_set(cards)
        elif source == PILE:
            pile = pile[len(cards) :]
        elif source == DISCARD:
            discard &= ~card_set(cards)
        if isinstance(target, int):
            changed[target] |= card_set(cards)
        elif target == DISCARD:
            discard |= card_set(cards)
        elif target == PILE:
            pile += cards
        elif target == TRUMP_PLACE:  # the same event takes away the card that lay there
            pile, deal = pile[:-1] + cards, _with_trump(deal, cards[0])
        hands = tuple(changed)

    match event.type:
        case "attacked" | "defended" | "taken" | "attack_ended" | "transferred" | "shown":
            bout = bout_after(bout, event)
        case "bout_ended":
            bout, tally = _next_bout(bout, event), tally_after(tally, event)
        case "cards_drawn":
            tally = tally_after(tally, event)
        case "went_out":
            out = Out(out.seats + event.seats, first=out.first or event.seats)
        case "trump_revealed":
            deal = _with_trump(deal, event.card)
        case "first_attacker_chosen":
            bout = new_bout(event.seat, event.defender)
        case "house_moved":
            deal = deal._replace(house_moves=(*deal.house_moves, event))
        case "cards_dealt" | "cards_moved":
            pass
        case _:
            assert_never(event)
    return Round(deal, hands, pile, bout, discard, tally, out)


def _with_trump(deal: Deal, card: Card) -> Deal:
    return deal._replace(trump_card=card, trumps=SAME_SUIT[card])


def tally_after(tally: Tally, event: e.BoutEnded | e.CardsDrawn) -> Tally:
    if event.type == "cards_drawn":
        return Tally(tally.bouts, tally.at_last_discard, tally.bouts)
    bouts = tally.bouts + 1
    at_last_discard = bouts if event.taken_by is None else tally.at_last_discard
    return Tally(bouts, at_last_discard, tally.at_last_draw)


def bout_after(bout: Bout, move: e.MoveEvent) -> Bout:
    attacker, defender = bout.attacker, bout.defender
    attacks, defenses, unbeaten, taken = bout.attacks, bout.defenses, bout.unbeaten, bout.taken
    match move.type:
        case "attacked":
            attacks += (move.card,)
            unbeaten += (move.card,)
        case "defended":
            defenses, unbeaten = _beaten(bout, move)
        case "transferred":
            attacker, defender = move.seat, move.defender
            attacks += (move.card,)
            unbeaten += (move.card,)
        case "shown":
            attacker, defender = move.seat, move.defender
        case "taken":
            taken = True
        case "attack_ended":
            pass
        case _:
            assert_never(move)
    return Bout(attacker, defender, attacks, defenses, unbeaten, taken, (*bout.moves, move))


def _beaten(bout: Bout, move: e.Defended) -> tuple[e.Cards, e.Cards]:
    """The defenses and the unbeaten attacks after a defense."""
    if move.against is None:  # attacks are being answered in order
        return (*bout.defenses, move.card), bout.unbeaten[1:]
    answers = dict(bout.pairs()) | {move.against: move.card}
    unbeaten = tuple(attack for attack, defense in answers.items() if defense is None)
    return tuple(filter(None, answers.values())), unbeaten


def round_at(position: e.Position, defender: int, out: e.Seats) -> Round:
    """A discard counts as one earlier bout. The seats that are out went out together."""
    attacker, trump = position.attacker, position.trump
    bout = new_bout(attacker, defender)
    for attack, defense in position.table:
        bout = bout_after(bout, e.Attacked(attacker, attack))
        if defense is not None:
            bout = bout_after(bout, e.Defended(defender, defense, attack))
    if position.taking:
        bout = bout_after(bout, e.Taken(defender))
    hands, earlier = tuple(map(card_set, position.hands)), 1 if position.discard else 0
    deal = Deal(1, (attacker - 1) % len(hands), trump, SAME_SUIT[trump], first_bout=1 - earlier)
    tally = Tally(earlier, at_last_discard=earlier, at_last_draw=0)
    return Round(deal, hands, position.pile, bout, card_set(position.discard), tally, Out(out, out))


def _next_unplayed_bout(state: State) -> int:
    """A voided round uses its bout's number up, so that no move meant for it lands in the next."""
    if state.round is None:
        return 1
    was_voided = state.last_result is not None and state.last_result.voided
    return state.round.bout_number + bool(state.round.bout.attacks or was_voided)


def _next_bout(bout: Bout, event: e.BoutEnded) -> Bout:
    if event.next_attacker is None or event.next_defender is None:
        return new_bout(bout.attacker, bout.defender)
    return new_bout(event.next_attacker, event.next_defender)
