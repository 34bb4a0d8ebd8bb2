"""Clients that are written to be wrong, each beside one that does the same thing rightly."""

import time
from contextlib import suppress
from uuid import uuid4

import httpx
import pytest

from tests.support.api import KNOWN_DEAL
from tests.support.streams import messages

LEAD = {"type": "attack", "card": "7S", "expected_version": 4}


def codes(sandbox):
    return [finding["code"] for finding in sandbox.report()["findings"]]


def quietly(call, *arguments, **options):
    with suppress(httpx.TransportError):
        return call(*arguments, **options)


def read_until_it_breaks(http, path, **headers):
    with suppress(httpx.TransportError), http.stream("GET", path, headers=headers) as stream:
        for _ in stream.iter_bytes():
            pass


@pytest.mark.parametrize(
    ("method", "path", "given", "cause"),
    [
        ("POST", "/v1/games", {"json": {"rulez": {}}}, "rulez"),
        ("POST", "/v1/games", {"content": b"{}"}, "Content-Type"),
        ("GET", "/v1/games?limit=many", {}, "limit"),
        ("GET", "/v1/game", {}, "no such route"),
        ("PUT", "/v1/games", {}, "method"),
        ("GET", "/v1/keyring/games", {}, "Bearer"),
        ("GET", "/v1/keyring/games", {"headers": {"Authorization": "keyring-x"}}, "Bearer"),
    ],
)
def test_a_request_outside_the_contract(sandbox, http, method, path, given, cause):
    reply = http.request(method, path, **given)
    [finding] = sandbox.report()["findings"]
    assert (finding["code"], cause in finding["detail"]) == ("outside_contract", True)
    assert "openapi.yaml" in finding["advice"]
    [request] = finding["requests"]
    assert (request["id"], request["status"]) == (reply.headers["X-Request-Id"], reply.status_code)


def test_a_refusal_within_the_contract_is_no_finding(sandbox, http, table):
    assert table.post(0, {"type": "take", "expected_version": 4}).status_code == 409
    assert table.get(version=99).status_code == http.get("/favicon.ico").status_code == 404
    assert http.get(f"/v1/games/{'0' * 32}").status_code == 404
    assert sandbox.report() == {"findings": [], "pending_faults": [], "request_count": 4}


@pytest.mark.parametrize("fault", ["lose_reply", "break_stream", "bad_gateway"])
@pytest.mark.parametrize(
    ("keys", "how"),
    [(("a", "b"), "a new"), (("a", None), "no"), ((None, None), "no"), (("a", "a"), None)],
)
def test_a_repeat_of_a_move_whose_outcome_is_unknown(sandbox, table, fault, keys, how):
    sandbox.fault("act", fault)
    for key in keys:
        quietly(table.post, 0, LEAD, key)
    found = sandbox.report()["findings"]
    assert [each["code"] for each in found] == (["unsafe_retry"] if how else [])
    for finding in found:
        assert f"with {how} idempotency key" in finding["detail"]
        assert [(r["idempotency_key"], r["fault"]) for r in finding["requests"]] == [
            (keys[0], fault),
            (keys[1], None),
        ]


@pytest.mark.parametrize("second_fault", ["rate_limited", "store_unavailable", "lose_reply"])
@pytest.mark.parametrize(("last_key", "games", "count"), [("a", 1, 0), ("b", 2, 1)])
def test_a_key_must_be_kept_until_it_gets_an_outcome(
    sandbox, http, second_fault, last_key, games, count
):
    sandbox.fault("create_game", "lose_reply")
    sandbox.fault("create_game", second_fault)
    for key in ("a", "a", last_key):
        headers = {"Idempotency-Key": key * 16}
        quietly(http.post, "/v1/games", json={"visibility": "public"}, headers=headers)
        sandbox.advance(2)
    assert len(http.get("/v1/games").json()["games"]) == games
    found = [(each["code"], each["count"]) for each in sandbox.report()["findings"]]
    assert found == [("unsafe_retry", 1)] * count


def test_a_join_that_is_made_anew_with_fresh_entropy_is_a_repeat(sandbox, http):
    table = http.create()
    sandbox.fault("join_game", "lose_reply")
    for _ in range(2):
        me, key = {"name": "Me", "entropy": uuid4().hex}, {"Idempotency-Key": uuid4().hex}
        quietly(http.post, f"{table.url}/players", json=me, headers=key)
    assert len(table.view()["players"]) == 2 and codes(sandbox) == ["unsafe_retry"]


def test_a_new_decision_or_another_request_is_no_repeat(sandbox, http, table):
    sandbox.fault("act", "bad_gateway")
    table.post(0, LEAD, "a")
    table.view(0)
    table.post(0, LEAD, "b")

    sandbox.fault("create_game", "lose_reply")
    for key in ("first", "other", "first"):
        quietly(http.post, "/v1/games", json={}, headers={"Idempotency-Key": key * 4})
    assert codes(sandbox) == []


def test_a_key_that_is_used_for_two_requests(sandbox, table):
    table.post(0, LEAD, "a")
    table.post(0, LEAD | {"card": "7C"}, "a")
    assert codes(sandbox) == ["reused_key"]


