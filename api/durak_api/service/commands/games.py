"""Playing a game, and seeing it as it stands."""

from typing import NamedTuple

from durak.engine.referee import Referee, book_of, decide
from durak.engine.views import View
from durak.errors import InvalidInput, Refusal
from durak.model.actions import CLAIM_TIMEOUT
from durak.model.commands import Act, EnforceDeadline
from durak.model.events import Event
from durak.model.state import State
from durak_api.audit.format.signed_moves import (
    require_portable,
    require_within_reach,
    with_signature,
)
from durak_api.service.access.callers import Authorization
from durak_api.service.clock_and_luck import ClockAndLuck
from durak_api.service.clocks.turn_clock import TurnClock
from durak_api.service.commands.committing import Committed, Committer, Decision
from durak_api.service.commands.idempotency import IdempotentRequest
from durak_api.service.problems import Problem, rule_violation
from durak_api.service.state.cache import CachedGame
from durak_api.service.state.history import History
from durak_api.service.state.seating import SeatHolder
from durak_api.service.state.turns import clock_seconds
from durak_api.util.times import parse_time


class ExpectedPosition(NamedTuple):
    """Where the sender of an action believes the game to be."""

    version: int | None = None
    bout: int | None = None

    def check(self, state: State) -> None:
        bout = None if state.open_round is None else state.open_round.bout_number
        if self.version not in (None, state.version):
            detail = f"The game is at version {state.version}, not {self.version}."
        elif self.bout not in (None, bout):
            detail = f"The game is {f'at bout {bout}' if bout else 'in no bout'}, not {self.bout}."
        else:
            return
        raise Problem("stale_version", detail, version=state.version)


class Sender(NamedTuple):
    """What comes with an action that a client sends, as opposed to one of the server's bots."""

    authorization: Authorization
    holder: SeatHolder
    request: IdempotentRequest | None = None
    signature: str | None = None
    seen_version: int | None = None  # that the signature covers. By default, the newest


class Games:
    def __init__(self, commits: Committer, clock: TurnClock, clock_and_luck: ClockAndLuck) -> None:
        self._commits, self._clock, self._clock_and_luck = commits, clock, clock_and_luck
        self._under_way: dict[object, tuple[str, int]] = {}  # each action's game and arrival

    def act(
        self,
        game: CachedGame,
        command: Act,
        expected: ExpectedPosition,
        sender: Sender | None = None,
    ) -> Committed:
        seat, is_claim = command.seat, command.action.type == CLAIM_TIMEOUT

        def choose(history: History) -> Decision:
            state = history.state
            expected.check(state)
            if is_claim and state.setup.seconds_per_move:
                self._clock.outages.beat()
            waited_ms = self._waited_ms(self._turn_began_ms(history))
            chance = self._clock_and_luck.chance(game.secret)
            try:
                whole = _signed(command._replace(waited_ms=waited_ms), sender, history)
                events = decide(state, whole, chance)
            except Refusal as refusal:
                legal = Referee(book_of(state)).legal_actions(state, seat, waited_ms)
                raise rule_violation(refusal, legal) from None
            except InvalidInput as reason:
                raise Problem("not_applicable", str(reason)) from None
            return _after_waiting(history, waited_ms, events) if is_claim else Decision(events)

        if sender is None:
            return self._commits.run(game, choose, None)
        # Whoever had a hosted seat before must not use up its keys.
        since = f" since {sender.holder.since}" if game.state.setup.hosted else ""
        scope = f"seat {sender.holder.joined_as}{since}"
        ticket = object()
        self._under_way[ticket] = game.id, self._clock_and_luck.now_ms()
        try:
            idempotency = self._commits.idempotency_record(sender.request, game.id, scope)
            return self._commits.run(game, choose, idempotency, sender.authorization)
        finally:
            del self._under_way[ticket]

    def has_action_under_way(self, game_id: str, arrived_by_ms: int) -> bool:
        """In this process. Later actions do not count, or a stream of them could stop the clock."""
        actions = list(self._under_way.values())
        return any(game == game_id and arrival <= arrived_by_ms for game, arrival in actions)

    def enforce_deadline(self, game: CachedGame, version: int) -> None:
        """The server's own command. It expects a version, so it lands once whoever tries."""

        def choose(history: History) -> Decision:
            ExpectedPosition(version).check(history.state)
            waited_ms = self._waited_ms(self._turn_began_ms(history))
            chance = self._clock_and_luck.chance(game.secret)
            try:
                events = decide(history.state, EnforceDeadline(waited_ms), chance)
            except Refusal as refusal:
                raise rule_violation(refusal) from None
            return _after_waiting(history, waited_ms, events)

        self._commits.run(game, choose, None)

    def view_now(self, history: History, seat: int | None) -> View:
        began_ms = self._turn_began_ms(history)
        return history.view(history.state, seat, self._waited_ms(began_ms), began_ms)

    def view_after(self, committed: Committed, seat: int | None) -> View:
        """The view at the moment of a command, which is the same for a repeat of it."""
        began_ms = None
        if clock_seconds(committed.state):
            last = committed.history.entry(committed.state.version)
            began_ms = self._clock.noticed_ms(committed.history.id, last.at, last.hash)
        return committed.history.view(committed.state, seat, began_ms=began_ms)

    def _turn_began_ms(self, history: History) -> int | None:
        if seconds := clock_seconds(history.state):
            return self._clock.began_ms(history.id, history.head.at, history.head.hash, seconds)
        return None

    def _waited_ms(self, began_ms: int | None) -> int:
        return 0 if began_ms is None else max(0, self._clock_and_luck.now_ms() - began_ms)


def _after_waiting(history: History, waited_ms: int, events: list[Event]) -> Decision:
    """A verifier reads the wait from the two dates, so they must show it."""
    return Decision(events, earliest_ms=parse_time(history.head.at) + waited_ms)


def _signed(command: Act, sender: Sender | None, history: History) -> Act:
    if sender is None or sender.signature is None:
        return command
    seen_version = history.version if sender.seen_version is None else sender.seen_version
    try:
        require_within_reach(seen_version, history.state)
    except InvalidInput as reason:
        raise Problem("stale_version", str(reason), version=history.version) from None
    command = with_signature(command, sender.signature, history.state, history.since(seen_version))
    assert command.signed is not None
    require_portable(command.signed)
    return command
