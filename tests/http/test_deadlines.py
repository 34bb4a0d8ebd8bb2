"""Deadlines that the server keeps by itself."""

import threading

import pytest

from durak_api import verify
from durak_api.util.times import now_ms, parse_time
from tests.http.test_outages import Clock
from tests.support.api import KNOWN_DEAL, Http, on_one_store, problem
from tests.support.cli import durak
from tests.support.hosting import join_with, keyring, listed
from tests.support.raw_sql import sql
from tests.support.together import eventually, together

DEALT = 7  # the version at which a game for two is ready for its first move


def timed(http, on_timeout, seconds=500):
    return http.table(deals=KNOWN_DEAL, seconds_per_move=seconds, on_timeout=on_timeout)


def types(table, after=DEALT):
    return [event["type"] for event in table.events(after=after)]


def wait_out(api, seconds):
    api.skip(seconds)
    api.service.timekeeper.tick()


def test_under_lose_the_late_player_loses_with_nobody_asking(api):
    table = timed(api, "lose")
    wait_out(api, 400)
    assert table.view()["version"] == DEALT
    api.skip(101)
    assert eventually(lambda: table.view()["winners"]) == [1]
    assert types(table) == ["deadline_passed", "timed_out", "round_ended", "game_ended"]
    assert verify(table.read("/record")).valid


def test_under_claim_nothing_happens_by_itself(api):
    table = api.table(seconds_per_move=500)
    wait_out(api, 9999)
    assert table.view()["version"] == DEALT


@on_one_store
def test_on_timeout_needs_a_clock(api):
    refusal = problem(api.post("/v1/games", json={"on_timeout": "lose"}), 409, "rule_violation")
    assert "seconds_per_move" in refusal["detail"]


def test_a_bot_plays_for_an_away_player_until_they_come_back(api):
    ring = keyring(api)
    table = api.create(deals=KNOWN_DEAL, seconds_per_move=500, on_timeout="autoplay")
    join_with(ring, table)
    table.join("Rival")
    wait_out(api, 501)
    eventually(lambda: table.view()["round"]["turn"] == 1)
    assert types(table) == ["deadline_passed", "went_away", "attacked"]
    assert table.events()[-1]["rule"] == "bot-plays-for-away-player"
    assert table.view(0)["you"]["legal_actions"] == [{"type": "come_back"}]
    assert [(each["away"], each["your_turn"]) for each in listed(api, ring)] == [(True, False)]

    api.skip(400)
    back = table.act(0, "come_back")
    assert parse_time(back["game"]["deadline"]) == parse_time(back["events"][0]["at"]) + 500_000
    assert [player["away"] for player in back["game"]["players"]] == [False, False]
    table.play(6)
    table.act(1, "resign")
    assert verify(table.read("/record")).valid
    text = table.get("/record", format="notation")
    assert text.status_code == 200 and "on_timeout=autoplay" in text.text


def test_a_game_that_everyone_is_away_from_stands_still_and_is_abandoned_after_ten_clocks(api):
    table = timed(api, "autoplay")
    wait_out(api, 501)
    eventually(lambda: table.view()["round"]["turn"] == 1)
    wait_out(api, 501)
    deserted = table.view()
    assert [player["away"] for player in deserted["players"]] == [True, True]
    wait_out(api, 4800)
    assert table.view()["version"] == deserted["version"]
    wait_out(api, 201)
    assert types(table, deserted["version"]) == ["deadline_passed", "round_ended", "game_ended"]
    assert table.view()["winners"] == [] and verify(table.read("/record")).valid
    assert sql(api.service.settings.db, "SELECT * FROM durak_deadlines") == []


def test_three_servers_keep_each_deadline_once(start_api, db):
    servers = [start_api() for _ in range(3)]
    tables = [timed(servers[number % 3], "lose") for number in range(12)]
    together(*(lambda server=server: wait_out(server, 501) for server in servers))
    for table in tables:
        assert types(table) == ["deadline_passed", "timed_out", "round_ended", "game_ended"]
    assert durak("audit", "--db", db).exit_code == 0


