"""Play within one round: the legal moves, and what follows from one. The rules give each answer."""

from typing import NamedTuple

from durak import events as e
from durak.actions import ATTACK, CARD_ACTIONS, DEFEND, END_ATTACK, MOVES, TAKE, Action
from durak.cards import ANY_CARD, BIT, CARDS, SAME_SUIT, SUITS, CardSet, cards_in
from durak.evolve import ROUND_CHANGES
from durak.rules.book import Rulebook, Sight
from durak.rules.rule import Question, Rule
from durak.state import Round, make


class Outcome(NamedTuple):
    """How a round ended. For a team, `durak` is its first seat that still holds cards."""

    rule: str
    durak: int | None
    losers: e.Seats
    scorers: e.Seats


_CLUBS, _DIAMONDS, _HEARTS, _SPADES = (SAME_SUIT["A" + suit] for suit in SUITS)

# Actions and their events are immutable and few, so each is made once.
_IN_SUIT: dict[str, dict[CardSet, tuple[Action, ...]]] = {kind: {} for kind in CARD_ACTIONS}
_BARE_ACTIONS = {kind: (Action(kind),) for kind in MOVES if kind not in CARD_ACTIONS}
_MOVE_EVENTS: list[dict[Action, e.Event]] = [
    {
        **{Action(ATTACK, card): e.Attacked(seat, card) for card in CARDS},
        **{Action(DEFEND, card): e.Defended(seat, card) for card in CARDS},
        Action(TAKE): e.Taken(seat),
        Action(END_ATTACK): e.AttackEnded(seat),
    }
    for seat in range(6)
]


def card_counts(round: Round) -> list[int]:
    return [*map(int.bit_count, round.hands)]


def _sight(book: Rulebook, round: Round, seat: int) -> Sight:
    deal, hands, _, bout, _, _, _ = round
    return make(Sight, (book, seat, hands[seat], bout, deal.trumps, [*map(int.bit_count, hands)]))


def legal_moves(book: Rulebook, round: Round, seat: int) -> list[Action]:
    """The moves of the seat that has the turn: what every restriction allows."""
    sight = _sight(book, round, seat)
    moves: list[Action] = []
    for first_check, group in book.move_checks:
        if not (allowed_at_first := first_check(sight)):
            continue
        for kind, checks in group:
            allowed = allowed_at_first
            for check in checks:
                allowed &= check(sight)
                if not allowed:
                    break
            else:
                moves += _BARE_ACTIONS.get(kind) or _card_actions(kind, allowed)
    return moves


def _card_actions(kind: str, cards: CardSet) -> tuple[Action, ...]:
    known = _IN_SUIT[kind]
    try:
        first_two = known[cards & _CLUBS] + known[cards & _DIAMONDS]
        return first_two + known[cards & _HEARTS] + known[cards & _SPADES]
    except KeyError:
        for part in (cards & _CLUBS, cards & _DIAMONDS, cards & _HEARTS, cards & _SPADES):
            known[part] = tuple(Action(kind, card) for card in cards_in(part))
        return _card_actions(kind, cards)


def forbidding_rule(book: Rulebook, round: Round, seat: int, move: Action) -> Rule | None:
    """The first restriction whose set of allowed cards lacks the move's."""
    sight = _sight(book, round, seat)
    wanted = ANY_CARD if move.card is None else BIT[move.card]
    for rule in book.about[move.type]:
        if not rule.code(sight) & wanted:
            return rule
    return None


def advance(
    book: Rulebook, round: Round, seat: int, move: Action, events: list[e.Event]
) -> tuple[Round, int | Outcome]:
    """Make a move known to be legal, adding its events to `events`.

    Returns the new round, with the seat that has the turn or the outcome if the round is over.
    """
    event = _MOVE_EVENTS[seat].get(move)
    if event is None:  # a transfer, whose event also names the new defender
        _, defender = book.ask(Question.NEW_DEFENDER, book, card_counts(round), seat)
        event = e.Transferred(seat, str(move.card), defender)
    events.append(event)
    round = ROUND_CHANGES[event.type](round, event)

    between_bouts = False
    while True:  # twice at most: once in the bout, once after it
        if leaving := book.going_out.code(round):
            went_out = e.WentOut(book.going_out.id, leaving)
            after = ROUND_CHANGES["went_out"](round, went_out)
            if outcome := _outcome(book, after):
                return round, outcome
            events.append(went_out)
            round = after
        if between_bouts and book.stalled.code(round):
            _, scorers = book.ask(Question.SCORERS, book, round, ())
            return round, Outcome(book.stalled.id, None, (), scorers)
        turn = book.turn(book, round)
        if turn is not None:
            return round, turn
        round, between_bouts = _close_bout(book, round, events), True


def _outcome(book: Rulebook, round: Round) -> Outcome | None:
    out = sum(round.out, ())
    still_in = tuple(seat for seat in range(len(round.hands)) if seat not in out)
    answer = book.answer(Question.LOSERS, book, still_in)
    if answer is None:
        return None
    rule, losers = answer
    _, scorers = book.ask(Question.SCORERS, book, round, losers)
    return Outcome(rule, still_in[0] if losers else None, losers, scorers)


def _close_bout(book: Rulebook, round: Round, events: list[e.Event]) -> Round:
    bout = round.bout
    clearing = book.taken_table if bout.taken else book.beaten_table
    leading = book.lead_after_take if bout.taken else book.lead_after_defense
    cards = bout.attacks + bout.defenses
    taken_by = clearing.code(bout)

    # The event names who plays the next bout, which depends on the draws that follow it.
    counts = card_counts(round)
    if taken_by is not None:
        counts[taken_by] += len(cards)
    draws = book.draws.code(book, bout, counts, len(round.pile)) if round.pile else ()
    for seat, drawn in draws:
        counts[seat] += drawn
    attacker = leading.code(book, bout.defender, counts)
    defender = None if attacker is None else book.defender(book, counts, attacker)
    if defender is None:
        attacker = None

    ended = make(e.BoutEnded, (clearing.id, taken_by, cards, attacker, defender, "bout_ended"))
    events.append(ended)
    round = ROUND_CHANGES["bout_ended"](round, ended)
    for seat, drawn in draws:
        draw = make(e.CardsDrawn, (book.draws.id, seat, round.pile[:drawn], "cards_drawn"))
        events.append(draw)
        round = ROUND_CHANGES["cards_drawn"](round, draw)
    return round
