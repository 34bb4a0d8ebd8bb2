"""A closed game takes nothing more, whether the operator closed it or it was idle."""

import pytest

from durak_api import ApiError, Client, verify
from tests.support.api import Http, on_one_store, problem
from tests.support.hosting import (
    free,
    hosted,
    join_with,
    keyring,
    listed,
    try_join,
    whole_feed,
)
from tests.support.moderation import (
    REVISIONS,
    SECONDS,
    decisions,
    lobby,
    moderate,
    rebuild_from_nothing,
    require_clean_audit,
)
from tests.support.raw_sql import damage, sql
from tests.support.streams import messages, open_streams
from tests.support.together import eventually, together

HOUR = 3600


@pytest.mark.parametrize("revision", REVISIONS)
def test_a_closed_game_takes_no_move_and_its_record_stays(db, api, revision):
    ring, table = keyring(api), api.create(visibility="public", **REVISIONS[revision])
    join_with(ring, table), table.join("Bo")
    earlier = table.next_move()
    first_reply = table.post(*earlier, key="before").json()
    (seat, move), record, feed = table.next_move(), table.get("/record"), whole_feed(api)
    api.service.follower.close()  # so the store alone must stop the move
    moderate(db, "close", table.id)
    for afterwards in (require_clean_audit, rebuild_from_nothing):
        afterwards(db)
        for action in (move, "resign"):
            problem(table.post(seat, action, key="after"), 409, "game_closed")
        assert table.post(*earlier, key="before").json()["events"] == first_reply["events"]
        api.skip(HOUR)
        api.service.timekeeper.tick()
        assert sql(db, "SELECT id FROM durak_deadlines") == []

        view = table.view(seat, revision=2)
        assert (view["status"], view["closed"], view["deadline"]) == ("playing", True, None)
        assert (view["round"]["turn"], view["you"]["legal_actions"]) == (None, [])
        assert ("closed" in table.view()) == (revision > 1)
        [entry] = listed(api, ring)
        assert (entry["closed"], entry["your_turn"], entry["deadline"]) == (True, False, None)
        assert listed(api, ring, status="playing") == lobby(api) == []
        assert table.get("/record").content == record.content and whole_feed(api) == feed
    assert verify(record.json()).valid


@on_one_store
def test_a_closed_table_seats_nobody_and_stores_no_refusal(db, api):
    table = hosted(api, visibility="public", min_players=2)
    table.join("Ann"), table.join("Bo")
    moderate(db, "close", table.id)
    stored = sql(db, "SELECT count(*) FROM stored_events")
    for reply in (
        try_join(table, {"Idempotency-Key": "k" * 16}, name="Late"),
        try_join(table, table.host, bot="steady"),
        free(table, 0, table.auth(0)),
        api.post(f"{table.url}/start", headers=table.host),
        api.delete(table.url, headers=table.host),
    ):
        problem(reply, 409, "game_closed")
    assert sql(db, "SELECT count(*) FROM stored_events") == stored


def test_bots_stop_without_complaint(db, api, caplog):
    table = api.create(rules={"points_to_win": 25})
    table.join(bot="random"), table.join(bot="random")
    eventually(lambda: table.view()["version"] > 30)
    moderate(db, "close", table.id)
    [(closed_at,)] = sql(db, "SELECT max(originator_version) FROM stored_events")
    other = api.create(rules={"points_to_win": 1, "deck_size": 24})
    other.join(bot="steady"), other.join(bot="steady")
    eventually(lambda: other.view()["status"] == "finished")  # so the bots have had their chance
    assert table.view()["version"] == closed_at and sql(db, "SELECT id FROM durak_bot_turns") == []
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


def test_whoever_waits_on_another_server_is_told_at_once(db, api, start_server):
    table, server = api.table(signatures=True), start_server(db)
    last, waiting_seat = table.view()["version"], 1 - table.view()["round"]["turn"]
    with Http(server.url) as there, Client(server.url) as client:

        def watch():
            with there.stream("GET", f"{table.url}/stream", timeout=SECONDS) as reply:
                return len(list(messages(reply)))

        def play():
            with pytest.raises(ApiError) as refusal:
                client.seat(table.id, table.tokens[waiting_seat]).play(lambda view, events: "take")
            return refusal.value.code

        def close():
            eventually(lambda: open_streams(there) == 3)
            moderate(db, "close", table.id)
            eventually(lambda: open_streams(there) == 0, SECONDS)

        poll = lambda: table.through(there).get("/events", after=last, wait=60)  # noqa: E731
        streamed, polled, played, _ = together(watch, poll, play, close)
        assert (streamed, played) == (last, "game_closed")
        problem(polled, 409, "game_closed")
        problem(table.get("/stream", after=last), 409, "game_closed")
        assert table.events(after=last) == [] and len(table.events(wait=60)) == last


@on_one_store
def test_a_rematch_that_was_closed_before_its_deal_makes_way_for_another(db, api):
    table = api.table()
    table.act(0, "resign")
    first = api.post(f"{table.url}/rematch", headers=table.auth(0)).json()["game"]
    moderate(db, "close", first["id"])
    joins = [api.post(f"{table.url}/rematch", headers=table.auth(seat)) for seat in (1, 0)]
    second = joins[-1].json()["game"]
    assert second["id"] != first["id"] and second["status"] == "playing"


def closed_after(api, hours):
    api.skip(hours * HOUR)
    api.service.idle_tables.sweep()
    return {decision["game"] for decision in decisions(api.service.settings.db)}


def test_a_table_is_idle_from_its_last_event_or_the_end_of_its_clock(db, start_api):
    api = start_api(idle_hours=2)
    empty, busy, ended = api.create(visibility="public"), api.table(), api.table()
    timed = api.table(seconds_per_move=5 * HOUR)
    ended.act(0, "resign")
    assert closed_after(api, 1.5) == set()
    busy.play(1)
    assert closed_after(api, 1) == {empty.id}  # at 2.5 hours
    assert "idle" in problem(try_join(empty, name="Late"), 409, "game_closed")["detail"]
    assert closed_after(api, 1.5) == {empty.id, busy.id}  # at 4
    rebuild_from_nothing(db)
    assert closed_after(api, 2.5) == {empty.id, busy.id}  # at 6.5: the clock ran until 5
    assert closed_after(api, 1) == {empty.id, busy.id, timed.id}
    told = [(each["decision"], each["by"], each["reason"]) for each in decisions(db)]
    assert told == [("game_closed", "server", "Idle for 2 h.")] * 3 and lobby(api) == []
    require_clean_audit(db)


@on_one_store
def test_servers_close_idle_tables_by_themselves_once_each_and_only_if_told_to(db, start_api):
    plain = start_api()
    broken, *tables = (plain.create() for _ in range(4))
    damage(db, broken.id, 1, lambda state: b"[]")
    plain.skip(1000 * HOUR)
    assert not hasattr(plain.service, "idle_tables")
    for api in (start_api(idle_hours=0.5), start_api(idle_hours=0.5)):
        api.skip(HOUR)
    eventually(lambda: all(table.view(revision=2).get("closed") for table in tables))
    assert sorted(each["game"] for each in decisions(db)) == sorted(table.id for table in tables)
