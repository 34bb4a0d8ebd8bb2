import re
from itertools import combinations

import pytest

from durak_api.service.lists.lobby import lobby_page
from durak_api.service.maintenance.rebuilding import rebuild_read_models
from durak_api.settings import is_postgres
from durak_api.store import open_for, open_store
from durak_api.store.purpose import Purpose
from durak_api.store.read_models import lobby
from durak_api.store.read_models.lobby import LobbyQuery
from durak_api.util.times import now_ms
from tests.support.bounded import as_long_as
from tests.support.raw_sql import READ_MODELS, sql

DAY = 24 * 3600


def listed(api, **query):
    reply = api.get("/v1/games", params=query)
    assert reply.status_code == 200, reply.text
    return [game["id"] for game in reply.json()["games"]]


def some_games(api):
    api.table()
    waiting = api.create(visibility="public")
    waiting.join("Зоя")
    api.skip(10)
    playing = api.table(visibility="public", rules={"preset": "podkidnoy"})
    api.skip(10)
    finished = api.table(visibility="public")
    finished.act(0, "resign")
    return waiting.id, playing.id, finished.id


def test_public_games_are_listed_newest_first_by_status_preset_player_and_date(api):
    waiting, playing, finished = some_games(api)
    games = api.get("/v1/games").json()["games"]
    assert [game["id"] for game in games] == [finished, playing, waiting]
    assert games[0]["winners"] == [1]
    assert [listed(api, status=s) for s in ("waiting", "playing", "finished")] == [
        [waiting],
        [playing],
        [finished],
    ]
    assert listed(api, preset="basic") == [finished, waiting]
    assert listed(api, player="ЗОЯ") == [waiting]
    assert listed(api, player="player 1", preset="podkidnoy") == [playing]
    assert listed(api, player="Player%") == []
    assert listed(api, since=games[1]["created_at"]) == [finished, playing]
    assert listed(api, until=games[1]["created_at"]) == [waiting]
    assert listed(api, until="2020-01-01") == []


def test_a_cursor_is_stable_while_games_come_and_go(start_api):
    instant = now_ms()
    api = start_api(clock=lambda: instant)  # all created in the same millisecond
    expected = sorted((api.create(visibility="public").id for _ in range(7)), reverse=True)
    seen, query = [], {"limit": 3}
    for _ in as_long_as(lambda: query.get("cursor", "") is not None):
        page = api.get("/v1/games", params=query).json()
        seen += [game["id"] for game in page["games"]]
        query["cursor"] = page["next_cursor"]
        api.skip(1)
        api.table(visibility="public")
    assert seen == expected


def test_a_table_that_nobody_joins_leaves_the_lobby_after_a_day(api):
    waiting, playing, finished = some_games(api)
    api.skip(DAY - 120)
    assert listed(api, status="waiting") == [waiting]
    api.skip(120)
    assert listed(api, status="waiting") == listed(api, player="Зоя") == []
    assert listed(api) == [finished, playing]
    assert api.get(f"/v1/games/{waiting}").status_code == 200


def test_the_lobby_is_rebuilt_from_the_log(api):
    some_games(api)
    before = api.get("/v1/games").content, listed(api, player="Зоя")
    api.service.store.execute([(f"DELETE FROM {table}", ()) for table in READ_MODELS])
    assert listed(api) == []
    assert rebuild_read_models(api.service.app).damaged == []
    assert (api.get("/v1/games").content, listed(api, player="Зоя")) == before


@pytest.mark.parametrize(
    ("name", "search"),
    [("Zoe\u0308", "ZO\u00cb"), ("Андре\u0439", "андреи\u0306"), ("\u1fb4", "\u03b1\u0345\u0301")],
)
def test_a_name_is_found_however_its_accents_are_encoded(api, name, search):
    table = api.create(visibility="public")
    table.join(name)
    api.create(visibility="public").join("Zoe")
    assert listed(api, player=search) == [table.id]
    assert table.view()["players"][0]["name"] == name


