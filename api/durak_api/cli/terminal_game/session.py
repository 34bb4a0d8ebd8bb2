"""A person at one seat: shows what happens, and asks for moves."""

from rich.text import Text

from durak.engine.views import View
from durak.errors import InvalidInput, PackError
from durak.model.actions import (
    ATTACK,
    CLAIM_TIMEOUT,
    COME_BACK,
    DEFEND,
    END_ATTACK,
    RESIGN,
    Action,
    ActionJson,
    actions_json,
    parse_action,
)
from durak.model.options import CLAIM
from durak.model.wire import EventJson
from durak_api.cli.display.painter import Painter, name_in
from durak_api.cli.display.position import show_position
from durak_api.cli.display.story import Story
from durak_api.cli.terminal_game.prompts import ask, ask_until
from durak_api.cli.terminal_game.typed_moves import typed_actions
from durak_api.client.api import Client
from durak_api.client.autoplay import (
    can_only_pass,
    is_away,
    is_too_late_to_come_back,
    was_overtaken,
)
from durak_api.client.connection import ApiError
from durak_api.client.seat import Seat
from durak_api.util.printable import printable
from durak_api.util.times import now_ms, parse_time

_HELP = (
    "Type a number from the list, or a card such as 9c or 10h. "
    "Also: t (take), e (end the attack), rules, resign, q (quit, and resume later)."
)
_OPEN_HELP = "Lead or add several cards as 9c 9d. Choose which attack to beat as 10d on 9d."
_AWAY = "You ran out of time, so you are away, and a bot plays your cards until you come back."
_AWAY_PROMPT = "You are away. Press Enter to come back> "
_MOVED_ON = "The game moved on first, so that was not played."
_MISTYPED = ("not_applicable", "invalid_field")  # such as a house move that this table lacks
_QUIT = ("q", "quit", "exit")
_COMMANDS = (*_QUIT, "rules", RESIGN)
_QUICK_LOOK_SECONDS, _SLOW_LOOK_SECONDS = 0.25, 1.0


