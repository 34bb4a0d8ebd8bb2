"""Play within one round: the legal moves, and what follows from one. The rules give each answer."""

from collections.abc import Iterator
from functools import cache, partial, reduce
from typing import Any, NamedTuple

from durak.engine.house_moves import effects_of, events_of, legal_uses
from durak.engine.move_events import EVENT_FOR_MOVE
from durak.errors import PackError
from durak.model import events as e
from durak.model.actions import CARD_MOVES, DEFEND, HOUSE, MOVES, Action
from durak.model.cards import ANY_CARD, JUST, SUIT, Card, CardSet, cards_in
from durak.model.evolve import evolve_round
from durak.model.state import Bout, Round
from durak.rules import questions as q
from durak.rules.book import Rulebook
from durak.rules.house_move import HouseMove
from durak.rules.questions import Sight
from durak.rules.rule import Rule

_NO_ATTACK = ""
_MOST_BOUTS = 10_000  # in a round: more than the built-in rules allow


class Outcome(NamedTuple):
    """How a round ended. For a team, `durak` is its first seat that still holds cards."""

    rule: str
    durak: int | None
    losers: e.Seats
    scorers: e.Seats
    last_bout: Bout | None = None  # if the round was played out
    voided: bool = False


def voided_by(rule: str) -> Outcome:
    return Outcome(rule, durak=None, losers=(), scorers=(), voided=True)


def _sight(
    book: Rulebook,
    round: Round,
    seat: int,
    against: Card | None = None,
    hand: CardSet | None = None,
) -> Sight:
    bout = round.bout
    if against is None:
        against = bout.unbeaten[0] if bout.unbeaten else _NO_ATTACK
    return Sight(
        book,
        seat,
        round.hands[seat] if hand is None else hand,
        bout,
        round.deal.trumps,
        round.card_counts(),
        against,
        len(round.pile),
        round.tally,
        round.out.seats,
        round.deal,
        round.discard,
    )


def legal_moves(
    book: Rulebook, round: Round, seat: int, hand: CardSet | None = None
) -> tuple[Action, ...]:
    """The built-in moves of a seat that may move now: what every restriction allows.

    With `hand`, those that it would have if its cards, as many as it holds, were among these.
    """
    sight = _sight(book, round, seat, None, hand)
    moves: tuple[Action, ...] = ()
    for first_check, group in book.move_checks:
        if not (allowed_at_first := first_check(sight)):
            continue
        for kind, checks in group:
            if book.is_open and kind == DEFEND:
                moves += tuple(_aimed_defenses(book, round, seat, hand))
                continue
            allowed = allowed_at_first
            for check in checks:
                allowed &= check(sight)
                if not allowed:
                    break
            else:
                moves += _WITHOUT_CARD.get(kind) or _moves_with(kind, allowed)
    return moves


def legal_house_moves(book: Rulebook, round: Round, seat: int, move: HouseMove) -> list[Action]:
    return legal_uses(book, _sight(book, round, seat), move)


def _aimed_defenses(
    book: Rulebook, round: Round, seat: int, hand: CardSet | None
) -> Iterator[Action]:
    for attack in round.bout.unbeaten:
        sight, allowed = _sight(book, round, seat, attack, hand), ANY_CARD
        for rule in book.about(q.DEFEND):
            allowed = allowed and allowed & rule.code(sight)
        yield from (Action(DEFEND, card, attack) for card in cards_in(allowed))


def _moves_with(kind: str, cards: CardSet) -> tuple[Action, ...]:
    moves: tuple[Action, ...] = ()
    in_suit = _IN_SUIT[kind]
    for suit in _SUITS:
        if of_suit := cards & suit:
            moves += in_suit(of_suit)
    return moves


def _moves_in_suit(kind: str, cards: CardSet) -> tuple[Action, ...]:
    return tuple(Action(kind, card) for card in cards_in(cards))


