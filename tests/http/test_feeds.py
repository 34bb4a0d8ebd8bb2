import json
import sqlite3
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice

import pytest

from durak_api.service.live.feed_pages import PageSize
from durak_api.service.live.presence import Presence
from durak_api.store.read_models.feed_index import FeedIndex
from tests.support.api import KNOWN_DEAL, on_one_store, problem
from tests.support.bounded import as_long_as
from tests.support.cli import durak
from tests.support.hosting import free, hosted, invite, join_with, keyring, page, whole_feed
from tests.support.raw_sql import damage, sql
from tests.support.sizes import sized
from tests.support.streams import open_streams
from tests.support.together import eventually

_ONLY_IN_FEEDS = ("game", "seat", "cursor")


def by_seat(feed):
    found = defaultdict(list)
    for event in feed:
        plain = {name: value for name, value in event.items() if name not in _ONLY_IN_FEEDS}
        found[event["game"], event.get("seat")].append(plain)
    return found


def feed_messages(reply):
    for line in reply.iter_lines():
        if line.startswith("id: "):
            cursor = line[4:]
        elif line.startswith("data: "):
            event = json.loads(line[6:])
            assert event["cursor"] == cursor
            yield event


@pytest.mark.parametrize("limit", [1, 3, 1000])
def test_a_feed_gives_each_game_from_its_start_as_the_seat_sees_it(api, limit):
    ring, public, unlisted = keyring(api), api.create(visibility="public"), api.create()
    public.join("Rival")
    join_with(ring, unlisted)
    join_with(ring, public)
    join_with(ring, unlisted)
    for table in (public, unlisted):
        table.play(6)
    assert by_seat(whole_feed(api, ring, limit=limit)) == {
        (table.id, seat): table.events(seat)
        for table, seat in ((public, 1), (unlisted, 0), (unlisted, 1))
    }
    everyones = whole_feed(api, limit=limit)
    assert by_seat(everyones) == {(public.id, None): public.events()}
    assert unlisted.id not in repr(everyones)


@on_one_store
def test_every_events_own_cursor_resumes_just_after_it(api):
    ring, table = keyring(api), api.create(rules={"players": 3})
    table.join("First")
    join_with(ring, table)
    join_with(ring, table)
    feed = whole_feed(api, ring)
    for place, event in enumerate(feed, 1):
        assert whole_feed(api, ring, event["cursor"]) == feed[place:]
    assert page(api, ring, cursor="now") == {"events": [], "cursor": feed[-1]["cursor"]}
    assert page(api, cursor="now") == {"events": [], "cursor": "start"}


def test_a_feed_ends_for_a_seat_when_it_is_freed(api):
    ring, table = keyring(api), hosted(api, players=2)
    invite(table, 0, ring)
    new = free(table, 0, table.host).json()["invitation"]
    invite(table, 0, invitation=new)
    invite(table, 1)
    kinds = [event["type"] for event in whole_feed(api, ring)]
    assert kinds == ["game_created", "player_joined", "player_left"]


@pytest.mark.bulk
def test_two_servers_append_at_once_and_a_reader_who_hops_between_them_misses_nothing(start_api):
    servers = [start_api(), start_api()]
    ring = keyring(servers[0])

    def play(number):
        table = servers[number % 2].create(visibility="public")
        table.join("Rival")
        join_with(ring, table)
        table.play(12, seed=number)
        return table

    feeds = {"public": [], "keyring": []}
    with ThreadPoolExecutor(6) as threads:
        playing = [threads.submit(play, number) for number in range(sized(6, full=12))]
        for turn in as_long_as(lambda: not all(each.done() for each in playing)):
            for name, feed in feeds.items():
                cursor = feed[-1]["cursor"] if feed else "start"
                reader = ring if name == "keyring" else None
                feed += page(servers[turn % 2], reader, cursor=cursor, limit=7, wait=0.05)["events"]
    for name, reader, seat in (("public", None, None), ("keyring", ring, 1)):
        feed = feeds[name] + whole_feed(servers[0], reader, feeds[name][-1]["cursor"])
        assert by_seat(feed) == {
            (each.result().id, seat): each.result().events(seat) for each in playing
        }


@pytest.mark.parametrize("path", ["/v1", "/v1/keyring"])
def test_a_waiting_reader_is_woken_from_either_server_and_a_stream_resumes(start_api, path):
    here, there = start_api(), start_api()
    ring, table = keyring(here), here.create(deals=KNOWN_DEAL, visibility="public")
    join_with(ring, table)
    table.join("Rival")
    with here.stream("GET", f"{path}/stream", headers=ring) as live:
        stream = feed_messages(live)
        *_, last = islice(stream, 7)
        with ThreadPoolExecutor() as threads:
            query = {"cursor": last["cursor"], "wait": 60}
            poll = threads.submit(there.get, f"{path}/events", params=query, headers=ring)
            eventually(lambda: open_streams(there) == 1)
            table.act(0, "attack 6C")
            assert poll.result(30).json()["events"] == [next(stream)]
    resume = ring | {"Last-Event-ID": last["cursor"]}
    with there.stream("GET", f"{path}/stream?cursor=now", headers=resume) as live:
        assert next(feed_messages(live))["version"] == 8


