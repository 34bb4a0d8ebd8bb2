"""Putting one round's written moves to the referee, with the passes that they leave out."""

from collections.abc import Container, Sequence
from copy import copy
from typing import Self

from durak.engine.play import voided_by
from durak.engine.referee import Referee, book_of, built_in_book, decide
from durak.engine.rounds import score_round
from durak.errors import InvalidInput, Refusal
from durak.model import events as e
from durak.model.actions import ANY_MOVE, ATTACK, CLAIM_TIMEOUT, DEFEND, END_ATTACK, HOUSE, Action
from durak.model.cards import NO_CARD, CardSet
from durak.model.chance import StatedChance
from durak.model.commands import Act, EnforceDeadline
from durak.model.evolve import replay
from durak.model.state import Round, State
from durak.notation.faults import FaultyGame, unreadable
from durak.notation.judging.dealing import CLOCK_SECONDS, NextDeal, rule_named
from durak.notation.judging.defenses import aimed
from durak.notation.judging.refusals import Refusals, cannot_judge
from durak.notation.judging.unknown_cards import UnknownCards
from durak.notation.syntax.move_words import WrittenMove
from durak.notation.syntax.verbs import DONE, TIMEOUT
from durak.notation.words import Pause
from durak.rules.house_move import HouseMove

_NO_LUCK = StatedChance({}, {})  # what it deals for the next round is thrown away
_PASS = Action(END_ATTACK)


