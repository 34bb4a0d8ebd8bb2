"""One view of a game as a few lines."""

from rich.text import Text

from durak.engine.views import PairView, RoundView, View
from durak_api.cli.display.painter import Painter, counted, name_in


def show_position(painter: Painter, view: View) -> None:
    round, you, revealed = view["round"], view["you"], view.get("revealed")
    say, cards = painter.say, painter.cards
    if round is None:
        say(f"Version {view['version']}: no cards have been dealt.")
    else:
        trump = painter.card(round["trump_card"]) if round["trump_card"] else "not shown yet"
        piles = f", pile {round['pile_count']}, discarded {round['discard_count']}"
        say(
            (f"Round {round['number']}", "bold"),
            f", version {view['version']}: trump ",
            trump,
            piles,
        )
    for player in view["players"]:
        seat = player["seat"]
        hand: Text | str = counted(player["card_count"], "card")
        if revealed:
            hand = cards(revealed["hands"][seat])
        elif you and you["seat"] == seat:
            hand = cards(you["hand"])
        marker = "> " if round and round["turn"] == seat else "  "
        absence = "left, " if player.get("left") else "away, " if player.get("away") else ""
        say(
            marker,
            name_in(view, seat),
            f" ({absence}{_role(round, seat)}score {player['score']}): ",
            hand,
        )
    if round and round["table"]:
        say("  Table: ", table_text(painter, round["table"]))
    if round and round.get("shown"):
        say("  Shown: ", cards(shown["card"] for shown in round["shown"]))
    if revealed and revealed["pile"]:
        say("  Pile: ", cards(revealed["pile"]))


def table_text(painter: Painter, table: list[PairView]) -> Text:
    pairs = (
        Text("/").join(painter.card(card) for card in (pair["attack"], pair["defense"]) if card)
        for pair in table
    )
    return Text("  ").join(pairs)


def _role(round: RoundView | None, seat: int) -> str:
    if round is None:
        return ""
    if seat in round["out"]:
        return "out, "
    if seat == round["defender"]:
        return "taking, " if round["taking"] else "defends, "
    return "attacks, " if seat == round["attacker"] else ""
