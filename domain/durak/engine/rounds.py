"""Dealing a round and ending it. The rules give each answer."""

from durak.engine.play import Outcome
from durak.errors import InvalidInput
from durak.model import events as e
from durak.model.chance import Chance
from durak.model.evolve import evolve, replay
from durak.model.state import Round, State
from durak.rules import questions as q
from durak.rules.book import NoRuleAnswers, Rulebook


def dealt_round(state: State) -> Round:
    if state.round is None:
        raise InvalidInput("No cards have been dealt.")
    return state.round


def deal(book: Rulebook, state: State, chance: Chance) -> list[e.Event]:
    number, arranged = state.rounds_ended + 1, state.setup.deals
    deck = arranged[number - 1].deck if number <= len(arranged) else chance.deck(state, number)

    rule, dealer = book.ask(q.DEALER, book, state, chance)
    chosen = e.DealerChosen(rule, dealer.seat, dealer.cuts)
    dealing, showing = book.only(q.DEAL), book.only(q.TRUMP)
    cards = dealing.code(book, deck, dealer.seat)
    dealt = e.CardsDealt(dealing.id, number, dealer.seat, cards.hands, cards.pile)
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
    if barred := book.answer(q.BARRED, state):
        scorers = tuple(seat for seat in outcome.scorers if seat not in barred.value)
        outcome = outcome._replace(scorers=scorers)
    ended = _round_ended(state, outcome, chance)
    state = evolve(state, ended)
    if winners := book.answer(q.WINNERS, state):
        return [ended, e.GameEnded(winners.rule, winners.value)]
    return [ended, *deal(book, state, chance)]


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
    )
