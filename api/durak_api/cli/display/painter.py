"""Cards, names and consoles. Everything is built as `Text`, so no name is ever read as markup."""

from collections.abc import Iterable, Mapping

from rich.console import Console
from rich.text import Text

from durak.engine.views import View
from durak.model.actions import ActionJson
from durak.model.cards import SUIT_SYMBOLS
from durak_api.util.printable import printable, told_apart


class Painter:
    """A console that shows suits as symbols if its encoding has them, and as letters if not."""

    def __init__(self, console: Console | None = None) -> None:
        self.console = console or Console(
            markup=False, emoji=False, highlight=False, soft_wrap=True
        )
        self._symbols = SUIT_SYMBOLS if self.console.encoding.startswith("utf") else {}

    def say(self, *parts: str | Text | tuple[str, str]) -> None:
        self.console.print(Text.assemble(*parts))

    def card(self, card: str) -> Text:
        shown = printable(card[:-1] + self._symbols.get(card[-1], card[-1]))
        return Text(shown, "bold red" if card[-1] in "DH" else "bold")

    def cards(self, cards: Iterable[str]) -> Text:
        return Text(" ").join(map(self.card, cards)) or Text("nothing")

    def action(self, action: ActionJson, buttons: Mapping[str, str] | None = None) -> Text:
        """`buttons` has the words for each house move."""
        words = Text(printable(action["type"]).replace("_", " "))
        if "move" in action:
            words = Text(printable((buttons or {}).get(action["move"], action["move"])))
        if "card" in action:
            words = Text.assemble(words, " ", self.card(action["card"]))
        if "against" in action:
            words = Text.assemble(words, " on ", self.card(action["against"]))
        return words


def names(players: Mapping[int, str], seats: Iterable[int]) -> Text:
    shown = told_apart(players)
    return Text(" and ").join(Text(shown[seat], "cyan") for seat in seats)


def name_in(view: View, seat: int) -> Text:
    return names({player["seat"]: player["name"] for player in view["players"]}, [seat])


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
