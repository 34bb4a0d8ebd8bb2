import json

import httpx
import pytest

from durak_api import verify
from tests.support.api import problem
from tests.support.hosting import bearer
from tests.support.streams import messages
from tests.support.together import eventually, together

KEY = "a-key-of-sixteen-or-more"
UNKNOWN = "added_in_a_later_release"


@pytest.mark.parametrize(("fault", "status"), [("rate_limited", 429), ("store_unavailable", 503)])
def test_a_refusal_has_its_real_form_and_does_nothing(sandbox, table, fault, status):
    sandbox.fault("act", fault, times=2)
    sandbox.fault("act", fault, seconds=30)
    for seconds in ("1", "1", "30"):
        reply = table.post(0, "attack 7S", KEY)
        problem(reply, status, fault)
        assert reply.headers["Retry-After"] == seconds
        assert reply.headers["Access-Control-Allow-Origin"] == "*"
        assert table.view()["version"] == 4
    assert table.post(0, "attack 7S", KEY).json()["game"]["version"] == 5


def test_a_bad_gateway_is_html_and_does_nothing(sandbox, table):
    sandbox.fault("act", "bad_gateway")
    assert table.view()["version"] == 4  # another operation does not use it up
    assert [each["times"] for each in sandbox.report()["pending_faults"]] == [1]
    reply = table.post(0, "attack 7S")
    assert (reply.status_code, reply.headers["Content-Type"]) == (502, "text/html; charset=utf-8")
    assert "X-Request-Id" not in reply.headers and table.view()["version"] == 4
    assert sandbox.report()["pending_faults"] == []


@pytest.mark.parametrize(
    ("fault", "cause"), [("lose_reply", "without sending"), ("break_stream", "complete message")]
)
def test_a_lost_reply_comes_after_the_commit(sandbox, table, fault, cause):
    sandbox.fault("act", fault)
    with pytest.raises(httpx.RemoteProtocolError, match=cause):
        table.post(0, "attack 7S", KEY)
    assert table.view()["version"] == 5
    assert table.post(0, "attack 7S", KEY).json()["game"]["version"] == 5


def test_a_stalled_request_that_is_given_up_does_nothing(sandbox, http, table):
    sandbox.fault("act", "stall")
    move = {"type": "attack", "card": "7S"}
    with pytest.raises(httpx.ReadTimeout):
        http.post(f"{table.url}/actions", json=move, headers=table.auth(0), timeout=0.2)
    assert table.view()["version"] == 4
    sandbox.advance(3600)
    assert table.view()["version"] == 4


def test_a_stalled_request_lands_late_once_the_clock_has_moved(sandbox, table):
    def overtake():
        eventually(lambda: not sandbox.report()["pending_faults"])
        table.act(0, "attack 7S")
        sandbox.advance(3600)

    sandbox.fault("act", "stall", seconds=3600)
    late, _ = together(lambda: table.post(0, "attack 7C", expected_version=4), overtake)
    assert problem(late, 409, "stale_version")["version"] == 5


def test_a_stream_breaks_after_its_first_event_and_within_its_second(sandbox, http, table):
    sandbox.fault("stream_events", "break_stream")
    text = b""
    with (
        http.stream("GET", f"{table.url}/stream?after=1") as stream,
        pytest.raises(httpx.RemoteProtocolError),
    ):
        for chunk in stream.iter_bytes():
            text += chunk
    opened, whole, cut = text.decode().split("\n\n")
    assert json.loads(whole.removeprefix("id: 2\ndata: ")) == table.events()[1]
    assert opened == ": open" and cut.startswith("id: 3\ndata: {") and not cut.endswith("}")


def test_a_failover_loses_an_acknowledged_write(sandbox, http, table):
    with http.stream("GET", f"{table.url}/stream?after=4") as stream:
        sandbox.fault("act", "lose_events")
        assert table.post(0, "take").status_code == 409  # so there is nothing to lose yet
        assert [fault["times"] for fault in sandbox.report()["pending_faults"]] == [1]
        assert table.post(0, "attack 7S", KEY).json()["game"]["version"] == 5
        assert table.view()["version"] == 4
        assert table.post(0, "attack 9C", KEY).status_code == 200  # its key is forgotten too
        table.act(1, "resign")
        sent = list(messages(stream))
    assert sent[-8:] == table.events() and verify(table.read("/record")).valid


def test_a_failover_at_a_read_waits_for_a_move_and_loses_the_bots_answer_too(sandbox, table_in):
    table = table_in("against-a-bot")
    sandbox.fault("list_events", "lose_events")
    assert len(table.events()) == 4 and sandbox.report()["pending_faults"]
    table.act(0, "attack 7S")
    assert table.post(0, "take", KEY).status_code == 409  # no move, though it is stored
    assert table.view()["version"] == 6
    assert table.read("/events", after=6) == {"events": [], "version": 4}
    table.act(0, "attack 9C")
    assert table.view()["round"]["table"] == [{"attack": "9C", "defense": "10C"}]


def test_a_position_that_a_failover_brings_back_is_held_to_its_deadline(sandbox, table_in):
    table = table_in("timeout", steps=0)
    sandbox.advance(500)
    table.act(0, "attack 7S")
    sandbox.advance(500)
    sandbox.fault("get_game", "lose_events")
    assert table.view()["winners"] == [1]


def test_a_failover_makes_a_feeds_cursor_stale(sandbox, http):
    table = http.table(visibility="public")
    table.play(moves=1)
    cursor = http.get("/v1/events").json()["cursor"]
    sandbox.fault("list_public_events", "lose_events")
    problem(http.get("/v1/events", params={"cursor": cursor}), 409, "stale_cursor")


def test_unknown_fields_come_at_every_depth_but_not_in_actions_or_hashed_data(sandbox, http, table):
    plain = table.view(0)
    for operation in ("get_game", "act", "stream_events"):
        sandbox.fault(operation, "unknown_fields")
    view = table.view(0)
    assert all(UNKNOWN in part for part in (view, view["round"], view["you"], view["players"][1]))
    assert view["you"]["legal_actions"] == plain["you"]["legal_actions"]
    assert UNKNOWN in problem(table.post(0, "take"), 409, "rule_violation")
    table.act(0, "resign")
    with http.stream("GET", f"{table.url}/stream") as stream:
        streamed = list(messages(stream))
    assert all(event.pop(UNKNOWN) for event in streamed) and streamed == table.events()


def test_a_request_is_judged_by_the_application_as_it_would_be_without_the_sandbox(http):
    json_type = {"Content-Type": "application/json"}
    too_long = b" " * (64 * 1024) + b"{}"
    for content in (too_long, iter([too_long])):
        problem(http.post("/v1/games", content=content, headers=json_type), 413, "body_too_large")
    assert http.post("/v1/games", content=iter([b"{", b"}"]), headers=json_type).status_code == 201
    problem(http.get("/v1/keyring/games", headers=bearer("keyring-x")), 401, "unauthorized")
    assert "POST" in http.options("/v1/games").headers["Access-Control-Allow-Methods"]
    assert "POST" in http.options("/sandbox/clock").headers["Access-Control-Allow-Methods"]
    assert [http.get(page).status_code for page in ("/", "/rules", "/docs")] == [200] * 3