class Session:
    def __init__(
        self,
        client: Client,
        seat: Seat,
        painter: Painter,
        auto_pass: bool,
        host_token: str | None = None,
    ) -> None:
        self._client, self._seat, self._painter = client, seat, painter
        self._auto_pass, self._host_token = auto_pass, host_token

    def run(self) -> None:
        """Return when the game is over. Raises `EOFError` if the player quits."""
        seat, view = self._seat, self._seat.view()
        story = Story(self._painter)
        cursor = seat.cursor()
        self._painter.say((_HELP, "dim"))
        if view["rules"].get("order") == "open":
            self._painter.say((_OPEN_HELP, "dim"))
        events, was_away = cursor.read(), False
        while True:
            story.learn_names(events)
            if any(event["type"] == "player_joined" for event in events):
                story.learn_given_names(seat.view(events[-1]["version"])["players"])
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
            if is_away(view) and not was_away:
                self._painter.say((_AWAY, "yellow"))
            was_away = is_away(view)
            if was_away:
                self._offer_to_come_back(view)
                events = cursor.read()
            elif self._host_token is not None and _can_start(view):
                self._offer_to_start(view, self._host_token)
                events = cursor.read()
            elif self._auto_pass and can_only_pass(view) and _has_turn(view):
                self._pass(view)
                events = cursor.read()
            elif view["you"] and view["you"]["legal_actions"]:
                self._take_turn(view, view["you"]["legal_actions"])
                events = cursor.read()
            else:
                with self._painter.console.status(_waiting_for(view)):
                    events = cursor.read(seat.seconds_to_wait())

    def _offer_to_start(self, view: View, host_token: str) -> None:
        taken = f"{len(view['players'])} of {view['rules']['players']} seats are taken."
        prompt = f"{taken} Type start to deal now, or wait for more> "
        typed = self._ask_until_news(prompt, view, _SLOW_LOOK_SECONDS)
        if typed in _QUIT:
            raise EOFError
        if typed in ("start", "s"):
            try:
                self._client.start(view["id"], host_token)
            except ApiError as error:
                self._explain(error)

    def _offer_to_come_back(self, view: View) -> None:
        typed = self._ask_until_news(_AWAY_PROMPT, view, _SLOW_LOOK_SECONDS)
        if typed is None:
            return
        # Whatever else was typed, such as a move that came too late, shows that the player is here.
        wanted = self._choice(view, [], typed) if typed in _COMMANDS else [Action(COME_BACK)]
        if not wanted:
            return
        try:
            self._seat.view()  # so that a signature is not for a version that the bot has left
            self._seat.act(wanted[0])
        except ApiError as error:
            if not is_too_late_to_come_back(error):
                raise
            self._painter.say((_MOVED_ON, "yellow"))

    def _take_turn(self, view: View, legal: list[ActionJson]) -> None:
        self._painter.say()
        show_position(self._painter, view)
        buttons = {each["move"]: each["button"] for each in view.get("house_moves", ())}
        offers = (
            Text.assemble((f"{n}) ", "dim"), self._painter.action(a, buttons))
            for n, a in enumerate(legal, 1)
        )
        self._painter.say(Text("  ").join(offers))
        has_turn = _has_turn(view)
        while True:
            try:
                typed = self._ask_for_a_move(view)
                if typed is None:
                    return
                if actions := self._choice(view, legal, typed):
                    self._act(view, actions)
                    return
                if not has_turn:
                    return  # look again: someone may have moved
            except InvalidInput:
                self._painter.say(_HELP)
            except ApiError as error:
                if was_overtaken(error):
                    self._painter.say((_MOVED_ON, "yellow"))
                    return
                if error.code in _MISTYPED:
                    self._painter.say((printable(error.problem["detail"]), "yellow"))
                    continue
                self._explain(error)
                if error.problem.get("legal_actions") in ([], [{"type": COME_BACK}]):
                    return  # no other move would do, as when the deadline has passed

    def _explain(self, error: ApiError) -> None:
        """Raises it again unless a rule refused."""
        if error.rule is None:
            raise error
        self._painter.say((printable(f"{error.problem['sentence']} [{error.rule}]"), "yellow"))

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
        if typed in _QUIT:
            raise EOFError
        if not typed:
            return []
        if typed == "rules":
            for rule in self._client.rules(view["id"], token=self._seat.token):
                self._painter.say("- ", printable(rule["sentence"]))
            return []
        if typed == RESIGN and ask(_resign_question(view)) not in ("y", "yes"):
            return []
        defending = view["round"] is not None and view["round"]["defender"] == self._seat.number
        return typed_actions(typed, list(map(parse_action, legal)), defending, ask)

    def _ask_for_a_move(self, view: View) -> str | None:
        """Out of turn the game does not wait, and nor does a server that keeps the time."""
        if not _has_turn(view):
            return self._ask_until_news(_prompt(view), view, _QUICK_LOOK_SECONDS)
        deadline = view.get("deadline")
        if deadline is None or view.get("on_timeout", CLAIM) == CLAIM:
            return ask(_prompt(view))
        return ask_until(
            _prompt(view),
            lambda: now_ms() >= parse_time(deadline) and self._has_news(view),
            _QUICK_LOOK_SECONDS,
        )

    def _ask_until_news(self, prompt: str, view: View, look_seconds: float) -> str | None:
        return ask_until(prompt, lambda: self._has_news(view), look_seconds)

    def _has_news(self, view: View) -> bool:
        return bool(self._seat.events(view["version"]))


def _can_start(view: View) -> bool:
    fewest = view.get("min_players")
    return view["status"] == "waiting" and fewest is not None and len(view["players"]) >= fewest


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
    plays_on = view["rules"].get("leaving", "ends_game") != "ends_game"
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
    return Text.assemble("Waiting for ", "players" if turn is None else name_in(view, turn))
