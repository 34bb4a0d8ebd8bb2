"""A person at one seat: shows what happens, and asks for moves."""

import select
import sys

from rich.text import Text

from durak.engine.views import View
from durak.errors import InvalidInput, PackError
from durak.model.actions import (
    ATTACK,
    CLAIM_TIMEOUT,
    DEFEND,
    END_ATTACK,
    RESIGN,
    Action,
    ActionJson,
    actions_json,
    parse_action,
)
from durak.model.wire import EventJson
from durak_api.cli.display.painter import Painter
from durak_api.cli.display.position import show_position
from durak_api.cli.display.story import Story
from durak_api.cli.terminal_game.typed_moves import typed_actions
from durak_api.client.api import Client
from durak_api.client.autoplay import can_only_pass
from durak_api.client.connection import ApiError
from durak_api.client.seat import Seat
from durak_api.util.printable import printable, shown_name
from durak_api.util.times import now_ms, parse_time

_HELP = (
    "Type a number from the list, or a card such as 9c or 10h. "
    "Also: t (take), e (end the attack), rules, resign, q (quit, and resume later)."
)
_OPEN_HELP = "Lead or add several cards as 9c 9d. Choose which attack to beat as 10d on 9d."
_LOOK_SECONDS = 0.25
_OVERTAKEN = ("signature-must-be-current", "signature-holds-in-bout")


class Session:
    def __init__(self, client: Client, seat: Seat, painter: Painter, auto_pass: bool) -> None:
        self._client, self._seat, self._painter = client, seat, painter
        self._auto_pass = auto_pass

    def run(self) -> None:
        """Return when the game is over. Raises `EOFError` if the player quits."""
        seat, view = self._seat, self._seat.view()
        story = Story(self._painter)
        cursor = seat.cursor()
        self._painter.say((_HELP, "dim"))
        if view["rules"].get("order") == "open":
            self._painter.say((_OPEN_HELP, "dim"))
        events = cursor.read()
        while True:
            story.learn_names(events)
            for event in _worth_telling(events):
                story.tell(event)
            view = seat.view()
            if not cursor.is_at(view):
                events = cursor.read()
                continue
            if view["status"] == "finished":
                return
            if view["you"] and "pack_fault" in view["you"]:
                raise PackError(view["you"]["pack_fault"])
            if any(each["seat"] == seat.number and each.get("left") for each in view["players"]):
                self._painter.say("You have left, and the others play on.")
                return
            if self._auto_pass and can_only_pass(view) and _has_turn(view):
                self._pass(view)
                events = cursor.read()
            elif view["you"] and view["you"]["legal_actions"]:
                self._take_turn(view, view["you"]["legal_actions"])
                events = cursor.read()
            else:
                with self._painter.console.status(_waiting_for(view)):
                    events = cursor.read(seat.seconds_to_wait())

    def _take_turn(self, view: View, legal: list[ActionJson]) -> None:
        self._painter.say()
        show_position(self._painter, view)
        offers = (
            Text.assemble((f"{n}) ", "dim"), self._painter.action(a))
            for n, a in enumerate(legal, 1)
        )
        self._painter.say(Text("  ").join(offers))
        has_turn = _has_turn(view)
        while True:
            try:
                typed = self._ask(_prompt(view)) if has_turn else self._ask_until_news(view)
                if actions := self._choice(view, legal, typed):
                    self._act(view, actions)
                    return
                if not has_turn:
                    return  # look again: someone may have moved
            except InvalidInput:
                self._painter.say(_HELP)
            except ApiError as error:
                if error.code == "stale_version" or error.rule in _OVERTAKEN:
                    self._painter.say(
                        ("The game moved on first, so that was not played.", "yellow")
                    )
                    return
                if error.rule is None:
                    raise
                self._painter.say(
                    (printable(f"{error.problem['sentence']} [{error.rule}]"), "yellow")
                )

    def _pass(self, view: View) -> None:
        try:
            self._act(view, [Action(END_ATTACK)])
        except ApiError as error:
            if error.code != "stale_version":
                raise

    def _act(self, view: View, actions: list[Action]) -> None:
        body, round = actions_json(actions), view["round"]
        # Another seat's card spoils no card of ours, but it may change a mind about the rest.
        if round and "bout" in round and actions[0].type in (ATTACK, DEFEND):
            self._seat.act(body, expected_bout=round["bout"])
        else:
            self._seat.act(body, expected_version=view["version"])

    def _choice(self, view: View, legal: list[ActionJson], typed: str) -> list[Action]:
        if typed in ("q", "quit", "exit"):
            raise EOFError
        if not typed:
            return []
        if typed == "rules":
            for rule in self._client.rules(view["id"]):
                self._painter.say("- ", printable(rule["sentence"]))
            return []
        if typed == RESIGN and self._ask(_resign_question(view)) not in ("y", "yes"):
            return []
        defending = view["round"] is not None and view["round"]["defender"] == self._seat.number
        return typed_actions(typed, list(map(parse_action, legal)), defending, self._ask)

    def _ask_until_news(self, view: View) -> str:
        """Out of turn the game does not wait, so where it can, the question gives way to news."""
        if sys.platform == "win32" or not sys.stdin.isatty():
            return self._ask(_prompt(view))
        print(_prompt(view), end="", flush=True)
        while not select.select([sys.stdin], [], [], _LOOK_SECONDS)[0]:
            if self._seat.events(view["version"]):
                print()
                return ""
        return self._ask("")

    def _ask(self, prompt: str) -> str:
        return input(printable(prompt)).strip().lower()


def _has_turn(view: View) -> bool:
    round, you = view["round"], view["you"]
    return round is not None and you is not None and round["turn"] == you["seat"]


def _worth_telling(events: list[EventJson]) -> list[EventJson]:
    """Of a game read from its start, as on resuming, only the latest round."""
    if not events or events[0]["version"] > 1:
        return events
    starts = [place for place, event in enumerate(events) if event["type"] == "dealer_chosen"]
    return events[max(starts, default=0) :]


def _resign_question(view: View) -> str:
    plays_on = view["rules"].get("leaving") == "plays_on"
    return f"Resigning ends {'your' if plays_on else 'the whole'} game. Sure? [y/N] "


def _prompt(view: View) -> str:
    deadline = view.get("deadline")
    if view["round"] and view["you"] and view["round"]["turn"] != view["you"]["seat"]:
        if {"type": CLAIM_TIMEOUT} not in view["you"]["legal_actions"]:
            return "You may move out of turn, or press Enter to look again> "
        return "Their time is up. Claim, or press Enter to look again> "
    if deadline is None:
        return "Your move> "
    return f"Your move ({max(0, parse_time(deadline) - now_ms()) // 1000} s left)> "


def _waiting_for(view: View) -> Text:
    turn = view["round"]["turn"] if view["round"] else None
    return Text(
        f"Waiting for {'players' if turn is None else shown_name(view['players'][turn]['name'])}"
    )
