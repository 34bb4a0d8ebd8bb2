"""Games much longer than what a server keeps of them in memory."""

import gc
import json
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from itertools import islice

import pytest

from durak import Game
from durak.library.game import log_of
from durak.model.evolve import replay
from durak.search.analysis import analyze_round
from durak_api import verify
from durak_api.application.game_stream import EVENTS_PER_PAGE
from durak_api.audit.format.chain import Entry
from durak_api.service.bots import seats as bot_seats
from durak_api.service.state import cache
from scripts.harness.long_games import stalled_game, store_game, token_of
from tests.support.api import Http, Table, on_one_store, problem
from tests.support.raw_sql import damage
from tests.support.streams import messages
from tests.support.together import eventually, together


@pytest.fixture(scope="module")
def long_game():
    game = stalled_game(5500)
    assert game.rounds_ended == 1
    return game


def stored_table(http, db, game):
    view = {"id": store_game(db, game), "rules": {"players": len(game.scores)}}
    return Table(http, view, {seat: token_of(seat) for seat in range(len(game.scores))})


def undated(events):
    return [{k: v for k, v in event.items() if k not in ("at", "hash")} for event in events]


def rows_read(api):
    """Counts, from now on, how often each version is read from the store."""
    counts, read = Counter(), api.service.app.raw_events.read

    def counted(*arguments, **options):
        rows = read(*arguments, **options)
        counts.update(row.originator_version for row in rows)
        return rows

    api.service.app.raw_events.read = counted
    return counts


def entries_in_memory():
    gc.collect()
    return sum(type(each) is Entry for each in gc.get_objects())


def test_every_page_of_events_and_the_record_match_the_game_that_was_played(api, db, long_game):
    table, played = stored_table(api, db, long_game), long_game.events(1)
    paged = [e for n in range(0, len(played), 997) for e in table.events(1, after=n, limit=997)]
    assert undated(paged) == played

    reply = table.get("/record")
    assert "Content-Length" not in reply.headers
    record = reply.json()
    assert reply.text == json.dumps(record, separators=(",", ":")) + "\n"
    assert list(record) == ["format", "game", "events", "receipt"]
    assert undated(record["events"]) == long_game.events()
    receipts = [table.read("/receipt", version=version) for version in (1, 2, 3000)]
    assert verify(record, receipts=receipts).valid
    problem(table.get("/receipt", version=len(played) + 1), 404, "not_found")


@on_one_store
def test_a_past_view_is_what_the_player_saw_at_the_time(api, db, long_game):
    seen = [stalled_game(events).view(2) for events in (100, 255, 256, 257, 4096, 4300)]
    table = stored_table(api, db, long_game)
    for view in seen:
        past = table.view(2, version=view["version"])
        assert past["hash"] == table.events(after=view["version"] - 1, limit=1)[0]["hash"]
        assert past | {"hash": None, "deadline": None} == view | {"hash": None, "deadline": None}


def test_readers_of_a_cold_game_share_one_load(api, db, long_game):
    table, reads = stored_table(api, db, long_game), rows_read(api)
    views = together(*[table.view] * 8)
    assert [view["version"] for view in views] == [len(log_of(long_game))] * 8
    middle = range(EVENTS_PER_PAGE + 1, len(log_of(long_game)))
    assert {reads[version] for version in middle if version % EVENTS_PER_PAGE} == {1}


@on_one_store
def test_readers_who_waited_for_one_load_go_on_in_turn(api, db, long_game, monkeypatch):
    table, gave_way = stored_table(api, db, long_game), set()
    arrived = []
    api.event_hooks = {"request": [arrived.append]}

    def give_way():
        gave_way.add(threading.current_thread())
        eventually(lambda: len(arrived) == 8)
        time.sleep(0.02)  # at each slice of the load, so that the last reader gets to its lock

    monkeypatch.setattr(cache, "give_way", give_way)
    together(*[table.view] * 8)
    assert len(gave_way) == 8


@on_one_store
def test_readers_of_a_damaged_game_are_never_shown_the_part_before_the_damage(api, db, long_game):
    table = stored_table(api, db, long_game)
    damage(db, table.id, 3000, lambda state: None)
    for reply in (*together(*[table.get] * 4), table.post(0, "resign")):
        assert "version 3000" in problem(reply, 500, "game_damaged")["detail"]