def test_a_move_that_came_in_time_beats_the_deadline_however_slow_the_store(api, monkeypatch):
    table = timed(api, "lose")
    arrived, ticked, save = threading.Event(), threading.Event(), api.service.app.save

    def slow_save(*events, **more):
        if events[0].type == "attacked":
            arrived.set()
            assert ticked.wait(60)
        return save(*events, **more)

    def pass_the_deadline():
        assert arrived.wait(60)
        api.skip(501)
        api.service.timekeeper.tick()
        ticked.set()

    monkeypatch.setattr(api.service.app, "save", slow_save)
    move, _ = together(lambda: table.post(0, "attack 6C"), pass_the_deadline)
    assert move.status_code == 200 and types(table)[0] == "attacked"


def test_a_late_move_and_the_deadline_race_to_one_outcome(start_api):
    one, two = start_api(), start_api()
    tables = [timed(one, "lose") for _ in range(6)]
    one.skip(501)
    moves = [lambda table=table: table.post(0, "attack 6C") for table in tables]
    _, *replies = together(lambda: wait_out(two, 501), *moves)
    for table, reply in zip(tables, replies, strict=True):
        if reply.status_code != 200:
            problem(reply, 409, "rule_violation")
        assert types(table)[0] == ("attacked" if reply.status_code == 200 else "deadline_passed")
        assert verify(table.read("/record")).valid


def test_coming_back_while_the_bot_moves_leaves_a_legal_log(start_api):
    one, two = start_api(), start_api()
    table = timed(one, "autoplay")
    for _ in range(5):
        seat, version = table.view()["round"]["turn"], table.view()["version"]
        for server in (two, one):
            server.skip(501)
        table.events(after=version, wait=60)
        assert table.through(two).act(seat, "come_back")["events"][0]["type"] == "came_back"
        back = table.view()["version"]
        table.play(1)
        assert all(e["rule"] != "bot-plays-for-away-player" for e in table.events(after=back))
    table.act(0, "resign")
    assert verify(table.read("/record")).valid


def test_an_outage_puts_the_deadline_off(start_api):
    clock = Clock(start_api)
    api = clock.start()
    table = timed(api, "lose")
    clock.tick(200, api)
    clock.tick(600)
    api.service.timekeeper.tick()
    clock.tick(300, api)
    api.service.timekeeper.tick()
    assert table.view()["version"] == DEALT
    clock.tick(100, api)
    assert eventually(lambda: table.view()["winners"]) == [1]
    assert verify(table.read("/record")).valid


def test_a_clock_that_is_set_back_does_not_stop_the_deadline(api):
    table = timed(api, "lose")
    api.service.timekeeper.tick()
    wait_out(api, -86_400)
    wait_out(api, 400)
    assert table.view()["version"] == DEALT
    wait_out(api, 101)
    assert table.view()["winners"] == [1] and verify(table.read("/record")).valid


@on_one_store
def test_a_wrong_row_holds_up_no_other_deadline_and_a_rebuild_mends_it(api, db):
    wrong, right = timed(api, "lose"), timed(api, "lose")
    sql(db, "UPDATE durak_deadlines SET version = 3 WHERE id = ?", wrong.id)
    wait_out(api, 501)
    assert (wrong.view()["status"], right.view()["status"]) == ("playing", "finished")
    assert "deadline" in durak("audit", "--db", db).output
    assert durak("store", "rebuild", "--db", db).exit_code == 0
    assert eventually(lambda: wrong.view()["winners"]) == [1]


@pytest.mark.slow
def test_a_deadline_outlives_a_killed_server_and_needs_no_client(start_server, db):
    server = start_server(db)
    with Http(server.url) as http:
        table = timed(http, "lose", seconds=5)
        server.kill()
        assert sql(db, "SELECT id FROM durak_deadlines") == [(table.id,)]
        restarted = now_ms()
        server.start()
        eventually(lambda: not sql(db, "SELECT id FROM durak_deadlines"))
        assert parse_time(table.events(after=DEALT)[0]["at"]) > restarted
        assert table.view()["winners"] == [1] and verify(table.read("/record")).valid
