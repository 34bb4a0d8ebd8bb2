"""Putting one round's written moves to the referee, with the passes that they leave out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from durak.engine.play import forbidding_rule, voided_by
from durak.engine.referee import Referee, book_of, built_in_book, decide
from durak.engine.rounds import score_round
from durak.errors import InvalidInput, Refusal
from durak.model import events as e
from durak.model.actions import (
    ANY_MOVE,
    ATTACK,
    CLAIM_TIMEOUT,
    COME_BACK,
    END_ATTACK,
    HOUSE,
    Action,
)
from durak.model.cards import NO_CARD, Card, CardSet, contains, ordered_deck
from durak.model.chance import StatedChance
from durak.model.commands import Act, EnforceDeadline
from durak.model.evolve import replay
from durak.model.options import CLAIM
from durak.model.state import Round, State
from durak.notation.faults import FaultyGame, illegal, inert, unreadable
from durak.notation.judging.dealing import CLOCK_SECONDS, NextDeal, is_from_a_pack, rule_named
from durak.notation.judging.layout import not_in_deck
from durak.notation.judging.unknown_cards import UnknownCards
from durak.notation.syntax.move_words import WrittenMove
from durak.notation.syntax.verbs import TIMEOUT
from durak.notation.words import Pause
from durak.rules import questions as q
from durak.rules.house_move import HouseMove
from durak.rules.rule import Rule

_NO_LUCK = StatedChance({}, {})  # what it deals for the next round is thrown away
_PASS = Action(END_ATTACK)
_DESERTED = "Every person is away: play goes on only after a come_back."


class Table:
    """With `unknown`, the hands hold placeholders, which become the cards that are played."""

    def __init__(self, state: State, pause: Pause, unknown: UnknownCards | None = None) -> None:
        self.state, self._pause, self._unknown = state, pause, unknown
        self._book = book_of(state)
        self.events: list[e.Event] = []
        self.next_deal: NextDeal | None = None
        self.moves_made = 0
        self._line = 0
        self._closed: Round | None = None  # the bout of this line as it closed, if it has

    def play(self, move: WrittenMove) -> None:
        is_in_bout = move.verb in ANY_MOVE
        if move.line != self._line:
            if not self._close_bout() and is_in_bout:
                raise self._bout_is_unfinished(move)
            self._line, self._closed = move.line, None
        if self.state.open_round is None and self.state.winners is None:
            assert self.state.last_result is not None
            detail = "The round has ended: start the next with a header, such as Trump: AS."
            raise self._illegal(move, detail, rule_named(self._book, self.state.last_result.rule))
        if self._closed is not None and is_in_bout and self.state.winners is None:
            detail = "This line's bout has closed: start the next on a new line."
            raise self._illegal(move, detail, self._closing_rule(self._closed))
        if move.verb == TIMEOUT:
            self._enforce_deadline(move)
        else:
            self._reveal(move)
            self._make(move)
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

    def _reveal(self, move: WrittenMove) -> None:
        for action in move.actions:
            if self._unknown is not None and action.card is not None:
                shown = self._unknown.brought_to_hand(
                    self._round, move.seat, action.card, self.moves_made
                )
                self.state = self.state._replace(round=shown)

    def _make(self, move: WrittenMove) -> None:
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
            raise self._refused(move, rule_named(self._book, refusal.rule)) from None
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
        turn, book = self._turn(), self._book
        if turn is None:
            over = rule_named(built_in_book(self.state), "game-must-not-be-over")
            raise self._illegal(move, "The game is over.", over)
        if turn != move.seat:
            detail = f"The table waits for {self._name(turn)}, so only that seat can time out."
            raise self._illegal(move, detail, book.all_of(q.ENFORCE_DEADLINE)[0])
        allowed = Referee(book).seconds_allowed(self.state) or 0
        try:
            self._act(EnforceDeadline(waited_ms=1000 * allowed + 1))
        except Refusal as refusal:
            detail = self._why_no_deadline(move.seat)
            raise self._illegal(move, detail, rule_named(book, refusal.rule)) from None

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

    def _closing_rule(self, round: Round) -> Rule[Any]:
        if round.bout.taken and not self._book.options.throw_in_after_take:
            return self._book.only(q.CLOSED_BY_TAKE)
        return self._book.full_limit(round) or self._book.only(q.TURN)

    def _bout_is_unfinished(self, move: WrittenMove) -> FaultyGame:
        detail = (
            f"The bout on line {self._line} still waits for {self._name(self._turn() or 0)}: "
            "finish it there, since a line is a whole bout."
        )
        if self.state.is_deserted:
            detail += f" {_DESERTED}"
        return self._illegal(move, detail, self._book.only(q.TURN))

    def _refused(self, move: WrittenMove, rule: Rule[Any]) -> FaultyGame:
        round, book, detail = self._round, self._book, "This is not allowed here."
        if is_from_a_pack(self.state, rule.id) and self._depends_on_unseen_cards(move):
            return cannot_judge(move, rule.id)
        if rule.id == "card-must-be-held":
            detail = self._why_not_held(move)
        elif why := self._why_not_where_server_keeps_time(move):
            detail = why
        elif rule in book.about(q.MOVE) and (turn := self._turn()) is not None:
            detail = f"The table waits for {self._name(turn)}."
            may_add = book.attackers(round.bout, round.out.seats)
            adds = move.verb == ATTACK and round.bout.attacks
            if adds and move.seat not in (*may_add, round.bout.defender):
                detail, rule = "This player may not add cards.", book.only(q.ATTACKERS)
            elif len(move.actions) > 1 and turn == move.seat:
                detail = "Write each card as a move of its own, or add order=open to the rules."
        elif round.bout.attacks:
            pairs = ("/".join(filter(None, pair)) for pair in round.bout.pairs())
            detail = f"The table has {' '.join(pairs)}, and the trump is {round.deal.trump_card}."
        return self._illegal(move, detail, rule)

    def _why_not_where_server_keeps_time(self, move: WrittenMove) -> str | None:
        state = self.state
        if state.setup.on_timeout == CLAIM or state.winners is not None:
            return None
        if move.verb == CLAIM_TIMEOUT:
            return f"Write {TIMEOUT} after the name of the player who was late."
        if move.verb == COME_BACK:
            standing = "has left for good" if move.seat in state.left else "is not away"
            return f"{self._name(move.seat)} {standing}."
        return _DESERTED if move.verb in ANY_MOVE and state.is_deserted else None

    def _why_no_deadline(self, seat: int) -> str:
        state, name = self.state, self._name(seat)
        if state.has_stand_in(seat):
            standing = "has left" if seat in state.left else "is away already"
            return f"{name} {standing}, and the bot that plays for them has no deadline."
        return f"{name} has no deadline" + ("." if seat in state.people else ", being a bot.")

    def _depends_on_unseen_cards(self, move: WrittenMove) -> bool:
        """Whether the move is allowed once the placeholders are none, or all, of those unseen."""
        hands, seat, action = list(self._round.hands), move.seat, move.actions[0]
        if action.type not in ANY_MOVE or not hands[seat] & self._unseen:
            return False
        for hand in (hands[seat] & ~self._unseen, hands[seat] | self._unseen):
            hands[seat] = hand
            round = replace(self._round, hands=tuple(hands))
            if len(move.actions) > 1 or not forbidding_rule(self._book, round, seat, action):
                return True
        return False

    @property
    def _unseen(self) -> CardSet:
        return NO_CARD if self._unknown is None else self._unknown.hidden.unseen

    def _why_not_held(self, move: WrittenMove) -> str:
        cards: Sequence[Card] = [action.card for action in move.actions if action.card]
        round, deck = self._round, ordered_deck(self._book.options.deck_size)
        card = next((each for each in cards if not contains(round.hands[move.seat], each)), None)
        if card is None:
            return "A card is named twice."
        if card not in deck:
            return not_in_deck(card, deck)
        if contains(self._unseen, card):
            return f"Every card that {self._name(move.seat)} holds is known, and {card} is not one."
        if contains(round.discard, card) or card in round.bout.table:
            return f"{card} has been played already."
        if card in round.pile:
            face_up = card == round.deal.trump_card
            return f"{card} is still {'face up under' if face_up else 'in'} the pile."
        holder = next(seat for seat, hand in enumerate(round.hands) if contains(hand, card))
        return f"{self._name(holder)} holds {card}."

    def _illegal(self, move: WrittenMove, detail: str, rule: Rule[Any]) -> FaultyGame:
        return illegal(move.line, detail, rule, move.text)

    def _name(self, seat: int) -> str:
        return inert(self.state.players[seat].name)


def cannot_judge(move: WrittenMove, rule_id: str) -> FaultyGame:
    detail = f"The pack's rule {rule_id} looks at cards that are unknown: give the hands and pile."
    return unreadable(move.line, detail, move.text)
