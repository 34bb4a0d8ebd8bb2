"""No request does much work at a stretch. Work is counted here, and timed in the benchmark."""

import socket
import sys
import unicodedata

import httpx
import pytest

from durak import notation
from durak_api.http.app import OPERATIONS
from durak_api.server import client_socket
from durak_api.service import pacing
from scripts.benchmark.run import Run
from scripts.benchmark.strangers.cases import all_cases
from scripts.benchmark.strangers.heavy_games import largest_game, store_heavy_games
from scripts.benchmark.strangers.written_games import costly_texts
from tests.support.api import Api, on_one_store, problem
from tests.support.hosting import join_with, keyring, page

# Calls of functions, Python's or built in. A move makes about 2,000, and takes under a millisecond.
MOST_CALLS_AT_A_STRETCH = 150_000
TEXTS = dict(costly_texts())
HEADER = "Rules: podkidnoy\nPlayers: A, B\nTrump: AS\n"


@pytest.fixture(scope="module")
def heavy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("heavy")
    db = str(folder / "durak.db")
    cases = list(all_cases(store_heavy_games(Run(folder, 0, scale=0.1), db)))
    with Api(db, folder, stream_seconds=0.001) as api:
        for path in ("/", "/docs", "/rules", "/problems"):  # a template is compiled only once
            api.get(path)
        yield api, cases


def as_request(raw):
    head, _, body = raw.partition(b"\r\n\r\n")
    line, *fields = head.decode().split("\r\n")
    method, target, _ = line.split()
    headers = httpx.Headers([tuple(field.split(": ", 1)) for field in fields])
    return httpx.Request(method, f"http://durak{target}", headers=dict(headers), content=body)


def longest_stretch(work):
    """The most calls that it makes without giving way, and its result."""
    stretches = [0]

    def count(frame, event, argument):
        if event == "call" and frame.f_code.co_name == "give_way":
            stretches.append(0)
        elif event in ("call", "c_call"):
            stretches[-1] += 1

    sys.setprofile(count)
    try:
        result = work()
    finally:
        sys.setprofile(None)
    return max(stretches), result


@pytest.mark.slow
def test_the_benchmark_has_a_case_for_every_route(heavy):
    api, cases = heavy
    router, reached = api.app.url_map.bind("durak"), set()
    for request in (as_request(raw) for case in cases for raw in set(case.requests)):
        reached.add(router.match(request.url.path, request.method)[0])
    assert set(api.app.view_functions) - reached == {"pages.without_the_slash"}
    assert {operation.handler.__name__ for operation in OPERATIONS} <= reached


@pytest.mark.slow
def test_no_case_of_the_benchmark_works_long_without_giving_way(heavy, monkeypatch):
    api, cases = heavy

    def give_way():
        """A pacer takes every chance to call this, whatever the machine's speed."""

    monkeypatch.setattr(pacing, "_SLICE_SECONDS", 0, raising=False)
    monkeypatch.setattr(pacing, "give_way", give_way)
    too_long = {}
    for case in cases:
        request = as_request(case.requests[0])
        if "Transfer-Encoding" not in request.headers:  # that is the socket's part, tested below
            api.service.cache.clear()
            calls, reply = longest_stretch(lambda: api.send(request))
            assert reply.status_code in (*case.statuses, 204), case.title
            if calls > MOST_CALLS_AT_A_STRETCH:
                too_long[case.title] = calls
    assert too_long == {}


@pytest.mark.parametrize("title", TEXTS)
def test_a_written_game_is_normalised_about_once_and_in_short_pieces(title, monkeypatch):
    text, normalize, lengths = TEXTS[title], unicodedata.normalize, []

    def counted(form, piece):
        lengths.append(len(piece))
        assert len(piece) <= 1200 and sum(lengths) <= 2 * len(text)
        return normalize(form, piece)

    monkeypatch.setattr(unicodedata, "normalize", counted)
    assert notation.check(text).verdict in ("legal", "illegal", "unreadable")


def test_a_word_past_the_limit_is_refused_for_its_length():
    def detail(length):
        return notation.check(HEADER + "\u00e9" * length + " take").fault.detail

    assert "is not a player" in detail(1200) and "over 1,200 characters" in detail(1201)


def test_a_move_with_more_cards_than_any_deck_is_refused_before_it_is_tried():
    def fault(cards):
        return notation.check(HEADER + "A attack " + "6C " * cards).fault.detail

    assert "No deck" not in fault(52) and fault(53) == "No deck has 53 cards to play."


@on_one_store
@pytest.mark.slow
def test_a_keyrings_page_keeps_to_its_size_and_the_next_goes_on_from_it(api):
    ring, tables = keyring(api), [api.create(**largest_game()) for _ in range(20)]
    for table in tables:
        join_with(ring, table)
    first = api.get("/v1/keyring/events", headers=ring)
    assert 2**20 - 2**16 < len(first.content) <= 2**20 + 100
    events = first.json()["events"] + page(api, ring, cursor=first.json()["cursor"])["events"]
    assert [(e["game"], e["version"]) for e in events] == [
        (t.id, v) for t in tables for v in (1, 2)
    ]


@on_one_store
def test_too_much_of_anything_is_refused_in_a_few_words(api):
    for body, cause in [
        ({"deals": [{}] * 257}, "deals: Longer than maximum length 256."),
        ({"rules": dict.fromkeys(map(str, range(101)))}, "rules: Has 101 fields"),
    ]:
        assert problem(api.post("/v1/games", json=body), 422, "invalid_field")["detail"].startswith(
            cause
        )
    assert api.get("/healthz", headers={"Cookie": "a" * 31_000}).status_code == 200
    refusal = problem(api.get("/healthz", headers={"Cookie": "a" * 33_000}), 400, "bad_request")
    assert "32 KiB" in refusal["detail"]


def test_a_connection_gives_way_while_a_long_request_comes_and_between_piled_up_ones(monkeypatch):
    pauses = []
    monkeypatch.setattr(client_socket, "give_way", lambda: pauses.append(1), raising=False)
    near, far = socket.socketpair()
    with near, far:
        connection = client_socket.ClientSocket(near)
        for _ in range(3):  # moves, one at a time
            far.sendall(b"x" * 2000)
            connection.recv(8192)
            connection.begin_reply()
            connection.idle = True
        assert pauses == []
        connection.begin_reply()
        assert len(pauses) == 1
        connection.idle = True
        far.sendall(b"x" * 40_960)
        assert [len(connection.recv(65_536)) for _ in range(10)] == [4096] * 10
        assert len(pauses) == 11
