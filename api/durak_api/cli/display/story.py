"""Events in plain words."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rich.text import Text

from durak.engine.views import PlayerView
from durak.model.events import ROUND_OPENINGS
from durak.model.state import State
from durak.model.wire import EventJson
from durak.model.zones import DISCARD, TRUMP_PLACE
from durak.rules.chapters.deadlines import ABANDONED_RULE
from durak.rules.chapters.turns import AWAY_MOVE_RULE
from durak_api.cli.display.painter import Painter, counted, names
from durak_api.cli.display.position import table_text
from durak_api.util.printable import printable

_CARD_VERBS = {
    "attacked": "attacks with",
    "defended": "beats it with",
    "transferred": "transfers with",
    "shown": "transfers by showing",
}
_BARE_VERBS = {
    "taken": "takes",
    "attack_ended": "ends the attack",
    "resigned": "resigns",
    "went_away": "is away",
    "came_back": "comes back",
}
_ZONES: dict[str, str] = {TRUMP_PLACE: "the trump card's place", DISCARD: "the discard"}
_ON_TIMEOUT = {"lose": ", a late player loses", "autoplay": ", a bot plays for a late player"}


class Story:
    """Tells events in order. It shows a hidden card only if the event that it is given has it."""

    def __init__(self, painter: Painter) -> None:
        self._painter = painter
        self._players: dict[int, str] = {}
        self._as_joined: dict[int, str] = {}  # by the seats' numbers before any early start
        self._given_names: dict[str, str] = {}  # by the pseudonyms that the events have
        self._bouts, self._in_bout = 0, False

    def learn_names(self, events: Iterable[EventJson]) -> None:
        """For events that may not be told. It does no harm to tell them afterwards."""
        for event in events:
            if event["type"] == "player_joined":
                seat = event["data"]["seat"]
                self._players[seat] = self._as_joined[seat] = event["data"]["name"]
            elif event["type"] == "game_started":
                former_seats = event["data"]["former_seats"]
                self._players = dict(enumerate(self._as_joined[seat] for seat in former_seats))

    def learn_given_names(self, players: Iterable[PlayerView]) -> None:
        """From the view after the events learned so far. Those may have only pseudonyms."""
        for player in players:
            self._given_names[self._players[player["seat"]]] = player["name"]

    def tell(self, event: EventJson) -> None:
        self.learn_names([event])
        if event["type"] in ROUND_OPENINGS:
            self._in_bout = bool(event["data"].get("table"))
            self._bouts = int(self._in_bout)
            self._painter.say()
        elif event["type"] == "attacked" and not self._in_bout:
            self._bouts, self._in_bout = self._bouts + 1, True
            self._painter.say((f"       Bout {self._bouts}", "bold"))
        elif event["type"] == "bout_ended":
            self._in_bout = False
        for number, line in enumerate(self._lines(event)):
            if event["rule"] == AWAY_MOVE_RULE:
                line.append(" (away, so the bot moved)", "dim")
            self._painter.say((f"{'' if number else event['version']:>5}  ", "dim"), line)

    def tell_hands(self, state: State, only_seat: int | None) -> None:
        """Those of the position that the game starts from."""
        assert state.setup.position is not None
        for seat, hand in enumerate(state.setup.position.hands):
            if hand and only_seat in (None, seat):
                self._painter.say(" " * 7, self._names(seat), " holds ", self._painter.cards(hand))

    def _lines(self, event: EventJson) -> Iterator[Text]:
        kind, data, private = event["type"], event["data"], event.get("private")
        card, cards, line = self._painter.card, self._painter.cards, Text.assemble
        who = self._names(data["seat"]) if "seat" in data else Text()

        if "against" in data:
            yield line("  ", who, " beats ", card(data["against"]), " with ", card(data["card"]))
        elif kind == "attack_ended" and event["rule"] not in (None, AWAY_MOVE_RULE):
            yield line("  ", who, " is late, and passes")
        elif kind in _CARD_VERBS:
            yield line("  ", who, f" {_CARD_VERBS[kind]} ", card(data["card"]))
        elif kind in _BARE_VERBS:
            yield line("  ", who, f" {_BARE_VERBS[kind]}")
        elif kind == "house_moved":
            named = line(" with ", card(data["card"])) if "card" in data else ""
            yield line("  ", who, f" makes the house move {printable(data['move'])}", named)
        elif kind == "cards_moved":
            yield from map(self._moved, data["cards"])
        elif kind == "points_given":
            extra = f" gets {counted(data['points'], 'extra point')} by the rule {event['rule']}"
            yield line("  ", who, printable(extra))
        elif kind == "bout_ended" and data["taken_by"] is None:
            yield line("  Discarded: ", cards(data["cards"]))
        elif kind == "bout_ended":
            yield line("  ", self._names(data["taken_by"]), " picks up ", cards(data["cards"]))
        elif kind == "cards_drawn":
            drawn = cards(private["cards"]) if private else counted(data["count"], "card")
            yield line("  ", who, " draws ", drawn)
        elif kind == "went_out":
            yield line("  Out: ", self._names(*data["seats"]))
        elif kind == "timed_out":
            yield line("  ", who, " loses on time")
        elif kind == "deadline_passed":  # its outcome names the seat, if one is at fault
            yield line("  The deadline passes")
        elif kind == "game_created":
            rules = data["rules"]
            about = f"{rules['preset']}, {rules['players']} players, to {rules['points_to_win']}"
            about += "".join(f", with {p['name']} {p['version']}" for p in data.get("packs", ()))
            about += _ON_TIMEOUT.get(str(data.get("on_timeout")), "")
            about += f", may start with {data['min_players']}" if "min_players" in data else ""
            yield line(printable(f"Game {data['id']}: {about}" + ", arranged" * data["arranged"]))
        elif kind == "player_joined":
            yield line(who, f" takes seat {data['seat']}")
        elif kind == "player_left":
            yield line(who, " is removed by the host" if data["by_host"] else " leaves the table")
        elif kind == "game_cancelled":
            yield line("The host cancels the game")
        elif kind == "game_started":
            seats = (line(self._names(seat), f" in seat {seat}") for seat in self._players)
            yield line("The host starts early, with ", Text(", ").join(seats))
        elif kind == "dealer_chosen":
            for cut in data["cuts"]:
                shown = (line(self._names(c["seat"]), " ", card(c["card"])) for c in cut)
                yield line("The cut: ", Text(", ").join(shown))
            yield line(who, " deals")
        elif kind == "cards_dealt":
            yield Text(f"Round {data['round']}", "bold underline")
            for hand in private["hands"] if private else ():
                yield line(self._names(hand["seat"]), " holds ", cards(hand["cards"]))
        elif kind == "trump_revealed":
            yield line("Trumps: ", card(data["card"]))
        elif kind == "first_attacker_chosen":
            yield line(who, " leads")
        elif kind == "position_set":
            yield from self._position(data)
        elif kind == "round_ended" and data.get("voided"):
            by = printable(f"The rule is {event['rule']}, and nobody scores.")
            yield line((f"Round {data['round']} is voided. ", "bold"), by)
        elif kind == "round_ended":
            yield line((f"Round {data['round']} ends. ", "bold"), self._result(event))
        elif kind == "game_ended" and event["rule"] == ABANDONED_RULE:
            yield line(("The game is abandoned. ", "bold"), "Everyone was away, so nobody wins.")
        elif kind == "game_ended":
            winners = self._names(*data["winners"]) or "nobody"
            yield line(("The game is over. ", "bold"), "Won by ", winners, ".")
        elif kind != "action_signed":  # the action that it covers is told
            yield line(printable(f"This release cannot tell the event {kind:.40}: upgrade."))

    def _moved(self, moved: Mapping[str, Any]) -> Text:
        source, target = (
            self._names(zone["seat"]) if "seat" in zone else _ZONES[zone["zone"]]
            for zone in (moved["source"], moved["target"])
        )
        card = self._painter.card(moved["card"])
        if source == target:
            return Text.assemble("  ", card, " is shown, and stays with ", source)
        return Text.assemble("  ", card, " goes from ", source, " to ", target)

    def _position(self, data: Mapping[str, Any]) -> Iterator[Text]:
        line, attacker = Text.assemble, self._names(data["attacker"])
        yield Text("From a position", "bold underline")
        yield line("Trumps: ", self._painter.card(data["trump"]), f", pile {data['pile_count']}")
        yield line(attacker, " attacks ", self._names(data["defender"]))
        if data["table"]:
            taking = ", being taken" if data["taking"] else ""
            yield line("Table: ", table_text(self._painter, data["table"]), taking)

    def _result(self, event: EventJson) -> Text:
        data = event["data"]
        scores = (Text.assemble(self._names(s), f" {n}") for s, n in enumerate(data["scores"]))
        durak = self._names(*data["losers"]) or "nobody"
        return Text.assemble("Durak: ", durak, ". Score: ", Text(", ").join(scores), ".")

    def _names(self, *seats: int) -> Text:
        shown = {seat: self._given_names.get(name, name) for seat, name in self._players.items()}
        return names(shown, seats)