def test_a_search_by_player_follows_the_game_from_status_to_status(api):
    def found():
        statuses = ("waiting", "playing", "finished")
        return [status for status in statuses if listed(api, player="Ann", status=status)]

    table = api.create(visibility="public")
    table.join("Ann")
    assert found() == ["waiting"]
    table.join("Bob")
    assert found() == ["playing"]
    table.act(0, "resign")
    assert found() == ["finished"]


def test_a_cursor_and_an_end_date_both_hold(api):
    waiting, playing, _ = some_games(api)
    first = api.get("/v1/games", params={"limit": 1}).json()
    dates = [game["created_at"] for game in api.get("/v1/games").json()["games"]]
    assert listed(api, cursor=first["next_cursor"], until="2999-01-01") == [playing, waiting]
    assert listed(api, cursor=first["next_cursor"], until=dates[1]) == [waiting]


def listing(number, status="playing", preset="basic", name="Ann", revision=1):
    summary = {
        "id": f"{number:032x}",
        "status": status,
        "rules": {"preset": preset},
        "players": [{"name": name}],
    }
    return lobby.list_game(summary, 1, number, revision)


def test_games_of_a_newer_revision_are_shown_only_to_those_who_ask_for_it(db):
    def shown(**given):
        games = lobby_page(store, LobbyQuery(20, 0, **given), None)["games"]
        return [int(game["id"], 16) for game in games]

    with open_store(db) as store:
        store.execute([*listing(1), *listing(2, revision=3), *listing(3, revision=2), *listing(4)])
        assert shown() == shown(player="Ann") == [4, 1]
        assert shown(revision=2) == shown(revision=2, player="Ann") == [4, 3, 1]
        assert shown(revision=3) == [4, 3, 2, 1]


FILTERS = {  # a value, and the column that an index must be searched by
    "status": ("playing", "status"),
    "preset": ("podkidnoy", "preset"),
    "player": ("steady", "name"),
    "since_ms": (100, "created"),
    "until_ms": (2900, "created"),
    "before": ((2800, "a"), "created"),
    "revision": (2, "revision"),
}


def searches(db, statement):
    """For each read of a table, the conditions that narrow it in an index."""
    text, values = statement
    if not is_postgres(db):
        steps = [row[-1] for row in sql(db, f"EXPLAIN QUERY PLAN {text}", *values)]
        return [step.partition(" (")[2] for step in steps if re.search(r"\bdurak_lobby", step)]
    [([plan],)] = sql(db, f"EXPLAIN (FORMAT JSON) {text}", *values)
    nodes = [plan["Plan"]]
    for node in nodes:
        nodes += node.get("Plans", [])
    reads = [node for node in nodes if "Relation Name" in node]
    return [node.get("Index Cond", node.get("Recheck Cond", "")) for node in reads]


def test_every_combination_of_filters_is_searched_for_in_an_index(db):
    statuses, presets = ("waiting", "playing", "finished"), ("basic", "podkidnoy", "perevodnoy")
    games = [
        listing(n, statuses[n % 3], presets[n // 3 % 3], ("Ann", "steady")[n // 9 % 2], 1 + n % 2)
        for n in range(3000)
    ]
    open_store(db).close()
    with open_for(Purpose.MAINTAIN, db) as store:
        store.execute([statement for game in games for statement in game])
    if is_postgres(db):
        sql(db, "ANALYZE")
    for names in (c for size in range(len(FILTERS) + 1) for c in combinations(FILTERS, size)):
        query = LobbyQuery(5, 0, **{name: FILTERS[name][0] for name in names})
        columns = {"status", "revision", *(FILTERS[name][1] for name in names)}
        found = searches(db, lobby.lobby_page(query))
        runs = [search for search in found if not re.match(r"\(?id ?=", search)]  # not a summary's
        assert runs and all(column in run for run in runs for column in columns), (names, found)
