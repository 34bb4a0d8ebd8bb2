"""Until a round ends, a reader sees no card but those of its own hand and those played."""

import json
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from durak.model.cards import ordered_deck
from durak_api.cli.conform.check import Promises
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.recorded import listed
from durak_api.cli.conform.replies import Reply
from durak_api.cli.conform.stream import follow
from durak_api.cli.conform.table import Table

promise = Promises("hidden-cards")
_DECK = ordered_deck(36)
_SEATS = (0, 1)
_READERS = (*_SEATS, None)  # the spectator last, to whom a cache would give a seat's reply
_MOVES = 8  # enough for bouts to end and cards to be drawn
_TELL_NOTHING = ("cuts", "sentence")  # the cut has a shuffle of its own, and a sentence is fixed


def _words(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        value = [[key, part] for key, part in value.items() if key not in _TELL_NOTHING]
    if isinstance(value, list):
        for part in value:
            yield from _words(part)
    elif isinstance(value, str):
        yield from (word.strip(".,;:()[]'\"") for word in value.split())


class _ShuffledGame:
    """It keeps track of the cards that each reader is entitled to know."""

    def __init__(self, probe: Probe) -> None:
        self.table = Table.seated(probe)
        view = self.table.view()
        self.turn: int = view["round"]["turn"]
        self._known = {reader: {view["round"]["trump_card"]} for reader in _READERS}
        self._look_at_hands()

    def _look_at_hands(self) -> None:
        self.views = [self.table.view(seat) for seat in _SEATS]
        for seat, view in enumerate(self.views):
            view.same("Whose view this is", view["you"]["seat"], seat)
            hand = view["you"]["hand"]
            view.same("The size of the hand", len(hand), view["players"][seat]["card_count"])
            self._known[seat].update(hand)

    def move(self) -> None:
        seat = self.turn
        action = listed(self.views[seat].json)[0]
        reply = self.table.play(seat, action)
        for known in self._known.values():
            known.update(action.split()[1:])
        self.turn = reply["game"]["round"]["turn"]
        self._look_at_hands()
        self.hides(seat, reply, reply.json)

    def unknown_to(self, reader: int | None) -> list[str]:
        return [card for card in _DECK if card not in self._known[reader]]

    def hides(self, reader: int | None, reply: Reply, shown: object) -> None:
        leaked = sorted(set(_words(shown)).intersection(self.unknown_to(reader)))
        who = "A spectator" if reader is None else f"Seat {reader}"
        reply.require(not leaked, f"{who} is shown hidden cards: {' '.join(leaked)}.")


@promise()
def views_events_and_records_show_no_hidden_card(probe: Probe) -> None:
    game = _ShuffledGame(probe)
    table, dealt_at = game.table, game.views[0]["version"]
    for _ in range(_MOVES):
        game.move()
        for reader in _READERS:
            view = table.view(reader)
            game.hides(reader, view, view.json)
    for reader in _READERS:
        for reply in (table.events(reader), table.view(reader, version=dealt_at)):
            game.hides(reader, reply, reply.json)
    record = table.get("/record").has_status(200, "Reading the record")
    game.hides(None, record, record.json)


@promise()
def streams_show_no_hidden_card(probe: Probe) -> None:
    game = _ShuffledGame(probe)
    for _ in range(_MOVES):
        game.move()
    for reader in _READERS:
        with closing(follow(game.table, reader, 0)) as stream:
            for reply, event in islice(stream, game.views[0]["version"]):
                game.hides(reader, reply, event)


@promise()
def a_refusal_does_not_tell_where_a_card_is(probe: Probe) -> None:
    game = _ShuffledGame(probe)
    seat, unknown = game.turn, game.unknown_to(game.turn)
    theirs = game.views[1 - seat]["you"]["hand"]
    in_the_pile = next(card for card in unknown if card not in theirs)
    answers = []
    for card in (theirs[0], in_the_pile):
        reply = game.table.attempt(seat, f"attack {card}")
        reply.is_problem(409, "rule_violation", "An attack with a card that is not held")
        told = {field: reply[field] for field in ("rule", "detail", "legal_actions")}
        answers.append(json.loads(json.dumps(told).replace(card, "CARD")))
        game.hides(seat, reply, [word for word in _words(reply.json) if word != card])
    reply.same("A card in the pile is refused unlike an opponent's", answers[1], answers[0])


@promise()
def cards_and_seed_come_out_only_when_the_round_ends(probe: Probe) -> None:
    game = _ShuffledGame(probe)
    table, version = game.table, game.views[0]["version"]
    table.get("", 0, reveal=True).is_problem(409, "round_not_ended", "Revealing a round in play")
    during = [table.created, *game.views, table.events(0), table.get("/record")]
    resigned = table.play(0, "resign")
    seeds = [each["data"]["seed"] for each in resigned["events"] if each["type"] == "round_ended"]
    resigned.require(seeds, "Resigning did not end the round.")
    for reply in during:
        reply.require(seeds[0] not in reply.text, "The shuffle's seed was shown during its round.")
    view = table.view(version=version, reveal=True)
    dealt = [sorted(each["you"]["hand"]) for each in game.views]
    view.same("The revealed hands", list(map(sorted, view["revealed"]["hands"])), dealt)
