import gc
import time

import pytest

from durak_api.http.limits import client_of
from tests.support.api import KNOWN_DEAL, on_one_store, problem


@on_one_store
def test_creating_and_joining_are_limited_but_a_legal_move_never_is(start_api):
    limits = {"create_limit": "1/hour", "join_limit": "2/hour", "refusal_limit": "1/hour"}
    api = start_api(rate_limit=True, **limits)
    table = api.table(deals=KNOWN_DEAL, rules={"points_to_win": 1})
    problem(table.post(0, "take", key="a"), 409, "rule_violation")
    for reply in (
        api.post("/v1/games"),
        api.post(f"{table.url}/players", json={"name": "Third"}),
        table.post(0, "take", key="b"),
    ):
        problem(reply, 429, "rate_limited")
        assert 0 < int(reply.headers["Retry-After"]) <= 3600
    first = table.act(0, "attack 6C", key="c")
    assert table.play()["status"] == "finished"
    assert table.act(0, "attack 6C", key="c") == first


@pytest.mark.parametrize(("proxies", "second"), [(0, 429), (1, 201)])
@on_one_store
def test_forwarded_headers_count_only_when_configured(start_api, proxies, second):
    api = start_api(rate_limit=True, create_limit="1/hour", trusted_proxies=proxies)
    statuses = [
        api.post("/v1/games", headers={"X-Forwarded-For": address}).status_code
        for address in ("192.0.2.1", "192.0.2.2", "192.0.2.9, 192.0.2.2")
    ]
    assert statuses == [201, second, 429]


@pytest.mark.parametrize(
    "spellings",
    [
        ("192.0.2.1:5000", "192.0.2.1:5001", "192.0.2.1", "[::ffff:192.0.2.1]:80"),
        ("[2001:db8::1]:5000", "[2001:db8::2]:5001", "[2001:db8::1]", "2001:db8::1:80"),
    ],
)
@on_one_store
def test_a_forwarded_port_does_not_make_a_new_client(start_api, spellings):
    api = start_api(rate_limit=True, create_limit="1/hour", trusted_proxies=1)
    statuses = [
        api.post("/v1/games", headers={"X-Forwarded-For": address}).status_code
        for address in (*spellings, "192.0.2.2:5000")
    ]
    assert statuses == [201, 429, 429, 429, 201]


@pytest.fixture
def set_clock(monkeypatch):
    """Stops the system's clock, at so many seconds from now."""
    start = int(time.time())
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: start + seconds)


@on_one_store
def test_every_rate_of_a_limit_holds_and_a_refused_request_uses_up_none(start_api, set_clock):
    api = start_api(rate_limit=True, create_limit="5/second;8/hour")
    waits = []
    for second in (0, 2):
        set_clock(second)
        waits.append([api.post("/v1/games").headers.get("Retry-After") for _ in range(6)])
    assert waits == [[None] * 5 + ["1"], [None] * 3 + ["3598"] * 3]


@on_one_store
def test_a_limit_reached_on_a_fast_clock_does_not_outlast_its_window(start_api, set_clock):
    api = start_api(rate_limit=True, create_limit="1/minute")
    set_clock(86_400)
    api.create()
    set_clock(0)
    api.create()
    assert api.post("/v1/games").headers["Retry-After"] == "60"


@on_one_store
def test_one_client_cannot_store_refusals_without_bound_by_changing_seats(start_api):
    api = start_api(rate_limit=True, refusal_limit="3/hour", trusted_proxies=1)
    tables = [api.table(deals=KNOWN_DEAL) for _ in range(2)]

    def refusals(key):
        keyed = {"Idempotency-Key": key * 32}
        impossible = {"rules": {"players": 6, "deck_size": 24}}
        return [
            tables[0].post(1, "take", key=key).status_code,
            api.post(f"{tables[0].url}/players", json={"name": "X"}, headers=keyed).status_code,
            api.post("/v1/games", json=impossible, headers=keyed).status_code,
        ]

    assert refusals("a") == [409] * 3
    stored = api.service.store.position()
    assert refusals("b") == [429] * 3
    problem(tables[1].post(1, "take", key="b"), 429, "rate_limited")
    assert refusals("a") == [409] * 3  # a repeat stores nothing
    assert api.service.store.position() == stored
    api.headers["X-Forwarded-For"] = "192.0.2.7"
    assert refusals("b") == [409] * 3


@on_one_store
def test_one_seat_cannot_store_refusals_without_bound_by_changing_address(start_api):
    api = start_api(rate_limit=True, refusal_limit="1/hour", trusted_proxies=1)
    table = api.table(deals=KNOWN_DEAL)
    problem(table.post(1, "take", key="a"), 409, "rule_violation")
    api.headers["X-Forwarded-For"] = "192.0.2.7"
    problem(table.post(1, "take", key="b"), 429, "rate_limited")


@on_one_store
def test_one_address_cannot_take_every_stream(start_api):
    api = start_api(rate_limit=True, max_streams_per_client=1)
    table = api.table()
    with api.stream("GET", f"{table.url}/stream") as first:
        assert first.status_code == 200
        problem(table.get("/stream"), 429, "too_many_streams")
    assert table.read("/events", after=7, wait=0.01)["events"] == []


def test_an_ipv6_network_counts_as_one_client():
    assert client_of("2001:db8::1") == client_of("2001:db8::ffff") != client_of("2001:db8:1::1")
    assert client_of("::ffff:192.0.2.1") == client_of("192.0.2.1")


def test_the_cache_is_bounded_and_dropping_it_changes_nothing(start_api):
    small, none = start_api(cache_events=60), start_api(cache_events=0)
    tables = [small.table() for _ in range(6)]
    for table in tables:
        table.play(5)
        table.through(none).play(5)
        assert table.view(0) == table.through(none).view(0)
        assert table.events(1) == table.through(none).events(1)
    gc.collect()
    assert 0 < small.service.cache.weight <= 60 and len(small.service.cache.in_use()) <= 2
    assert none.service.cache.in_use() == []


@on_one_store
def test_a_game_longer_than_the_cache_is_not_replayed_for_every_move(start_api):
    api = start_api(cache_events=40)
    table = api.table()
    version = table.play(40)["version"]
    assert api.service.cache.find(table.id).version == version > 40


@on_one_store
def test_arranged_decks_count_towards_the_cache(start_api):
    api = start_api(cache_events=600)
    for _ in range(4):
        api.create(deals=KNOWN_DEAL * 256)
    gc.collect()
    assert len(api.service.cache.in_use()) == 2
