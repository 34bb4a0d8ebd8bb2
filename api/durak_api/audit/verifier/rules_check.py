"""Puts every recorded action through the rules again and compares the consequences."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from durak.engine.referee import book_of, decide
from durak.errors import InvalidInput, PackError, Refusal
from durak.model.chance import Chance
from durak.model.events import ActionEvent, ActionSigned, Event, FirstAttackerChosen
from durak.model.evolve import evolve
from durak.model.state import State
from durak.model.wire import event_json
from durak.rules import questions as q
from durak_api.audit.format.chain import Entry, canonical
from durak_api.audit.format.signed_moves import MOST_UNSEEN, BadPlayerKey
from durak_api.audit.report import CheckFailed, Failure
from durak_api.audit.verifier.missed_deadlines import MissedDeadlines
from durak_api.audit.verifier.placeholder_deck import Events, RecordedChance, RevealedSeeds
from durak_api.audit.verifier.recorded_commands import command_behind
from durak_api.audit.verifier.roster import Roster
from durak_api.audit.verifier.unchecked_events import unchecked_event
from durak_api.util.times import format_time, parse_time

_FROM_THE_DECK = ("dealer_chosen", "cards_dealt", "trump_revealed")
_LEAD_TO_THE_DEAL = ("player_joined", "game_started")


class RulesCheck:
    """`chance` is the game's whole `Chance` if its secret is known, or else a record's seeds."""

    def __init__(
        self,
        chance: Chance | RevealedSeeds,
        on_confirmed: Callable[[Event], None] = lambda event: None,
    ) -> None:
        self.state: State | None = None
        self.unchecked: str | None = None  # why events had to be taken on trust
        self.roster = Roster()
        self.deadlines = MissedDeadlines()
        self._on_confirmed = on_confirmed
        self._latest = deque[Entry](maxlen=MOST_UNSEEN + 1)  # kept only where moves are signed
        self._seeds = chance if isinstance(chance, RevealedSeeds) else None
        self._chance = RecordedChance(chance) if isinstance(chance, RevealedSeeds) else chance

    def run(self, events: Events, is_cut_short: Callable[[], bool]) -> Failure | None:
        """The first fault in events that have passed the chain check. None of them is kept.

        `is_cut_short` says that they stop at a fault, so their end gets no blame.
        """
        try:
            self._run(iter(events), is_cut_short)
        except CheckFailed as failed:
            return failed.failure
        return None

    def _run(self, events: Iterator[Mapping[str, Any]], is_cut_short: Callable[[], bool]) -> None:
        last_ms = 0
        for action in events:
            at_ms = _time_of(action)
            decided = self._decide(action, at_ms - last_ms)
            if decided:
                self.roster.note(decided[0])
            else:
                revealed = self._is_revealed(action["version"])
                self._apply(unchecked_event(action, self.state, self._chance, revealed), action)
            for version, event in enumerate(decided, action["version"]):
                if self._is_beyond_checking(version):
                    break
                recorded = action if version == action["version"] else next(events, None)
                if recorded is None:
                    if is_cut_short():
                        return
                    detail = f"The log stops where {event.type} is due."
                    check = "signed_move" if _is_signed_for(event, action) else "rules"
                    raise CheckFailed(version, check, detail, getattr(event, "rule", None))
                self._confirm(event, recorded, action, is_cut_short)
            last_ms = at_ms

    def _is_revealed(self, version: int) -> bool:
        return self._seeds is None or version <= self._seeds.last_reveal

    def _is_beyond_checking(self, version: int) -> bool:
        """A pack may judge a move by the hand, which placeholders would mislead."""
        if self.state is None or self._seeds is None or not self.state.setup.packs:
            return self.unchecked is not None
        if self.state.setup.position is not None:  # it is public, so there are no placeholders
            return self.unchecked is not None
        is_dealt = self.state.status != "waiting"
        return self.unchecked is not None or (is_dealt and version > self._seeds.last_reveal)

    def _decide(self, action: Mapping[str, Any], waited_ms: int) -> list[Event]:
        """Nothing, if the rules cannot be asked."""
        version = action["version"]
        if waited_ms < 0:
            raise CheckFailed(version, "time", "It is dated before the event that it follows.")
        if self._is_beyond_checking(version):
            return []
        try:
            command = command_behind(action, waited_ms, self.state, self._latest)
            return decide(self.state, command, self._chance)
        except PackError as fault:
            self.unchecked = f"The moves cannot be checked. {fault}"
            return []
        except Refusal as refusal:
            detail = f"{refusal.detail} {refusal.sentence}"
            check = "signed_move" if self._is_about_signing(refusal.rule) else "rules"
            raise CheckFailed(version, check, detail, refusal.rule) from None
        except BadPlayerKey as error:
            raise CheckFailed(version, "player_key", str(error)) from None
        except InvalidInput as error:
            check = "signed_move" if action["type"] == "action_signed" else "rules"
            raise CheckFailed(version, check, str(error)) from None

    def _is_about_signing(self, rule_id: str) -> bool:
        signing_rules = book_of(self.state).about(q.SIGNATURE) if self.state else ()
        return any(rule.id == rule_id for rule in signing_rules)

    def _confirm(
        self,
        event: Event,
        recorded: Mapping[str, Any],
        action: Mapping[str, Any],
        is_cut_short: Callable[[], bool],
    ) -> None:
        version = recorded["version"]
        revealed = self._is_revealed(version)
        if not revealed and event.type == "first_attacker_chosen":
            event = self._as_stated(event, recorded["data"].get("seat"))

        expected: dict[str, Any] = {**event_json(event, version, None, revealed)}
        expected["at"], expected["hash"] = action["at"], recorded["hash"]
        if not revealed and "private" in recorded and is_cut_short():
            expected["private"] = recorded["private"]
        if canonical(expected) != canonical(recorded):
            is_misdealt = event.type in _FROM_THE_DECK and recorded["type"] not in _LEAD_TO_THE_DEAL
            check = "shuffle" if is_misdealt and revealed else "rules"
            check = "signed_move" if _is_signed_for(event, action) else check
            rule = getattr(event, "rule", None)
            raise CheckFailed(version, check, _difference(expected, recorded), rule)
        self._apply(event, recorded)

    def _apply(self, event: Event, recorded: Mapping[str, Any]) -> None:
        self.state = evolve(self.state, event)
        if self.state.setup.signatures:
            self._latest.append(Entry(self.state.version, recorded["at"], event, recorded["hash"]))
        self.deadlines.note(event)
        self._on_confirmed(event)

    def _as_stated(self, event: FirstAttackerChosen, seat: object) -> FirstAttackerChosen:
        """Who holds the lowest trump cannot be known until the round has ended."""
        state = self.state
        if state is None or state.round is None or state.rounds_ended < len(state.setup.deals):
            return event
        if state.rounds_ended and state.setup.rules.next_leader != "lowest_trump":
            return event
        if type(seat) is not int or seat not in range(len(state.players)):
            return event
        defender = book_of(state).defender(state.round.card_counts(), seat)
        return event if defender is None else event._replace(seat=seat, defender=defender)


def _is_signed_for(event: Event, action: Mapping[str, Any]) -> bool:
    """Whether the event is a signed action's own, and no mere consequence of it."""
    return action["type"] == "action_signed" and isinstance(event, ActionSigned | ActionEvent)


def _time_of(event: Mapping[str, Any]) -> int:
    try:
        at_ms = parse_time(event["at"])
        if at_ms >= 0 and format_time(at_ms) == event["at"]:
            return at_ms
    except (ValueError, OverflowError):
        pass
    raise CheckFailed(event["version"], "time", f"{event['at']!a:.40} is not a time in UTC.")


def _difference(expected: Any, recorded: Any, path: str = "") -> str:
    if isinstance(expected, dict) and isinstance(recorded, dict):
        for name in {**expected, **recorded}:
            if name not in expected:
                return f"It has a field {path}{name!s:.40} that does not belong there."
            if name not in recorded:
                return f"It lacks the field {path}{name}."
            if canonical(expected[name]) != canonical(recorded[name]):
                return _difference(expected[name], recorded[name], f"{path}{name}.")
    due, found = canonical(expected).decode(), canonical(recorded).decode()
    return f"Its {path.rstrip('.')} should be {due:.200} and is {found:.200}."
