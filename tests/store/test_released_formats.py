"""What the first release stored opens whole.

Later formats come with transcripts, and are in tests/compatibility/test_released_stores.py.
"""

import json

from durak.engine.referee import Referee, book_of
from durak.model.commands import Act
from durak_api.service.commands.games import ExpectedPosition
from durak_api.service.state.turns import bot_to_move
from tests.fixtures.make import SIGNING_KEY
from tests.support.api import Api, Table
from tests.support.bounded import as_long_as
from tests.support.cli import durak
from tests.support.released_stores import FORMAT_1, restore, stored_events
from tests.support.together import eventually

RETRY_KEY = "a-key-that-was-used"


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def still_has(old, new):
    """A later release may add fields, and may change nothing."""
    if isinstance(old, dict):
        return all(name in new and still_has(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(still_has, old, new))
    return old == new


def test_released_records_verify_and_replay():
    result = durak("verify", FORMAT_1 / "records.jsonl", "--json")
    assert [report["valid"] for report in lines(result.output)] == [True] * 6
    for record in (FORMAT_1 / "records.jsonl").read_text().splitlines():
        assert durak("replay", "-", input=record).exit_code == 0


def test_a_released_database_opens_whole_and_play_goes_on(db, tmp_path, request):
    restore(FORMAT_1, db, request)
    before = stored_events(db)
    seats, records = (lines((FORMAT_1 / f"{n}.jsonl").read_text()) for n in ("seats", "records"))

    with Api(db, tmp_path, signing_key=SIGNING_KEY) as api:
        tables = [Table(api, seat["view"], {0: seat["token"]}) for seat in seats]
        for table, seat, record in zip(tables, seats, records, strict=True):
            assert still_has(seat["view"], table.view(0))
            assert table.read("/record")["events"] == record["events"]
        assert len(api.get("/v1/games").json()["games"]) == 2
        against_bot = tables[3]
        assert against_bot.act(0, "attack 6C", key=RETRY_KEY)["game"]["version"] == 8
        against_bot.act(0, "end_attack")
        assert against_bot.events(after=13, wait=30)[0]["type"] == "attacked"
        tables[4].act(0, "resign")  # reveals a seed from the stored secret
    assert lines(durak("audit", "--db", db, "--json").output)[0]["invalid"] == 0
    assert stored_events(db)[: len(before)] == before


def play_a_round(service, game_id):
    """Below HTTP, since the fixture has only the first seat's token."""
    game = service.cache.get(game_id, fresh=True)
    ended = game.history.state.rounds_ended

    def persons_turn():
        state = game.history.state
        return bot_to_move(state) is None and state

    for state in as_long_as(lambda: eventually(persons_turn)):
        if state.rounds_ended > ended:
            return
        referee = Referee(book_of(state))
        seat = referee.turn(state)
        service.games.act(
            game, Act(seat, referee.legal_actions(state, seat, 0)[0]), ExpectedPosition()
        )


def test_every_unfinished_game_of_a_released_database_plays_a_round_to_its_end(
    db, tmp_path, request
):
    restore(FORMAT_1, db, request)
    seats = lines((FORMAT_1 / "seats.jsonl").read_text())
    unfinished = [seat["view"] for seat in seats if seat["view"]["status"] != "finished"]
    assert [view["status"] for view in unfinished] == ["playing", "playing", "waiting"]
    with Api(db, tmp_path, signing_key=SIGNING_KEY) as api:
        Table(api, unfinished[-1]).join("Late")
        for view in unfinished:
            play_a_round(api.service, view["id"])
    assert lines(durak("audit", "--db", db, "--json").output)[0]["invalid"] == 0