@on_one_store
def test_old_events_that_are_damaged_after_the_load_are_not_served(api, db, long_game):
    table = stored_table(api, db, long_game)
    table.view()
    damage(db, table.id, 50, lambda state: state.replace(b'"at":"2', b'"at":"3'))
    assert "version 50" in problem(table.get("/events"), 500, "game_damaged")["detail"]


@pytest.mark.slow
def test_a_stream_from_the_start_sends_every_event_and_then_follows(
    sqlite_db, start_server, long_game
):
    with Http(start_server(sqlite_db).url) as http:
        table, played = stored_table(http, sqlite_db, long_game), long_game.events(1)
        with http.stream("GET", f"{table.url}/stream", headers=table.auth(1)) as live:
            stream = messages(live)
            assert undated(islice(stream, len(played))) == played
            ending = table.act(1, "resign")["events"]
            assert list(stream) == ending
        assert verify(table.read("/record")).valid


@pytest.mark.slow
def test_a_worker_answers_a_later_request_while_it_loads_a_long_game(
    sqlite_db, start_server, long_game
):
    server = start_server(sqlite_db)
    game_id = store_game(sqlite_db, long_game)
    slow, quick = (HTTPConnection("127.0.0.1", server.port, timeout=60) for _ in range(2))
    with closing(slow), closing(quick):
        with server.paused():  # so that both requests are there, in this order, when it looks
            slow.request("GET", f"/v1/games/{game_id}")
            quick.request("GET", "/v1/keys")
        assert (slow.getresponse().status, quick.getresponse().status) == (200, 200)
    log = server.log.read_text()
    assert log.index("/v1/keys") < log.index(game_id[:8])


@on_one_store
def test_the_cache_limit_covers_games_that_are_streamed(start_api, db):
    api = start_api(cache_events=1000)
    tables = [stored_table(api, db, stalled_game(900, seed)) for seed in range(12)]
    before = entries_in_memory()
    with ExitStack() as streams:
        for table in tables:
            streams.enter_context(api.stream("GET", f"{table.url}/stream"))
        assert entries_in_memory() - before <= 1000 + 16 * len(tables)


@on_one_store
def test_a_repeat_gets_its_first_reply_after_that_has_left_memory(start_api):
    table = start_api(cache_events=100).table(rules={"points_to_win": 25})
    seat, action = table.next_move()
    first = table.post(seat, action, key="k")
    table.play(60)
    assert table.post(seat, action, key="k").content == first.content


@on_one_store
@pytest.mark.slow
def test_a_round_that_has_left_memory_is_analysed_whole(start_api, db):
    game = Game({"deck_size": 24, "points_to_win": 3}, seed=1)
    for _ in range(5000):
        if not game.over:
            game.play(game.legal_actions[0])
    log = log_of(game)
    end = [event.type for event in log].index("round_ended") + 1
    table = stored_table(start_api(cache_events=100), db, game)
    expected = analyze_round(replay(log[:3]), log[3:end])
    assert expected["endgame_moves"]
    assert table.read("/analysis", limit=1, revision=2)["rounds"] == [expected]


@on_one_store
def test_the_expert_is_given_all_of_a_round_that_has_left_memory(start_api, monkeypatch):
    given = []

    def think(thinkers, function, bot, seed, view, pages):
        given.append((view["version"], [e["version"] for page in pages() for e in page]))
        return function("steady", seed, view, ())

    monkeypatch.setattr(bot_seats.BackgroundProcesses, "call", think)
    table = start_api(cache_events=100).create(rules={"deck_size": 52})
    table.join("Person")
    table.join(bot="expert")
    for _ in range(25):
        legal = eventually(lambda: table.view(0)["you"]["legal_actions"])
        table.act(0, legal[-1])
    in_first_round = [(last, versions) for last, versions in given if versions[0] == 1]
    assert in_first_round[-1][0] > 50
    assert all(versions == list(range(1, last + 1)) for last, versions in in_first_round)