@pytest.mark.parametrize("since", [0, 1, 5], ids=["behind", "different", "ahead"])
def test_a_cursor_whose_event_the_store_has_lost_is_told_to_start_again(start_api, db, since):
    api = start_api()
    ring, table = keyring(api), api.create(deals=KNOWN_DEAL, visibility="public")
    join_with(ring, table)
    table.join("Rival")
    table.act(0, "attack 6C")
    *_, kept, lost = whole_feed(api, ring)
    with ThreadPoolExecutor() as threads:
        query = {"cursor": lost["cursor"], "wait": 60}
        poll = threads.submit(api.get, "/v1/keyring/events", params=query, headers=ring)
        eventually(lambda: open_streams(api) == 1 and api.service.follower._bookmark.position == 10)
        sql(db, "DELETE FROM durak_feeds WHERE place = 10")
        damage(db, table.id, 8, lambda state: None)
        problem(poll.result(30), 409, "stale_cursor")
    if since:
        table.act(0, "attack 8C")
        table.play(since - 1)
    for path in ("keyring/events", "keyring/stream", "events", "stream"):
        stale = api.get(f"/v1/{path}", params={"cursor": lost["cursor"]}, headers=ring)
        problem(stale, 409, "stale_cursor")
    assert by_seat(whole_feed(api, ring, kept["cursor"]))[table.id, 0] == table.events(0, after=7)


@on_one_store
def test_another_keyrings_cursor_shows_nothing(api):
    ring, other = keyring(api), keyring(api)
    join_with(ring, api.create())
    query = {"cursor": whole_feed(api, ring)[0]["cursor"]}
    problem(api.get("/v1/keyring/events", params=query, headers=other), 409, "stale_cursor")


@on_one_store
def test_a_damaged_game_does_not_stop_the_feed_for_the_others(api, db, caplog):
    broken, sound = api.table(visibility="public"), api.table(visibility="public")
    damage(db, broken.id, 5, lambda state: b"not JSON")
    feed = by_seat(whole_feed(api))
    assert [event["version"] for event in feed[broken.id, None]] == [1, 2, 3, 4, 6, 7]
    assert feed[sound.id, None] == sound.events() and "is damaged" in caplog.text


def test_rebuilding_gives_the_same_feeds_cursors_and_lists(api, db):
    ring, table = keyring(api), hosted(api, players=2, visibility="public")
    for leaves in (True, False):
        join_with(ring, table)
        assert not leaves or free(table, 0, ring).status_code == 200
    table.join("Rival")
    table.play(5)
    join_with(ring, api.create())

    def read_models():
        listed = api.get("/v1/keyring/games", headers=ring).json()
        return whole_feed(api), whole_feed(api, ring), listed

    before = read_models()
    for name in ("durak_feeds", "durak_keyring_seats"):
        sql(db, f"DELETE FROM {name}")
    for _ in range(2):
        assert durak("store", "rebuild", "--db", db).exit_code == 0
        assert read_models() == before


@on_one_store
def test_a_read_does_the_same_work_however_many_events_and_tables_there_are(api, db):
    ring, work = keyring(api), []
    for tables in (3, 60):
        for _ in range(tables):
            api.table(visibility="public")
            join_with(ring, api.create())
        [(feed,)] = sql(db, "SELECT DISTINCT keyring FROM durak_keyring_seats")
        with closing(sqlite3.connect(db)) as connection:
            statement, steps = FeedIndex("rowid").rows_from(feed, 0, 0, 3), []
            connection.execute(*statement).fetchall()  # the first reads the schema too
            connection.set_progress_handler(lambda: steps.append(1), 1)
            assert len(connection.execute(*statement).fetchall()) == 3
        work.append(len(steps))
    assert work[0] == work[1] > 0


@on_one_store
def test_an_event_that_comes_just_after_a_waiting_readers_look_is_not_slept_through(api):
    service, read = api.service, api.service.feeds.pages.read

    def read_and_then_create(*arguments):
        service.feeds.pages.read, found = read, read(*arguments)
        api.create(visibility="public")
        eventually(lambda: service.follower._feeds_told == service.store.position())
        return found

    service.feeds.pages.read = read_and_then_create
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(
            service.feeds.wait, "public", "start", PageSize(10), 3600, Presence()
        )
        try:
            assert [event["type"] for event in waiting.result(30).events] == ["game_created"]
        finally:
            service.feeds.release_waiters()


@on_one_store
@pytest.mark.parametrize(
    ("headers", "after_the_id"),
    [
        ({"Accept": "text/event-stream", "Pragma": "no-cache"}, ["event: cursor", "data", ""]),
        ({"Accept": "text/event-stream"}, ["", ": heartbeat", ""]),
    ],
    ids=["EventSource", "any other client"],
)
def test_a_stream_from_now_gives_its_id_at_once(api, headers, after_the_id):
    api.create(visibility="public")
    cursor = whole_feed(api)[-1]["cursor"]
    with api.stream("GET", "/v1/stream?cursor=now", headers=headers) as live:
        assert list(islice(live.iter_lines(), 5)) == [": open", f"id: {cursor}", *after_the_id]