# One suit has few enough sets of cards that the moves for all of them can be kept.
_IN_SUIT = {kind: cache(partial(_moves_in_suit, kind)) for kind in CARD_MOVES}
_WITHOUT_CARD = {kind: (Action(kind),) for kind in MOVES if kind not in CARD_MOVES}
_SUITS = tuple(SUIT.values())


def forbidding_rule(book: Rulebook, round: Round, seat: int, move: Action) -> Rule[Any] | None:
    """The first restriction whose set of allowed cards lacks the move's."""
    sight = _sight(book, round, seat, move.against)
    wanted = ANY_CARD if move.card is None else JUST[move.card]
    for rule in book.restrictions_on(move):
        if not rule.code(sight) & wanted:
            return rule
    if move.type == HOUSE:
        return effects_of(book, sight, book.house_move(move), move.card).forbidden_by
    return None


def advance(
    book: Rulebook, round: Round, seat: int, move: Action, events: list[e.Event]
) -> tuple[Round, int | Outcome]:
    """Make a move known to be legal, adding its events to `events`.

    Returns the new round, with the seat that has the turn or the outcome if the round is over.
    """
    if move.type == HOUSE:
        house_move = book.house_move(move)
        effects = effects_of(book, _sight(book, round, seat), house_move, move.card)
        made = events_of(seat, house_move, move.card, effects)
        events += made
        round = reduce(evolve_round, made, round)
        if effects.voids_round:
            return round, voided_by(effects.rule)
    else:
        event = EVENT_FOR_MOVE[move.type](book, round, seat, move)
        events.append(event)
        round = evolve_round(round, event)

    bout, between_bouts = round.bout, False
    while True:  # twice at most: once in the bout, once after it
        if leaving := book.going_out.code(round):
            went_out = e.WentOut(book.going_out.id, leaving)
            after = evolve_round(round, went_out)
            if outcome := outcome_of(book, after):
                return round, outcome._replace(last_bout=bout)
            events.append(went_out)
            round = after
        if between_bouts and book.bouts_left.code(round) <= 0:
            scorers = book.only(q.SCORERS).code(book, round, ())
            drawn = Outcome(book.bouts_left.id, None, losers=(), scorers=scorers, last_bout=bout)
            return round, drawn
        turn = book.turn(round)
        if turn is not None:
            return round, turn
        round, between_bouts = _close_bout(book, round, events), True


def outcome_of(book: Rulebook, round: Round) -> Outcome | None:
    """How the round has ended, given who is out, or `None` if it goes on."""
    out = round.out.seats
    still_in = tuple(seat for seat in range(len(round.hands)) if seat not in out)
    answer = book.answer(q.LOSERS, book, still_in)
    if answer is None:
        return None
    losers = answer.value
    scorers = book.only(q.SCORERS).code(book, round, losers)
    return Outcome(answer.rule, still_in[0] if losers else None, losers, scorers)


def _close_bout(book: Rulebook, round: Round, events: list[e.Event]) -> Round:
    if round.tally.bouts >= _MOST_BOUTS:
        raise PackError(f"A rule pack lets a round go on for over {_MOST_BOUTS:,} bouts.")
    bout = round.bout
    clearing_rule = book.taken_table if bout.taken else book.beaten_table
    clearing = clearing_rule.code(bout)

    # The event names who plays the next bout, which depends on the draws that follow it.
    counts = round.card_counts()
    if clearing.taken_by is not None:
        counts[clearing.taken_by] += len(clearing.cards)
    draws = book.draws.code(book, bout, counts, len(round.pile)) if round.pile else ()
    for seat, drawn in draws:
        counts[seat] += drawn
    attacker = book.next_leader(counts, bout.defender, bout.taken)
    defender = None if attacker is None else book.defender(counts, attacker)
    if defender is None:
        attacker = None

    ended = e.BoutEnded(clearing_rule.id, clearing.taken_by, clearing.cards, attacker, defender)
    events.append(ended)
    round = evolve_round(round, ended)
    for seat, drawn in draws:
        draw = e.CardsDrawn(book.draws.id, seat, round.pile[:drawn])
        events.append(draw)
        round = evolve_round(round, draw)
    return round
