"""Long polls and streams, on real servers."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice

import pytest

from scripts.harness.server import Server
from tests.support.api import KNOWN_DEAL, Http, problem
from tests.support.sizes import sized
from tests.support.streams import messages, open_streams
from tests.support.together import eventually

SHORT = {"points_to_win": 1, "deck_size": 24}


def public(events):
    return [{name: value for name, value in e.items() if name != "private"} for e in events]


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def db(request, tmp_path_factory):
    if request.param == "postgres":
        return request.getfixturevalue("cluster").new_database()
    return str(tmp_path_factory.mktemp("live") / "durak.db")


@pytest.fixture(scope="module")
def server(db, tmp_path_factory):
    env = {"DURAK_HEARTBEAT_SECONDS": "0.1", "DURAK_MAX_STREAMS": "5"}
    with Server(db, tmp_path_factory.mktemp("live"), env=env) as running:
        yield running


@pytest.fixture
def http(server):
    with Http(server.url) as client:
        eventually(lambda: open_streams(client) == 0)
        yield client


@pytest.mark.bulk
def test_a_stream_is_filtered_resumes_anywhere_and_ends_with_the_game(http):
    table = http.table(rules=SHORT)
    url = f"{table.url}/stream"
    with http.stream("GET", url, headers=table.auth(1)) as live:
        assert live.headers["Content-Type"].startswith("text/event-stream")
        stream = messages(live)
        start = list(islice(stream, 7))
        assert start == table.events(1)
        assert [hand["seat"] for hand in start[4]["private"]["hands"]] == [1]
        table.play()
        whole = public(table.events())
        assert public([*start, *stream]) == whole

    for after in [*range(0, len(whole), sized(10, full=1)), len(whole) - 1]:
        resumed = http.get(url, params={"after": 1}, headers={"Last-Event-ID": str(after)})
        assert public(messages(resumed)) == whole[after:]
    assert http.get(url, params={"after": len(whole)}).status_code == 204
    assert table.read("/events", after=len(whole), wait=60) == {"events": [], "version": len(whole)}


def test_a_long_poll_returns_with_the_next_event_or_empty_when_time_is_up(http):
    table = http.table(deals=KNOWN_DEAL)
    assert table.read("/events", after=7, wait=0.05) == {"events": [], "version": 7}
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(table.events, 1, after=7, wait=60)
        eventually(lambda: open_streams(http) == 1)
        played = table.act(0, "attack 6C")["events"]
        assert waiting.result(60) == played
    page = table.read("/events", after=2, limit=3)
    assert ([event["version"] for event in page["events"]], page["version"]) == ([3, 4, 5], 8)


def test_streams_are_capped_moves_are_not_and_a_vanished_reader_frees_its_place(http):
    table = http.table(deals=KNOWN_DEAL)
    with ExitStack() as readers:
        streams = [
            readers.enter_context(http.stream("GET", f"{table.url}/stream")) for _ in range(5)
        ]
        lines = streams[0].iter_lines()
        assert ": heartbeat" in islice(lines, 40)
        for refused in (table.get("/stream"), table.get("/events", after=7, wait=1)):
            problem(refused, 429, "too_many_streams")
            assert int(refused.headers["Retry-After"]) > 0
        table.act(0, "attack 6C")
    eventually(lambda: open_streams(http) == 0)


def test_a_reader_that_never_reads_holds_nobody_up(http):
    table = http.create(rules={"players": 6, "points_to_win": 12, "deck_size": 52})
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect((http.base_url.host, http.base_url.port))
        stalled.sendall(f"GET {table.url}/stream HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        eventually(lambda: open_streams(http) == 1)
        for seat in range(6):
            table.join(f"Player {seat}")
        with http.stream("GET", f"{table.url}/stream") as live:
            version = table.play(150)["version"]
            assert list(islice(messages(live), version))[-1]["version"] == version


def test_waiting_clients_cost_no_queries_and_share_one_when_another_server_moves(start_api):
    here, there = start_api(cache_events=0), start_api()
    table = there.table(deals=KNOWN_DEAL)
    reads, log = [], here.service.app.raw_events
    read, has_any = log.read, log.store.has_any
    log.read = lambda *a, **k: reads.append(a) or read(*a, **k)
    log.store.has_any = lambda *a: reads.append(a) or has_any(*a)
    with ThreadPoolExecutor(20) as threads:
        polls = [threads.submit(table.through(here).events, after=7, wait=60) for _ in range(20)]
        eventually(lambda: (game := here.service.cache.find(table.id)) and game.waiters == 20)
        one_look = [(table.id,), (f"{table.id}/moderation", f"{table.id}/tokens")]
        assert sorted(reads) == sorted(one_look * 20)
        played = table.act(0, "attack 6C")["events"]
        assert [poll.result(20) for poll in polls] == [played] * 20
    assert reads[40:] == one_look
