"""Checking the deal and the cards of an ended round whose moves cannot be put through the rules."""

from durak.engine.invariants import objection_to_movements
from durak.engine.referee import built_in_book
from durak.engine.rounds import dealt_round, next_deck
from durak.model import events as e
from durak.model.chance import Chance
from durak.model.state import State
from durak.rules import questions as q
from durak_api.audit.report import CheckFailed


def check_cards(event: e.Event, state: State, chance: Chance) -> None:
    """Raises `CheckFailed`. It needs no rule pack, since the events have a pack's effects."""
    version = state.version + 1
    if not _follows_from_the_seed(event, state, chance):
        raise CheckFailed(version, "shuffle", "This is not what the round's seed gives.")
    if objection := objection_to_movements(state, event):
        check = "shuffle" if event.type == "cards_drawn" else "rules"
        raise CheckFailed(version, check, f"The event is impossible: {objection}.")


def _follows_from_the_seed(event: e.Event, state: State, chance: Chance) -> bool:
    """What a pack's own rule deals is taken on trust."""
    book = built_in_book(state)
    if event.type == "dealer_chosen" and state.round is None:
        rule, choice = book.ask(q.DEALER, book, state, chance)
        return event.rule != rule or (event.seat, event.cuts) == choice
    if event.type == "cards_dealt" and event.rule == book.only(q.DEAL).id:
        dealt = book.only(q.DEAL).code(book, next_deck(state, chance), event.dealer)
        return (event.round, event.hands, event.pile) == (state.rounds_ended + 1, *dealt)
    if event.type == "trump_revealed" and event.rule == book.only(q.TRUMP).id:
        trump = book.only(q.TRUMP).code(next_deck(state, chance), dealt_round(state))
        return (event.card, event.held_by) == trump
    return True
