"""Why a written move is refused, in words that help whoever wrote it."""

from dataclasses import replace
from typing import Any

from durak.engine.play import forbidding_rule
from durak.engine.referee import Referee, book_of
from durak.model.actions import ANY_MOVE, ATTACK, CLAIM_TIMEOUT, COME_BACK
from durak.model.cards import CardSet, contains, ordered_deck
from durak.model.options import CLAIM
from durak.model.state import Round, State
from durak.notation.faults import FaultyGame, illegal, inert, unreadable
from durak.notation.judging.dealing import is_from_a_pack, rule_named
from durak.notation.judging.layout import not_in_deck
from durak.notation.syntax.card_words import SUIT_NAMES
from durak.notation.syntax.move_words import WrittenMove
from durak.notation.syntax.verbs import TIMEOUT
from durak.rules import questions as q
from durak.rules.rule import Rule

_DESERTED = "Every person is away: play goes on only after a come_back."


class Refusals:
    """The faults of a move at one state. `unseen` are the placeholders among its cards."""

    def __init__(self, state: State, unseen: CardSet, move: WrittenMove) -> None:
        assert state.round is not None
        self._state, self._round, self._unseen, self._move = state, state.round, unseen, move
        self._book = book_of(state)
        self._turn = Referee(self._book).turn(state)

    def by(self, rule: Rule[Any]) -> FaultyGame:
        move, round, book, detail = self._move, self._round, self._book, "This is not allowed here."
        if is_from_a_pack(self._state, rule.id) and self._depends_on_unseen_cards():
            return cannot_judge(move, rule.id)
        if rule.id == "card-must-be-held":
            detail = self._why_not_held()
        elif why := self._why_not_where_server_keeps_time():
            detail = why
        elif rule in book.about(q.MOVE) and self._turn is not None:
            detail = f"The table waits for {self._name(self._turn)}."
            may_add = book.attackers(round.bout, round.out.seats)
            adds = move.verb == ATTACK and round.bout.attacks
            if adds and move.seat not in (*may_add, round.bout.defender):
                detail, rule = "This player may not add cards.", book.only(q.ATTACKERS)
            elif len(move.actions) > 1 and self._turn == move.seat:
                detail = "Write each card as a move of its own, or add order=open to the rules."
        elif round.bout.attacks:
            pairs = ("/".join(filter(None, pair)) for pair in round.bout.pairs())
            trumps = SUIT_NAMES[str(round.deal.trump_card)[-1]]
            detail = f"The table has {' '.join(pairs)}, and {trumps} are trumps."
        return self.illegal(detail, rule)

    def bout_is_unfinished(self, line: int) -> FaultyGame:
        detail = f"The bout on line {line} still waits for {self._name(self._turn or 0)}."
        if self._state.is_deserted:
            detail += f" {_DESERTED}"
        return self.illegal(detail, self._book.only(q.TURN))

    def bout_has_closed(self, closed: Round) -> FaultyGame:
        book = self._book
        rule = book.full_limit(closed) or book.only(q.TURN)
        if closed.bout.taken and not book.options.throw_in_after_take:
            rule = book.only(q.CLOSED_BY_TAKE)
        return self.illegal("The bout has closed.", rule)

    def round_has_ended(self) -> FaultyGame:
        move, result = self._move, self._state.last_result
        detail = "The round has ended: start the next with a header, such as Trump: AS."
        if move.verb == ATTACK and move.starts_line:
            return unreadable(move.line, detail, move.text)
        assert result is not None
        return self.illegal(detail, rule_named(self._book, result.rule))

    def is_not_late(self, turn: int) -> FaultyGame:
        detail = f"The table waits for {self._name(turn)}, so only that seat can time out."
        return self.illegal(detail, self._book.all_of(q.ENFORCE_DEADLINE)[0])

    def has_no_deadline(self, rule: Rule[Any]) -> FaultyGame:
        state, seat = self._state, self._move.seat
        name = self._name(seat)
        detail = f"{name} has no deadline" + ("." if seat in state.people else ", being a bot.")
        if state.has_stand_in(seat):
            standing = "has left" if seat in state.left else "is away already"
            detail = f"{name} {standing}, and the bot that plays for them has no deadline."
        return self.illegal(detail, rule)

    def illegal(self, detail: str, rule: Rule[Any]) -> FaultyGame:
        return illegal(self._move.line, detail, rule, self._move.text)

    def _why_not_where_server_keeps_time(self) -> str | None:
        state, move = self._state, self._move
        if state.setup.on_timeout == CLAIM or state.winners is not None:
            return None
        if move.verb == CLAIM_TIMEOUT:
            return f"Write {TIMEOUT} after the name of the player who was late."
        if move.verb == COME_BACK:
            standing = "has left for good" if move.seat in state.left else "is not away"
            return f"{self._name(move.seat)} {standing}."
        return _DESERTED if move.verb in ANY_MOVE and state.is_deserted else None

    def _depends_on_unseen_cards(self) -> bool:
        """Whether the move is allowed once the placeholders are none, or all, of those unseen."""
        hands, seat, (action, *further) = [*self._round.hands], self._move.seat, self._move.actions
        if action.type not in ANY_MOVE or not hands[seat] & self._unseen:
            return False
        for hand in (hands[seat] & ~self._unseen, hands[seat] | self._unseen):
            hands[seat] = hand
            round = replace(self._round, hands=tuple(hands))
            if further or not forbidding_rule(self._book, round, seat, action):
                return True
        return False

    def _why_not_held(self) -> str:
        move, round, deck = self._move, self._round, ordered_deck(self._book.options.deck_size)
        cards = (action.card for action in move.actions if action.card)
        card = next((each for each in cards if not contains(round.hands[move.seat], each)), None)
        position = self._state.setup.position
        if card is None:
            return "A card is named twice."
        if card not in deck:
            return not_in_deck(card, deck)
        if contains(self._unseen, card):
            return f"Every card that {self._name(move.seat)} holds is known, and {card} is not one."
        if position is not None and card in position.discard:
            return f"The position has {card} nowhere, so it is in the discard."
        if contains(round.discard, card) or card in round.bout.table:
            return f"{card} has been played already."
        if card in round.pile:
            face_up = card == round.deal.trump_card
            return f"{card} is still {'face up under' if face_up else 'in'} the pile."
        holder = next(seat for seat, hand in enumerate(round.hands) if contains(hand, card))
        return f"{self._name(holder)} holds {card}."

    def _name(self, seat: int) -> str:
        return inert(self._state.players[seat].name)


def cannot_judge(move: WrittenMove, rule_id: str) -> FaultyGame:
    detail = f"The pack's rule {rule_id} looks at cards that are unknown: give the hands and pile."
    return unreadable(move.line, detail, move.text)
