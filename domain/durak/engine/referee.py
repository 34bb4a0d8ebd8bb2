"""Commands in, events or a refusal out. The rules give each answer."""

from typing import Any, assert_never

from durak.engine import seating
from durak.engine.invariants import checked
from durak.engine.play import Outcome, advance, forbidding_rule, legal_house_moves, legal_moves
from durak.engine.rounds import dealt_round, end_game_early, end_round
from durak.errors import InvalidInput, Refusal
from durak.model import events as e
from durak.model.actions import (
    ANY_MOVE,
    ATTACK,
    CLAIM_TIMEOUT,
    COME_BACK,
    END_ATTACK,
    HOUSE,
    RESIGN,
    Action,
    actions_text,
)
from durak.model.chance import Chance
from durak.model.commands import (
    Act,
    Cancel,
    Command,
    CreateGame,
    EnforceDeadline,
    FreeSeat,
    Join,
    Start,
    TableCommand,
)
from durak.model.evolve import evolve
from durak.model.options import CLAIM, ON_TIMEOUT
from durak.model.state import State
from durak.rules import questions as q
from durak.rules import rulebook
from durak.rules.book import Rulebook
from durak.rules.chapters.leaving import TIMEOUT_RULE
from durak.rules.chapters.turns import AWAY_MOVE_RULE
from durak.rules.house_move import HouseMove
from durak.rules.questions import Gate, Signing, Standing
from durak.rules.rule import Rule


def book_of(state: State) -> Rulebook:
    """Raises `MissingPack` for a game under a rule pack that is not loaded."""
    return rulebook(state.setup.rules, state.setup.rules_revision, state.setup.packs)


def built_in_book(state: State) -> Rulebook:
    """The rules of a game without those of its packs, for what can do without them."""
    return rulebook(state.setup.rules, state.setup.rules_revision)


def decide(state: State | None, command: Command, chance: Chance) -> list[e.Event]:
    """The command's own event and all its consequences. Raises `Refusal` if a rule forbids it."""
    if isinstance(command, CreateGame):
        if state is not None:
            raise InvalidInput("This game has been created already.")
        if command.rules.packs != tuple(pack.name for pack in command.packs):
            raise InvalidInput("Each rule pack of a game, and no other, must have a version.")
        if command.on_timeout not in ON_TIMEOUT:
            choices = ", ".join(ON_TIMEOUT)
            raise InvalidInput(f"on_timeout cannot be {command.on_timeout!a:.40}: use {choices}.")
        book = rulebook(command.options, command.rules_revision, command.packs)
        return seating.create(book, command._replace(rules=command.options))
    if state is None:
        raise InvalidInput("A game must be created first.")
    referee = Referee(book_of(state))
    if state.setup.packs:
        return checked(state, lambda: referee.decide(state, command, chance))
    return referee.decide(state, command, chance)


