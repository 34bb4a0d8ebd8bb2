"""One game's rows, made from its events in one pass."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TypeAlias

from durak.model import events as e
from durak.model.actions import parse_actions
from durak.model.cards import cards_in, contains, size_of
from durak.model.evolve import evolve
from durak.model.options import SELF_RUNNING_SINCE_REVISION
from durak.model.state import Round, State
from durak.rules.chapters.turns import AWAY_MOVE_RULE
from durak_api.audit.format.chain import Entry
from durak_api.audit.tables.columns import GameRow, HandRow, MoveRow, PlayerRow, RoundRow, Row

_InMoves: TypeAlias = e.ActionEvent | e.DeadlinePassed | e.WentAway


def rows_of(entries: Iterable[Entry]) -> Iterator[Row]:
    """Hands are written only at `round_ended`, which is when a record reveals them."""
    state: State | None = None
    first: Entry | None = None
    previous: Entry | None = None
    round_row: RoundRow | None = None
    opening: Round | None = None  # the cards as they lay before the first move
    signed_through = 0  # the version of the last event that a signature covers
    for entry in entries:
        state, event = evolve(state, entry.event), entry.event
        first = first or entry
        if isinstance(event, _InMoves):
            yield _move_row(state, entry, event, is_signed=entry.version <= signed_through)
        elif isinstance(event, e.ActionSigned):
            signed_through = entry.version + len(parse_actions(event.action))
        elif isinstance(event, e.CardsDealt | e.PositionSet):
            round_row, opening = _opened(state, entry, event), state.round
        elif round_row is not None and opening is not None and previous is not None:
            if isinstance(event, e.TrumpRevealed):
                round_row, opening = round_row._replace(trump_card=event.card), state.round
            elif isinstance(event, e.FirstAttackerChosen):
                round_row = round_row._replace(leader=event.seat, leader_rule=event.rule)
            elif isinstance(event, e.RoundEnded):
                yield _closed(round_row, entry, event, cause=previous.event)
                yield from _hand_rows(state, opening, event)
                round_row = None
        previous = entry
    assert state is not None and first is not None and previous is not None
    if round_row is not None:
        yield round_row
    yield from _player_rows(state)
    yield _game_row(state, first, previous)


def _time_of(entry: Entry) -> datetime:
    return datetime.fromisoformat(entry.at)


def _game_row(state: State, first: Entry, last: Entry) -> GameRow:
    setup = state.setup
    return GameRow(
        game=setup.id,
        created_at=_time_of(first),
        last_event_at=_time_of(last),
        status=state.status,
        visibility=setup.visibility,
        preset=setup.rules.preset,
        players=setup.rules.players,
        teams=setup.rules.teams,
        deck_size=setup.rules.deck_size,
        packs=", ".join(f"{name} {version}" for name, version in setup.packs) or None,
        rules=_options_text(setup),
        seconds_per_move=setup.seconds_per_move,
        rounds_ended=state.rounds_ended,
        version=last.version,
        hash=last.hash,
        hosted=setup.hosted,
        signatures=setup.signatures,
        cancelled=state.status == "finished" and state.round is None,
    )


def _options_text(setup: e.GameCreated) -> str:
    options = setup.rules._asdict()
    if setup.rules_revision < SELF_RUNNING_SINCE_REVISION:  # as earlier releases exported it
        del options["on_timeout"], options["early_start"]
    return json.dumps(options)


def _player_rows(state: State) -> Iterator[PlayerRow]:
    for player in sorted(state.players, key=lambda player: player.seat):
        yield PlayerRow(
            game=state.setup.id,
            seat=player.seat,
            name=player.name,
            bot=player.bot,
            score=0 if state.round is None else state.scores[player.seat],
            won=None
            if state.winners is None or state.round is None
            else player.seat in state.winners,
            has_left=player.seat in state.left,
            public_key=player.public_key,
        )


def _opened(state: State, entry: Entry, event: e.CardsDealt | e.PositionSet) -> RoundRow:
    game, at = state.setup.id, _time_of(entry)
    if isinstance(event, e.PositionSet):
        return RoundRow(game, 1, at, "position", trump_card=event.trump, leader=event.attacker)
    cards_from = "arranged" if event.round <= len(state.setup.deals) else "shuffle"
    return RoundRow(game, event.round, at, cards_from, dealer=event.dealer)


def _closed(row: RoundRow, entry: Entry, end: e.RoundEnded, cause: e.Event) -> RoundRow:
    return row._replace(
        ended_at=_time_of(entry),
        end_rule=end.rule,
        played_out=not (
            end.voided or isinstance(cause, e.Resigned | e.TimedOut | e.DeadlinePassed)
        ),
        durak=end.durak,
    )


def _hand_rows(state: State, opening: Round, end: e.RoundEnded) -> Iterator[HandRow]:
    trump_card = opening.deal.trump_card
    for seat, hand in enumerate(opening.hands):
        yield HandRow(
            game=state.setup.id,
            round=end.round,
            seat=seat,
            cards=" ".join(cards_in(hand)) or None,
            trumps=size_of(hand & opening.deal.trumps),
            has_trump_card=trump_card is not None and contains(hand, trump_card),
            lost=seat in end.losers,
            scored=seat in end.scorers,
        )


def _move_row(state: State, entry: Entry, event: _InMoves, is_signed: bool) -> MoveRow:
    round, against = state.round, None
    if round is not None and isinstance(event, e.Defended):  # only open play records the attack
        against = next(attack for attack, defense in round.bout.pairs() if defense == event.card)
    return MoveRow(
        game=state.setup.id,
        version=entry.version,
        played_at=_time_of(entry),
        round=None if round is None else round.deal.number,
        bout=None if round is None else round.bout_number,
        seat=event.seat,
        event=event.type,
        card=getattr(event, "card", None),
        against=against,
        claimed_by=getattr(event, "claimed_by", None),
        signed=is_signed,
        for_away=isinstance(event, e.AnyMoveEvent) and event.rule == AWAY_MOVE_RULE,
        house_move=getattr(event, "move", None),
    )