@pytest.mark.parametrize("fault", ["rate_limited", "store_unavailable"])
@pytest.mark.parametrize(("waited", "expected"), [(3000, ["early_retry"]), (3600, [])])
def test_a_retry_and_retry_after(sandbox, table, fault, waited, expected):
    sandbox.fault("act", fault, seconds=3600)
    table.post(0, LEAD, "a")
    table.view(0)  # another request need not wait
    sandbox.advance(waited)
    table.post(0, LEAD, "a")
    assert codes(sandbox) == expected


def test_a_client_may_wait_in_real_time_too(sandbox, table):
    sandbox.fault("get_game", "rate_limited")
    time.sleep(int(table.get().headers["Retry-After"]))
    assert table.get().status_code == 200 and codes(sandbox) == []


@pytest.mark.parametrize(
    ("fault", "waited", "expected"),
    [
        ("store_unavailable", 100, []),
        ("store_unavailable", 10, ["early_retry"]),
        ("rate_limited", 100, ["early_retry"]),
    ],
)
def test_after_a_503_a_player_need_wait_only_an_eighth_of_the_clock(
    sandbox, http, fault, waited, expected
):
    table = http.table(deals=KNOWN_DEAL, seconds_per_move=800)
    sandbox.fault("get_game", fault, seconds=3600)
    table.get()
    sandbox.advance(waited)
    table.get()
    assert codes(sandbox) == expected


@pytest.mark.parametrize(
    ("query", "headers", "has_gap"),
    [
        ("", {"Last-Event-ID": "1"}, False),
        ("", {}, False),
        ("", {"Last-Event-ID": "2"}, True),  # the id of the message that was cut
        ("?after=4", {}, True),  # the version of a view
        ("?after=4", {"Last-Event-ID": "1"}, False),
    ],
)
def test_a_resumed_stream(sandbox, http, table_in, query, headers, has_gap):
    table = table_in("draw")
    sandbox.fault("stream_events", "break_stream")
    read_until_it_breaks(http, f"{table.url}/stream")
    table.view()
    read_until_it_breaks(http, f"{table.url}/stream{query}", **headers)
    found = sandbox.report()["findings"]
    assert [each["code"] for each in found] == ["stream_gap"] * has_gap
    assert all("event 2 was never delivered" in each["detail"] for each in found)


def test_a_gap_that_a_poll_has_filled_or_a_first_stream_is_no_finding(sandbox, http, table_in):
    table = table_in("draw")
    sandbox.fault("stream_events", "break_stream")
    read_until_it_breaks(http, f"{table.url}/stream")
    table.events(after=1, limit=3)
    with http.stream("GET", f"{table.url}/stream?after=4") as stream:
        assert next(messages(stream))["version"] == 5
    read_until_it_breaks(http, f"{table.url}/stream?after=5", **table.auth(0))
    assert codes(sandbox) == []


@pytest.mark.parametrize(("after", "expected"), [(5, []), (6, ["stream_gap"])])
def test_a_client_that_closed_its_stream_may_start_again_from_a_view(
    sandbox, http, table, after, expected
):
    with http.stream("GET", f"{table.url}/stream?after=3") as stream:
        assert next(messages(stream))["version"] == 4
    table.act(0, "attack 7S", expected_version=4)
    assert table.view()["version"] == 5
    table.act(1, "defend 8S", expected_version=5)
    with http.stream("GET", f"{table.url}/stream?after={after}") as stream:
        assert stream.status_code == 200
    assert codes(sandbox) == expected


@pytest.mark.parametrize("keeps_cursor", [True, False])
def test_a_resumed_feed(sandbox, http, keeps_cursor):
    sandbox.fault("stream_public_events", "break_stream")
    with http.stream("GET", "/v1/stream?cursor=now") as stream:
        http.create(visibility="public")
        ids = []
        with pytest.raises(httpx.TransportError):
            ids.extend(line[4:] for line in stream.iter_lines() if line.startswith("id: "))
    headers = {"Last-Event-ID": ids[-1]} if keeps_cursor else {}
    with http.stream("GET", "/v1/stream?cursor=now", headers=headers) as stream:
        assert stream.status_code == 200
    assert codes(sandbox) == ([] if keeps_cursor else ["stream_gap"])


def test_moves_that_name_no_position_are_counted_together(sandbox, table):
    table.act(0, "attack 7S", expected_version=4)
    table.act(1, "defend 8S", expected_bout=1)
    assert codes(sandbox) == []
    table.act(0, "attack 7C", seen_version=1)  # which guards nothing without a signature
    table.act(1, "take"), table.act(1, "resign")
    [finding] = sandbox.report()["findings"]
    assert [finding[k] for k in ("code", "operation", "count")] == ["unguarded_move", "act", 2]


@pytest.mark.parametrize("path", ["", "/events?after=4", "/events?after=4&wait=0.001"])
def test_a_busy_poll(sandbox, http, table, path):
    for _ in range(40):
        http.get(table.url + path)
    assert codes(sandbox) == ["busy_poll"]


def test_a_poll_that_waits_or_gets_news_is_not_busy(sandbox, http):
    table = http.table(deals=KNOWN_DEAL)
    for _ in range(20):
        table.view()
        sandbox.advance(1)
    for _ in range(20):
        seat, move = table.next_move()
        table.act(seat, move, expected_version=table.view()["version"])
        http.get("/v1/presets")
    assert codes(sandbox) == []
