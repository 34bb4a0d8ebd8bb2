"""In open play, a bot lets people see a card before it competes with them to throw in."""

from durak.engine.referee import book_of
from durak.model.state import State

_SHARE_OF_THE_CLOCK = 1 / 3  # at most, so that nobody can claim a timeout for the pause


def pause_seconds(state: State, usual: float) -> float:
    """How long the bot with the turn waits. It depends on no hidden card, so it shows none."""
    round = state.open_round
    if round is None or state.setup.rules.order != "open":
        return 0
    bout, book = round.bout, book_of(state)
    if not bout.moves or bout.awaits_answer or bout.moves[-1].type == "attack_ended":
        return 0  # the bot leads or defends, or all have had time to see the table
    people = (seat for seat in state.people if seat not in state.away)
    waiting = set(book.attackers(bout, round.out.seats)) - set(book.passed(bout))
    if not any(seat in waiting and round.hands[seat] for seat in people):
        return 0
    clock = state.setup.seconds_per_move
    return usual if clock is None else min(usual, clock * _SHARE_OF_THE_CLOCK)
