"""The moves of a round that can be judged: its last two players' own, with the pile empty."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from durak.model import events as e
from durak.model.actions import Action, move_in
from durak.model.evolve import evolve
from durak.model.options import SELF_RUNNING_SINCE_REVISION
from durak.model.state import Round, State
from durak.rules.book import Rulebook
from durak.search.choices import is_early, two_remain


class Played(NamedTuple):
    """In open play, a move and the `earlier` cards that its seat has just put down are one play."""

    version: int
    round: Round  # before the move
    seat: int
    move: Action
    earlier: tuple[Action, ...]
    version_before: int  # before the play's first card, and before any signature for it
    is_own_choice: bool


def endgame_moves(book: Rulebook, start: State, events: Sequence[e.Event]) -> list[Played]:
    return [
        played
        for played in _moves(book, start, events)
        if played.is_own_choice and not played.round.pile and two_remain(played.round)
    ]


def _moves(book: Rulebook, state: State, events: Sequence[e.Event]) -> Iterator[Played]:
    last: Played | None = None
    signature: e.ActionSigned | None = None  # if it was the event before
    for event in events:
        round, before = state.open_round, state.version - (signature is not None)
        state = evolve(state, event)
        if round is not None and isinstance(event, e.MoveEvent):
            was_overtaken = signature is not None and signature.seen_version < before
            is_own = not was_overtaken and not _was_made_for_player(book, state, event)
            played = Played(state.version, round, event.seat, move_in(event), (), before, is_own)
            if last is not None and _continues(book, last, played):
                played = played._replace(
                    earlier=(*last.earlier, last.move),
                    version_before=last.version_before,
                    is_own_choice=is_own and last.is_own_choice,
                )
            yield (last := played)
        signature = event if event.type == "action_signed" else None


def _continues(book: Rulebook, last: Played, played: Played) -> bool:
    follows_at_once = (last.seat, last.version) == (played.seat, played.version_before)
    return follows_at_once and is_early(book, played.round, played.seat)


def _was_made_for_player(book: Rulebook, state: State, move: e.MoveEvent) -> bool:
    """A stand-in's move, or the pass of a late seat, is no mistake of the player's."""
    if book.revision < SELF_RUNNING_SINCE_REVISION and not book.is_open:
        return False  # these games keep the analysis that was released
    return state.has_stand_in(move.seat) or move.rule is not None
