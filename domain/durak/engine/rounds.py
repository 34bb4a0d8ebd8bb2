"""Dealing a round and ending it. The rules give each answer."""

from collections.abc import Iterator

from durak.engine.play import Outcome, voided_by
from durak.errors import InvalidInput, PackError
from durak.model import events as e
from durak.model.chance import MAX_ROUNDS, Chance
from durak.model.evolve import evolve, replay
from durak.model.state import Round, State
from durak.rules import questions as q
from durak.rules.book import NoRuleAnswers, Rulebook


def dealt_round(state: State) -> Round:
    if state.round is None:
        raise InvalidInput("No cards have been dealt.")
    return state.round


def deal(book: Rulebook, state: State, chance: Chance) -> list[e.Event]:
    """Deal until a deal is not voided, or the game ends."""
    events = deal_once(book, state, chance)
    if not book.about(q.VOID_DEAL):
        return events
    state = replay(events, state)
    while rule := rule_voiding_the_deal(book, state):
        ending, state = score_round(book, state, voided_by(rule), chance)
        events += ending
        if state.winners is not None:
            break
        dealt = deal_once(book, state, chance)
        events += dealt
        state = replay(dealt, state)
    return events


def rule_voiding_the_deal(book: Rulebook, state: State) -> str | None:
    round = dealt_round(state)
    return next((rule.id for rule in book.about(q.VOID_DEAL) if rule.code(book, round)), None)


def next_deck(state: State, chance: Chance) -> e.Cards:
    number, arranged = state.rounds_ended + 1, state.setup.deals
    return arranged[number - 1].deck if number <= len(arranged) else chance.deck(state, number)


def deal_once(book: Rulebook, state: State, chance: Chance) -> list[e.Event]:
    number = state.rounds_ended + 1
    if state.setup.packs and number > MAX_ROUNDS:  # there is no seed for it
        raise PackError(f"A rule pack lets a game go on for over {MAX_ROUNDS} rounds.")
    deck = next_deck(state, chance)
    rule, dealer = book.ask(q.DEALER, book, state, chance)
    chosen = e.DealerChosen(rule, dealer.seat, dealer.cuts)
    dealing, showing = book.only(q.DEAL), book.only(q.TRUMP)
    cards = dealing.code(book, deck, dealer.seat)
    dealt = e.CardsDealt(
        dealing.id, number, dealer.seat, cards.hands, cards.pile, rounds_voided=state.rounds_voided
    )
    state = replay([chosen, dealt], state)
    trump = showing.code(deck, dealt_round(state))
    revealed = e.TrumpRevealed(showing.id, trump.card, trump.held_by)
    round = dealt_round(evolve(state, revealed))
    rule, attacker = book.ask(q.FIRST_ATTACKER, book, round)
    defender = book.defender(round.card_counts(), attacker)
    if defender is None:
        raise NoRuleAnswers(q.DEFENDER)
    return [chosen, dealt, revealed, e.FirstAttackerChosen(rule, attacker, defender)]


def end_round(book: Rulebook, state: State, outcome: Outcome, chance: Chance) -> list[e.Event]:
    """Score a round, then end the game or deal the next one."""
    ending, state = score_round(book, state, outcome, chance)
    return ending if state.winners is not None else [*ending, *deal(book, state, chance)]


def score_round(
    book: Rulebook, state: State, outcome: Outcome, chance: Chance
) -> tuple[list[e.Event], State]:
    """The events that end a round and perhaps the game, and the state after them."""
    barred = answer.value if (answer := book.answer(q.BARRED, state)) else ()
    outcome = outcome._replace(scorers=tuple(s for s in outcome.scorers if s not in barred))
    given = _extra_points(book, dealt_round(state), outcome)
    events: list[e.Event] = [event for event in given if event.seat not in barred]
    state = replay(events, state)
    events.append(_round_ended(state, outcome, chance))
    state = evolve(state, events[-1])
    if winners := book.answer(q.WINNERS, state):
        events.append(e.GameEnded(winners.rule, winners.value))
        state = evolve(state, events[-1])
    return events, state


def _extra_points(book: Rulebook, round: Round, outcome: Outcome) -> Iterator[e.PointsGiven]:
    """Partners have one score, so each gets the most that a rule gives to any of them."""
    if outcome.last_bout is None:
        return
    for rule in book.about(q.EXTRA_POINTS):
        given = rule.code(
            q.Ending(
                book, outcome.last_bout, outcome.losers, outcome.scorers, round.hands, round.deal
            )
        )
        for seat in range(len(round.hands)):
            if points := max(given.get(partner, 0) for partner in book.side_of(seat)):
                yield e.PointsGiven(rule.id, seat, points)


def end_game_early(state: State, ending: e.GameEnded, chance: Chance) -> list[e.Event]:
    """A round in play ends first, with no result, so that its seed is revealed."""
    if state.open_round is None:
        return [ending]
    no_result = Outcome(ending.rule, durak=None, losers=(), scorers=())
    return [_round_ended(state, no_result, chance), ending]


def _round_ended(state: State, outcome: Outcome, chance: Chance) -> e.RoundEnded:
    number = dealt_round(state).deal.number
    return e.RoundEnded(
        rule=outcome.rule,
        round=number,
        durak=outcome.durak,
        losers=outcome.losers,
        scorers=outcome.scorers,
        scores=tuple(score + (seat in outcome.scorers) for seat, score in enumerate(state.scores)),
        seed=chance.seed(number).hex(),
        voided=outcome.voided,
    )
