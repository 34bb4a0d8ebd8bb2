"""Until a round ends, a reader sees no card but those of its own hand and those played."""

import json
from contextlib import closing
from itertools import islice

from durak_api.cli.conform.check import Promises
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.shuffled_game import ENOUGH_MOVES, READERS, ShuffledGame, words_in
from durak_api.cli.conform.stream import follow
from durak_api.cli.conform.table import Table

promise = Promises("hidden-cards")


@promise()
def views_events_and_records_show_no_hidden_card(probe: Probe) -> None:
    game = ShuffledGame(Table.seated(probe))
    table, dealt_at = game.table, game.version
    for _ in range(ENOUGH_MOVES):
        game.move()
        for reader in READERS:
            view = table.view(reader)
            game.hides(reader, view, view.json)
    for reader in READERS:
        for reply in (table.events(reader), table.view(reader, version=dealt_at)):
            game.hides(reader, reply, reply.json)
    record = table.get("/record").has_status(200, "Reading the record")
    game.hides(None, record, record.json)


@promise()
def streams_show_no_hidden_card(probe: Probe) -> None:
    game = ShuffledGame(Table.seated(probe))
    for _ in range(ENOUGH_MOVES):
        game.move()
    for reader in READERS:
        with closing(follow(game.table, reader, 0)) as stream:
            for reply, event in islice(stream, game.version):
                game.hides(reader, reply, event)


@promise()
def a_refusal_does_not_tell_where_a_card_is(probe: Probe) -> None:
    game = ShuffledGame(Table.seated(probe))
    seat, unknown = game.turn, game.unknown_to(game.turn)
    theirs = game.views[1 - seat]["you"]["hand"]
    in_the_pile = next(card for card in unknown if card not in theirs)
    answers = []
    for card in (theirs[0], in_the_pile):
        reply = game.table.attempt(seat, f"attack {card}")
        reply.is_problem(409, "rule_violation", "An attack with a card that is not held")
        told = {field: reply[field] for field in ("rule", "detail", "legal_actions")}
        answers.append(json.loads(json.dumps(told).replace(card, "CARD")))
        game.hides(seat, reply, [word for word in words_in(reply.json) if word != card])
    reply.same("A card in the pile is refused unlike an opponent's", answers[1], answers[0])


@promise()
def cards_and_seed_come_out_only_when_the_round_ends(probe: Probe) -> None:
    game = ShuffledGame(Table.seated(probe))
    table, version = game.table, game.version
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
