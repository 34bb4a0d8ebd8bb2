"""A bot lets people look before it makes a move that would take a chance from them."""

from durak.engine.referee import book_of
from durak.model.state import Round, State

_SHARE_OF_THE_CLOCK = 1 / 3  # at most, so that nobody can claim a timeout for the pause


def pause_seconds(state: State, usual: float) -> float:
    """How long the bot with the turn waits. It depends on no hidden card, so it shows none."""
    round = state.open_round
    if round is None:
        return 0
    people = [seat for seat in state.people if seat not in state.away and round.hands[seat]]
    if not people or not (_may_throw_in(state, round, people) or _may_object(state, round)):
        return 0
    clock = state.setup.seconds_per_move
    return usual if clock is None else min(usual, clock * _SHARE_OF_THE_CLOCK)


def _may_throw_in(state: State, round: Round, people: list[int]) -> bool:
    bout = round.bout
    if state.setup.rules.order != "open":
        return False
    if not bout.moves or bout.awaits_answer or bout.moves[-1].type == "attack_ended":
        return False  # the bot leads or defends, or all have had time to see the table
    book = book_of(state)
    waiting = set(book.attackers(bout, round.out.seats)) - set(book.passed(bout))
    return not waiting.isdisjoint(people)


def _may_object(state: State, round: Round) -> bool:
    """Before a round's first lead, a house move such as asking for a new deal may be open."""
    if not state.setup.packs or round.tally.bouts or round.bout.attacks:
        return False
    return any(move.out_of_turn for move in book_of(state).house_moves.values())
