import random
import time

import pytest

from durak.model.cards import ordered_deck
from durak_api import verify
from durak_api.service.bots import budget as bot_budget
from durak_api.service.bots import seats as bot_seats
from durak_api.store.read_models.lobby import BOT_TURNS
from scripts.random_play import random_rules
from tests.support.api import KNOWN_DEAL, Api, on_one_store, problem
from tests.support.sizes import sized
from tests.support.together import eventually


def finished(table):
    return eventually(lambda: (view := table.view())["status"] == "finished" and view)


@pytest.mark.bulk
@pytest.mark.parametrize("seed", range(sized(1, full=3)))
def test_bots_fill_any_table_and_their_moves_are_ordinary_events(start_api, seed):
    api, _second_server = start_api(), start_api()
    table = api.create(rules={**random_rules(random.Random(seed)), "points_to_win": 1})
    for seat in range(table.players):
        assert "token" not in table.join(bot=["random", "steady"][seat % 2])
    assert finished(table)["winners"]
    assert verify(table.read("/record")).valid
    assert api.service.store.query(BOT_TURNS) == []


@on_one_store
def test_the_expert_thinks_in_another_process_and_its_games_can_be_analysed(api):
    table = api.create(rules={"points_to_win": 1, "deck_size": 24})
    table.join(bot="expert")
    table.join(bot="random", name="Lucky")
    assert [(p["name"], p["bot"]) for p in finished(table)["players"]] == [
        ("expert", "expert"),
        ("Lucky", "random"),
    ]
    [analysis] = table.read("/analysis")["rounds"]
    assert analysis["round"] == 1 and analysis["judged_moves"] > 0


@on_one_store
def test_a_bot_is_given_its_seats_view_and_events_and_nothing_more(api, monkeypatch):
    given = []

    def think(thinkers, function, *arguments, pages):
        arguments += ([event for page in pages() for event in page],)
        given.append(arguments)
        return function("steady", *arguments[1:])

    monkeypatch.setattr(bot_seats.BackgroundProcesses, "call", think)
    table = api.create(deals=KNOWN_DEAL)
    table.join("Person")
    table.join(bot="expert")
    table.act(0, "attack 6C")
    [(_, _, view, events)] = eventually(lambda: given)
    assert view["you"]["hand"] == "7C 9C JC KC 7D 8D".split()
    assert [e["private"] for e in events if "private" in e] == [
        {"hands": [{"seat": 1, "cards": view["you"]["hand"]}]}
    ]


def test_a_bot_whose_turn_it_was_at_a_crash_moves_after_the_restart(db, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, Api(db, tmp_path) as doomed:
        patch.setattr(bot_seats.BotSeats, "wake", lambda seats, state: None)
        table = doomed.create(deals=KNOWN_DEAL)
        table.join("Person")
        table.join(bot="steady")
        table.act(0, "attack 6C")
        doomed.service.close()
        patch.undo()
    with Api(db, tmp_path) as restarted:
        [event] = table.through(restarted).events(after=8, wait=30)
        assert (event["type"], event["data"]) == ("defended", {"seat": 1, "card": "7C"})


def bots_only(api, bot="steady", **rules):
    table = api.create(rules=rules)
    for _ in range(2):
        table.join(bot=bot)
    return table


def moves_made(table):
    return sum(event["rule"] is None for event in table.events(after=3))


@pytest.mark.parametrize("bot", ["steady", "expert"])
def test_tables_of_bots_share_a_budget_that_never_holds_back_a_persons_opponent(
    sqlite_db, tmp_path, bot
):
    began, rate, saved_up = time.monotonic(), 0.1, 2
    with Api(sqlite_db, tmp_path, bot_only_moves=rate) as api:
        tables = [bots_only(api, bot) for _ in range(5)]
        eventually(lambda: sum(map(moves_made, tables)) >= saved_up)
        mine = api.create(deals=KNOWN_DEAL)
        mine.join("Person")
        mine.join(bot=bot)
        for _ in range(8):  # at the budget's rate, each reply would take a minute
            mine.act(0, eventually(lambda: mine.view(0)["you"]["legal_actions"])[0])
        made = sum(map(moves_made, tables))
        assert made <= saved_up + 1 + rate * (time.monotonic() - began)


def test_tables_of_bots_finish_after_their_saved_budget_is_gone(sqlite_db, tmp_path, monkeypatch):
    monkeypatch.setattr(bot_budget, "_BURST_SECONDS", 0.01)
    with Api(sqlite_db, tmp_path, bot_only_moves=200) as api:
        tables = [bots_only(api, points_to_win=1, deck_size=24) for _ in range(3)]
        assert all(finished(table)["winners"] for table in tables)


def test_slow_moves_use_up_the_budget_by_their_time():
    budget = bot_budget.Budget(moves_a_second=1000)
    assert budget.spend(seconds=3) == 0  # a fifth of the 20 seconds saved up is 4
    assert 400 < budget.spend(seconds=101) <= 500


@on_one_store
def test_analysis_covers_only_ended_rounds_and_is_cached(start_api):
    api = start_api(rate_limit=True, analysis_limit="1/hour")
    table = api.table(rules={"deck_size": 24}, deals=[{"dealer": 0, "deck": ordered_deck(24)}])
    table.play(until=lambda view: view["round"]["pile_count"] == 0)
    assert table.read("/analysis") == {"rounds": [], "rounds_ended": 0}
    table.play(until=lambda view: view["last_result"])
    first = table.read("/analysis")
    assert first["rounds"][0]["mistakes"]
    for mistake in first["rounds"][0]["mistakes"]:
        legal = table.view(mistake["seat"], version=mistake["version"] - 1)["you"]["legal_actions"]
        assert mistake["better"] in legal and mistake["better"] != mistake["played"]
        assert "version_before" not in mistake  # the first revision's replies are closed
    asked = table.read("/analysis", revision=2)["rounds"][0]["mistakes"]
    assert asked == [
        {**each, "version_before": each["version"] - 1} for each in first["rounds"][0]["mistakes"]
    ]
    assert table.read("/analysis") == first  # no new work, so the limit is not touched
    table.act(0, "resign")
    problem(table.get("/analysis"), 429, "rate_limited")