class Table:
    """With `unknown`, the hands hold placeholders, which become the cards that are played."""

    def __init__(self, state: State, pause: Pause, unknown: UnknownCards | None = None) -> None:
        self.state, self._pause, self._unknown = state, pause, unknown
        self._book = book_of(state)
        self.events: list[e.Event] = []
        self.next_deal: NextDeal | None = None
        self.moves_made = 0
        self._line = 0  # of the last move
        self._closed: Round | None = None  # the bout of that move as it closed, if it has

    def fork(self) -> Self:
        """A table at the same point, for trying a move. It has none of the events so far."""
        twin = copy(self)
        twin.events, twin._unknown = [], copy(self._unknown)
        return twin

    def is_at(self, other: Self) -> bool:
        return (self.state.round, self.defender) == (other.state.round, other.defender)

    @property
    def defender(self) -> int | None:
        """Of the bout that the text is in, even if the rules have closed it already."""
        bout = (self._closed or self._round).bout
        return bout.defender if bout.attacks else None

    def play_all(self, moves: Sequence[WrittenMove], breaks: Container[int]) -> FaultyGame | None:
        """`breaks` are the indexes of the moves before which a bout ends."""
        try:
            for index, move in enumerate(moves):
                self.play(move, index in breaks)
        except FaultyGame as fault:
            return fault
        return None

    def play(self, move: WrittenMove, after_break: bool) -> None:
        if after_break or move.verb == DONE:
            if not self._close_bout() and move.verb in (*ANY_MOVE, DONE):
                raise self._refusals(move).bout_is_unfinished(self._line or move.line)
            self._closed = None
        if move.verb == TIMEOUT:
            self._require_open(move)
            self._enforce_deadline(move)
        elif move.verb != DONE and not self._is_needless_pass(move):
            self._make(move)
        self._line = move.line
        self.moves_made += 1

    def void_the_deal(self, rule_id: str) -> None:
        ending, self.state = score_round(self._book, self.state, voided_by(rule_id), _NO_LUCK)
        self.events += ending
        if self.state.winners is None:
            self.next_deal = NextDeal(self.state)

    def finish(self) -> None:
        """After the last move a player may still add a card, unless passing ends the round."""
        state, count = self.state, len(self.events)
        self._close_bout()
        if self.state.open_round is not None:
            self.state = state
            del self.events[count:]

    @property
    def _round(self) -> Round:
        assert self.state.round is not None
        return self.state.round

    @property
    def _unseen(self) -> CardSet:
        return NO_CARD if self._unknown is None else self._unknown.hidden.unseen

    def _refusals(self, move: WrittenMove) -> Refusals:
        return Refusals(self.state, self._unseen, move)

    def _is_needless_pass(self, move: WrittenMove) -> bool:
        """People pass even where the rules have closed the bout for them."""
        return move.verb == END_ATTACK and self._closed is not None and move.seat != self.defender

    def _require_open(self, move: WrittenMove) -> None:
        if self.state.winners is not None:
            return  # the referee says so
        if self.state.open_round is None:
            raise self._refusals(move).round_has_ended()
        if self._closed is not None and move.verb in ANY_MOVE:
            raise self._refusals(move).bout_has_closed(self._closed)

    def _make(self, move: WrittenMove) -> None:
        self._require_open(move)
        self._reveal(move)
        if move.verb != DEFEND:
            self._put_to_referee(move)
            return
        for defense in aimed(self._book, self._round, move):
            self._require_open(move)
            self._put_to_referee(move._replace(actions=[defense]))

    def _reveal(self, move: WrittenMove) -> None:
        for action in move.actions:
            if self._unknown is not None and action.card is not None:
                shown = self._unknown.brought_to_hand(
                    self._round, move.seat, action.card, self.moves_made
                )
                self.state = self.state._replace(round=shown)

    def _put_to_referee(self, move: WrittenMove) -> None:
        first, *further = move.actions
        adds = first.type in (ATTACK, END_ATTACK) and not self._book.is_open
        if adds or (first.type == HOUSE and not self._house_move(move).out_of_turn):
            self._pass_until_turn_of(move.seat)
        waited_ms = 2000 * CLOCK_SECONDS if first.type == CLAIM_TIMEOUT else 0
        by_stand_in = self.state.has_stand_in(move.seat)
        unseen, count = self._unseen, len(self.events)
        try:
            self._act(Act(move.seat, first, waited_ms, tuple(further), by_stand_in))
        except Refusal as refusal:
            raise self._refusals(move).by(rule_named(self._book, refusal.rule)) from None
        if self._unseen != unseen:  # a house move has turned a placeholder face up
            raise cannot_judge(move, str(getattr(self.events[count + 1], "rule", None)))

    def _house_move(self, move: WrittenMove) -> HouseMove:
        try:
            return self._book.house_move(move.actions[0])
        except InvalidInput as error:
            raise unreadable(move.line, str(error), move.text) from None

    def _enforce_deadline(self, move: WrittenMove) -> None:
        """The server's command names no seat, so the text's is held to the one with the turn."""
        self._pass_until_turn_of(move.seat)
        turn, book, refusals = self._turn(), self._book, self._refusals(move)
        if turn is None:
            over = rule_named(built_in_book(self.state), "game-must-not-be-over")
            raise refusals.illegal("The game is over.", over)
        if turn != move.seat:
            raise refusals.is_not_late(turn)
        allowed = Referee(book).seconds_allowed(self.state) or 0
        try:
            self._act(EnforceDeadline(waited_ms=1000 * allowed + 1))
        except Refusal as refusal:
            raise refusals.has_no_deadline(rule_named(book, refusal.rule)) from None

    def _pass_until_turn_of(self, seat: int) -> None:
        """Only for a seat that will be asked, so these passes cannot close the bout."""
        round = self.state.open_round
        if round is None or not round.hands[seat] or seat in self._book.passed(round.bout):
            return
        if seat in self._book.attackers(round.bout, round.out.seats):
            for _ in round.hands:
                if self._turn() == seat or not self._pass():
                    return

    def _close_bout(self) -> bool:
        """Whether passes alone leave the table clear."""
        for _ in self._round.hands:
            if self.state.open_round is None or not self._round.bout.attacks:
                return True
            if not self._pass():
                break
        return False

    def _pass(self) -> bool:
        turn = self._turn()
        if turn is None:
            return False
        try:
            self._act(Act(turn, _PASS, by_stand_in=self.state.has_stand_in(turn)))
        except Refusal:
            return False
        return True

    def _turn(self) -> int | None:
        return Referee(self._book).turn(self.state)

    def _act(self, command: Act | EnforceDeadline) -> None:
        self._pause()
        for event in decide(self.state, command, _NO_LUCK):
            if event.type == "dealer_chosen":
                self.next_deal = NextDeal(self.state)
                break
            if event.type == "bout_ended":
                self._closed = self._round
            if self._unknown is not None:
                self._unknown.hidden.follow(event, seat=None)
            self.state = replay([event], self.state)
            self.events.append(event)