class Referee:
    """Applies one rulebook. It holds no state of any game."""

    def __init__(self, book: Rulebook) -> None:
        self.book = book

    def decide(self, state: State, command: TableCommand, chance: Chance) -> list[e.Event]:
        match command:
            case Act() if state.setup.signatures or command.signed:
                return [*self._signature(state, command), *self.act(state, command, chance)]
            case Act():
                return self.act(state, command, chance)
            case Join():
                return seating.join(self.book, state, command, chance)
            case FreeSeat():
                return seating.free_seat(self.book, state, command)
            case Cancel():
                return seating.cancel(self.book, state)
            case Start():
                return seating.start(self.book, state, chance)
            case EnforceDeadline():
                return self._enforce_deadline(state, command.waited_ms, chance)
            case _:
                assert_never(command)

    def turn(self, state: State) -> int | None:
        round = state.open_round
        if round is None or not round.bout.has_players:
            return None
        return self.book.turn(round)

    def seconds_allowed(self, state: State) -> int | None:
        """How long the table waits for its next event, or `None` if no clock is running."""
        clock, turn = state.setup.seconds_per_move, self.turn(state)
        if clock is None or turn is None:
            return None
        if state.setup.on_timeout == CLAIM:
            return clock
        deadline = self.book.answer(q.DEADLINE, state, turn)
        return None if deadline is None else clock * deadline.value.clocks

    def legal_actions(
        self, state: State, seat: int, waited_ms: int = 0, by_stand_in: bool = False
    ) -> list[Action]:
        """All that `act` would accept from this seat, apart from resigning."""
        standing = self._standing(state, seat, waited_ms, by_stand_in)
        actions: list[Action] = []
        if state.round is not None and self.book.closed_gate(q.MOVE, standing) is None:
            actions += legal_moves(self.book, state.round, seat)
        for move in self.book.house_moves.values():
            if self._gate_closed_to(move, standing) is None:
                actions += legal_house_moves(self.book, dealt_round(state), seat, move)
        if self.book.closed_gate(q.CLAIM_TIMEOUT, standing) is None:
            actions.append(Action(CLAIM_TIMEOUT))
        can_be_away = state.setup.on_timeout != CLAIM and not by_stand_in
        if can_be_away and self.book.closed_gate(q.COME_BACK, standing) is None:
            actions.append(Action(COME_BACK))
        return actions

    def act(self, state: State, command: Act, chance: Chance) -> list[e.Event]:
        seat, action = command.seat, command.action
        if type(seat) is not int or state.player_in(seat) is None:
            raise InvalidInput(f"Nobody sits in seat {seat!a:.40}.")
        if action.type == RESIGN:  # it asks nothing about the cards, so no faulty pack can bar it
            self._require(
                q.RESIGN, Standing(state.status, seat, has_left=seat in state.left), action
            )
            return self._leave(state, e.Resigned(seat), chance)
        if action.type == CLAIM_TIMEOUT:
            standing = self._standing(state, seat, command.waited_ms, by_stand_in=False)
            self._require(q.CLAIM_TIMEOUT, standing, action)
            assert standing.turn is not None
            return self._hold_to_deadline(
                state, e.TimedOut(TIMEOUT_RULE, standing.turn, seat), chance
            )
        if action.type == COME_BACK:
            if state.setup.on_timeout == CLAIM:
                raise InvalidInput("Nobody is ever away at this table: its on_timeout is claim.")
            self._require(q.COME_BACK, self._standing(state, seat, 0, by_stand_in=False), action)
            return [e.CameBack(seat)]

        # Each card is judged in the bout of the first, so none can lead the bout after it.
        events = self._legal_move(state, command, action, chance)
        earlier: list[e.Event] = []
        for card in command.further:
            own, *consequences = events
            earlier.append(own)
            state = evolve(state, own)
            if consequences:
                raise self._too_many_cards(state, seat, card, consequences[0])
            events = self._legal_move(state, command, card, chance)
        return earlier + events

    def _signature(self, state: State, command: Act) -> list[e.Event]:
        """The event that records it, if the action has one."""
        if not state.setup.signatures:
            raise InvalidInput("This table takes no signatures.")
        seat, signed, player = command.seat, command.signed, state.player_in(command.seat)
        is_move = command.action.type in ANY_MOVE
        # An away player may still resign or come back, and the bot cannot do that for them.
        may_stand_in = seat in state.left or (is_move and seat in state.away)
        is_stand_in = command.by_stand_in and may_stand_in and signed is None
        signing = Signing(
            seat,
            is_move=is_move,
            has_key=player is not None and player.public_key is not None and not is_stand_in,
            is_signed=signed is not None,
            is_genuine=signed is not None and signed.is_genuine,
            unseen=() if signed is None else signed.unseen,
            adds_to_transfer=bool(command.further) and command.action.type != ATTACK,
        )
        for rule in self.book.about(q.SIGNATURE):
            if not rule.code(signing):
                raise _refusal(rule, seat, command.action)
        if signed is None:
            return []
        words = actions_text([command.action, *command.further])
        return [e.ActionSigned(seat, words, signed.seen_version, signed.signature)]

    def _legal_move(self, state: State, by: Act, move: Action, chance: Chance) -> list[e.Event]:
        standing = self._standing(state, by.seat, by.waited_ms, by.by_stand_in)
        if move.type != HOUSE:
            self._require(q.MOVE, standing, move)
        elif gate := self._gate_closed_to(self.book.house_move(move), standing):
            raise _refusal(gate, by.seat, move)
        if rule := forbidding_rule(self.book, dealt_round(state), by.seat, move):
            raise _refusal(rule, by.seat, move)
        events = self._move(state, by.seat, move, chance)
        if by.seat in state.away:
            assert isinstance(events[0], e.AnyMoveEvent)
            events[0] = events[0]._replace(rule=AWAY_MOVE_RULE)
        return events

    def _gate_closed_to(self, move: HouseMove, standing: Standing) -> Rule[Any] | None:
        """A house move is held to all that any move is, but has its own rule about the turn."""
        gate = self.book.closed_gate(q.MOVE, standing._replace(turn=standing.seat))
        if gate is None and not move.out_of_turn:
            return self.book.closed_gate(q.HOUSE_MOVE_IN_TURN, standing)
        return gate

    def _move(self, state: State, seat: int, move: Action, chance: Chance) -> list[e.Event]:
        events: list[e.Event] = []
        round, result = advance(self.book, dealt_round(state), seat, move, events)
        if isinstance(result, Outcome):
            events += end_round(self.book, state.with_round(round, len(events)), result, chance)
        return events

    def _too_many_cards(self, state: State, seat: int, action: Action, ending: e.Event) -> Refusal:
        """The card before has emptied the hand or filled the table, or else `ending` says why."""
        round = dealt_round(state)
        rule = forbidding_rule(self.book, round, seat, action) or self.book.full_limit(round)
        cited = rule or next(r for r in self.book.rules if r.id == getattr(ending, "rule", None))
        return _refusal(cited, seat, action)

    def _enforce_deadline(self, state: State, waited_ms: int, chance: Chance) -> list[e.Event]:
        if state.setup.on_timeout == CLAIM:
            raise InvalidInput("The server does not keep the time here: its on_timeout is claim.")
        allowed, late = self.seconds_allowed(state), self.turn(state)
        standing = Standing(
            state.status, overdue=allowed is not None and waited_ms > allowed * 1000
        )
        if gate := self.book.closed_gate(q.ENFORCE_DEADLINE, standing):
            raise Refusal(gate.id, gate.sentence, "No deadline has passed.")
        assert late is not None
        passed = e.DeadlinePassed(late)
        rule, deadline = self.book.ask(q.DEADLINE, state, late)
        match deadline.outcome:
            case "as claimed":
                loss = e.TimedOut(rule, late, claimed_by=None)
                return [passed, *self._hold_to_deadline(state, loss, chance)]
            case "away":
                return [passed, e.WentAway(rule, late)]
            case "abandoned":
                return [passed, *end_game_early(state, e.GameEnded(rule, winners=()), chance)]
            case _:
                assert_never(deadline.outcome)

    def _hold_to_deadline(self, state: State, loss: e.TimedOut, chance: Chance) -> list[e.Event]:
        """The late seat loses on time, unless a rule only passes for it."""
        passing = self.book.answer(q.PASSES_WHEN_LATE, dealt_round(state), loss.seat)
        if passing is None or not passing.value:
            return self._leave(state, loss, chance)
        _, *consequences = self._move(state, loss.seat, Action(END_ATTACK), chance)
        return [e.AttackEnded(loss.seat, loss.claimed_by, passing.rule), *consequences]

    def _standing(self, state: State, seat: int, waited_ms: int, by_stand_in: bool) -> Standing:
        allowed, turn = state.setup.seconds_per_move, self.turn(state)
        return Standing(
            state.status,
            seat,
            turn,
            overdue=allowed is not None and waited_ms > allowed * 1000,
            opposes_turn=turn in self.book.opponents[seat],
            card_is_led=state.round is not None and bool(state.round.bout.attacks),
            has_left=seat in state.left and not by_stand_in,
            turn_has_left=turn in state.left,
            is_away=seat in state.away,
            is_for_away_player=by_stand_in and seat not in state.left,
            is_deserted=state.is_deserted,
        )

    def _require(self, gate: Gate, standing: Standing, action: Action) -> None:
        if rule := self.book.closed_gate(gate, standing):
            raise _refusal(rule, standing.seat, action)

    def _leave(self, state: State, left: e.Resigned | e.TimedOut, chance: Chance) -> list[e.Event]:
        answer = self.book.answer(q.WINNERS_BY_LEAVING, self.book, evolve(state, left), left.seat)
        if answer is None:
            return [left]
        return [left, *end_game_early(state, e.GameEnded(answer.rule, answer.value), chance)]


def _refusal(rule: Rule[Any], seat: int | None, action: Action) -> Refusal:
    return Refusal(rule.id, rule.sentence, f"Seat {seat} cannot {action} now.")
