"""A game for two with a secret deal, for finding cards that are shown to the wrong reader."""

from collections.abc import Callable, Iterator

from durak.model.cards import ordered_deck
from durak_api.cli.conform.recorded import listed
from durak_api.cli.conform.replies import Reply
from durak_api.cli.conform.table import Table

_DECK = ordered_deck(36)
_SEATS = (0, 1)
READERS = (*_SEATS, None)  # the spectator last, to whom a cache would give a seat's reply
ENOUGH_MOVES = 8  # for bouts to end and cards to be drawn
_TELL_NOTHING = ("cuts", "sentence")  # the cut has a shuffle of its own, and a sentence is fixed


def words_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        value = [[key, part] for key, part in value.items() if key not in _TELL_NOTHING]
    if isinstance(value, list):
        for part in value:
            yield from words_in(part)
    elif isinstance(value, str):
        yield from (word.strip(".,;:()[]'\"") for word in value.split())


class ShuffledGame:
    """It keeps track of the cards that each reader is entitled to know."""

    def __init__(self, table: Table) -> None:
        self.table = table
        view = self.table.view()
        self.turn: int = view["round"]["turn"]
        self._known = {reader: {view["round"]["trump_card"]} for reader in READERS}
        self._look_at_hands()

    def _look_at_hands(self) -> None:
        self.views = [self.table.view(seat) for seat in _SEATS]
        for seat, view in enumerate(self.views):
            view.same("Whose view this is", view["you"]["seat"], seat)
            hand = view["you"]["hand"]
            view.same("The size of the hand", len(hand), view["players"][seat]["card_count"])
            self._known[seat].update(hand)

    @property
    def version(self) -> int:
        return int(self.views[0]["version"])

    def move(self, send: Callable[[int, str], Reply] | None = None) -> Reply:
        """Make a legal move, by default with the token of the seat that has the turn."""
        seat = self.turn
        action = listed(self.views[seat].json)[0]
        reply = (send or self.table.play)(seat, action)
        for known in self._known.values():
            known.update(action.split()[1:])
        self.turn = reply["game"]["round"]["turn"]
        self._look_at_hands()
        self.hides(seat, reply, reply.json)
        return reply

    def unknown_to(self, reader: int | None) -> list[str]:
        return [card for card in _DECK if card not in self._known[reader]]

    def hides(self, reader: int | None, reply: Reply, shown: object) -> None:
        leaked = sorted(set(words_in(shown)).intersection(self.unknown_to(reader)))
        who = "A spectator" if reader is None else f"Seat {reader}"
        reply.require(not leaked, f"{who} is shown hidden cards: {' '.join(leaked)}.")
