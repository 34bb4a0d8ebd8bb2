import pytest

from durak_api import verify
from durak_api.service.bots.seats import BotSeats
from durak_api.util.times import now_ms, parse_time
from tests.support.api import KNOWN_DEAL, on_one_store, problem

DAY = 24 * 60 * 60


def test_a_timeout_can_be_claimed_by_another_player_once_the_deadline_has_passed(api):
    table = api.table(deals=KNOWN_DEAL, seconds_per_move=600)
    api.skip(500)
    moved = table.act(0, "attack 6C")
    assert parse_time(moved["game"]["deadline"]) == parse_time(moved["events"][0]["at"]) + 600_000
    api.skip(500)
    assert table.view(0)["you"]["legal_actions"] == []
    early = problem(table.post(0, "claim_timeout"), 409, "rule_violation")
    assert early["rule"] == "timeout-needs-deadline"

    api.skip(101)
    problem(table.post(1, "claim_timeout"), 409, "rule_violation")
    [claim] = table.view(0)["you"]["legal_actions"]
    reply = table.act(0, claim)
    timed_out, round_ended, _ = reply["events"]
    assert (timed_out["rule"], timed_out["data"]) == (early["rule"], {"seat": 1, "claimed_by": 0})
    assert (reply["game"]["winners"], reply["game"]["deadline"]) == ([0], None)
    assert len(round_ended["data"]["seed"]) == 64
    assert verify(table.read("/record")).valid


def test_a_game_with_no_clock_or_no_deal_has_no_deadline(api):
    waiting, unclocked = api.create(seconds_per_move=1), api.table()
    waiting.join("Alone")
    api.skip(10**6)
    for table in (waiting, unclocked):
        assert table.view()["deadline"] is None
        problem(table.post(0, "claim_timeout"), 409, "rule_violation")


def test_a_clock_that_steps_back_leaves_a_valid_record(api):
    table = api.table()
    api.skip(-3600)
    table.play(3)
    assert verify(table.read("/record")).valid


@pytest.mark.parametrize("moves_since", [0, 3])
def test_a_turn_runs_out_on_time_after_a_clock_that_ran_a_day_fast_is_corrected(
    start_api, moves_since
):
    start = now_ms()
    api = start_api(clock=lambda: start)
    api.skip(DAY)
    table = api.table(deals=KNOWN_DEAL, seconds_per_move=60)
    api.skip(-DAY)
    for _ in range(moves_since):
        table.view()
        api.skip(50)
        table.act(*table.next_move())
    view, now = table.view(), start + moves_since * 50_000
    assert parse_time(view["deadline"]) == now + 60_000

    rival = 1 - view["round"]["turn"]
    elsewhere = table.through(start_api(clock=lambda: now))
    elsewhere.http.skip(60)
    assert elsewhere.view()["deadline"] == view["deadline"]
    problem(elsewhere.post(rival, "claim_timeout"), 409, "rule_violation")
    elsewhere.http.skip(1)
    [claim] = elsewhere.view(rival)["you"]["legal_actions"]
    assert elsewhere.act(rival, claim)["game"]["winners"] == [rival]
    dates = [event["at"] for event in table.events()]
    assert dates == sorted(dates) and verify(table.read("/record")).valid


@on_one_store
def test_a_clock_that_is_set_back_twice_in_one_turn_still_lets_it_run_out(start_api):
    start = now_ms()
    api = start_api(clock=lambda: start)
    table = api.table(seconds_per_move=60)
    for days in (1, 2):
        api.skip(-DAY)
        assert parse_time(table.view()["deadline"]) == start - days * DAY * 1000 + 60_000


@on_one_store
def test_a_bots_turn_that_was_left_behind_by_a_fast_clock_is_played(api, monkeypatch):
    table = api.create(deals=KNOWN_DEAL)
    table.join("Person")
    table.join(bot="steady")
    with monkeypatch.context() as patch:
        patch.setattr(BotSeats, "wake", lambda seats, state: None)
        api.skip(DAY)
        table.act(0, "attack 6C")
        api.skip(-DAY)
    assert [event["type"] for event in table.events(after=8, wait=30)] == ["defended"]
