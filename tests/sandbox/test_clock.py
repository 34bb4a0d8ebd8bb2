from datetime import datetime

import pytest

from durak_api import ApiError, verify
from tests.support.api import KNOWN_DEAL, problem
from tests.support.streams import open_streams
from tests.support.together import eventually, together


def test_a_ten_minute_clock_runs_out_when_it_is_moved_past_the_deadline(sandbox, http):
    table = http.table(deals=KNOWN_DEAL, seconds_per_move=600, on_timeout="lose")
    assert table.view()["deadline"] == "2026-01-01T00:10:00.000Z"
    assert sandbox.advance(600)["now"] == "2026-01-01T00:10:00.000Z"
    assert table.view()["status"] == "playing"
    sandbox.advance(0.001)
    assert table.view()["winners"] == [1]
    assert verify(table.read("/record")).valid


def test_a_claim_is_open_once_the_time_has_passed(sandbox, http):
    table = http.table(deals=KNOWN_DEAL, seconds_per_move=600)
    sandbox.advance(599)
    assert problem(table.post(1, "claim_timeout"), 409, "rule_violation")
    sandbox.advance(2)
    assert table.act(1, "claim_timeout")["game"]["winners"] == [1]


def test_one_long_step_keeps_each_deadline_on_the_way_at_its_own_time(sandbox, http):
    """Two players go away in turn, and ten clocks later the game is abandoned."""
    table = http.table(deals=KNOWN_DEAL, seconds_per_move=60, on_timeout="autoplay")
    sandbox.advance(300 * 24 * 3600)
    dates = [event["at"] for event in table.events() if event["type"] == "deadline_passed"]
    assert dates == [f"2026-01-01T00:{time}Z" for time in ("01:00.001", "02:00.002", "12:00.003")]
    assert verify(table.read("/record")).valid


def test_moving_the_clock_ends_a_long_poll_whose_wait_it_passes(sandbox, http, table):
    def move_the_clock():
        eventually(lambda: open_streams(http) == 1)
        sandbox.advance(59)
        assert open_streams(http) == 1
        sandbox.advance(1)

    poll = http.build_request("GET", f"{table.url}/events?after=4&wait=60", timeout=30)
    reply, _ = together(lambda: http.send(poll), move_the_clock)
    assert reply.json() == {"events": [], "version": 4}


@pytest.mark.parametrize(
    "now", ["2031-05-04T03:02:01Z", datetime.fromisoformat("2031-05-04T06:02:01+03:00")]
)
def test_a_reset_can_start_the_clock_anywhere_and_replies_carry_its_date(sandbox, http, now):
    sandbox.reset(now=now)
    reply = http.post("/v1/games", json={})
    assert reply.headers.get_list("Date") == ["Sun, 04 May 2031 03:02:01 GMT"]
    [created] = http.get(f"{reply.headers['Location']}/events").json()["events"]
    assert created["at"] == "2031-05-04T03:02:01.000Z"


@pytest.mark.parametrize("seconds", [-1, 1e9, "soon", True])
def test_the_clock_goes_only_forward_and_by_at_most_a_year(sandbox, seconds):
    with pytest.raises(ApiError, match=r"advance: .*\[invalid_field\]"):
        sandbox.advance(seconds)
    assert sandbox.advance(0)["now"] == "2026-01-01T00:00:00.000Z"


def test_the_clock_has_an_end(sandbox):
    sandbox.reset(now="2099-12-31")
    for call in (lambda: sandbox.advance(24 * 3600), lambda: sandbox.reset(now="9999-01-01")):
        with pytest.raises(ApiError, match="from 1970 until 2100"):
            call()
