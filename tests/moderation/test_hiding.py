"""A hidden game is for its players alone, and the public feed has no gap or repeat."""

import random
from collections import defaultdict

import pytest

from durak_api.http.app import OPERATIONS
from tests.support.api import Http, on_one_store, problem
from tests.support.hosting import (
    bearer,
    created_by,
    hosted,
    join_with,
    keyring,
    listed,
    page,
    try_join,
    whole_feed,
)
from tests.support.moderation import (
    REVISIONS,
    SECONDS,
    lobby,
    moderate,
    rebuild_from_nothing,
    require_clean_audit,
)
from tests.support.streams import messages, open_streams
from tests.support.together import eventually, together


def versions_by_game(events):
    found = defaultdict(list)
    for event in events:
        found[event["game"]].append(event["version"])
    return dict(found)


def all_versions(table):
    return list(range(1, table.view(0)["version"] + 1))


@pytest.mark.parametrize("revision", REVISIONS)
def test_a_hidden_game_is_gone_for_all_but_its_players_and_comes_back(db, api, revision):
    ring, table = keyring(api), api.create(visibility="public", **REVISIONS[revision])
    join_with(ring, table, "Rude"), table.join("Bo")
    other = api.table(visibility="public")
    assert table.view().get("rules_revision", 1) == revision
    moderate(db, "hide", table.id)
    for afterwards in (require_clean_audit, rebuild_from_nothing):
        afterwards(db)
        assert [game["id"] for game in lobby(api)] == [other.id] and not lobby(api, player="Rude")
        assert versions_by_game(whole_feed(api)) == {other.id: all_versions(other)}
        problem(table.get(), 410, "game_hidden")
        seat = table.view(0)["round"]["turn"]
        table.act(seat, table.view(seat)["you"]["legal_actions"][0])
        assert versions_by_game(whole_feed(api, ring)) == {table.id: all_versions(table)}
        assert listed(api, ring)[0]["hidden"] and table.view(1, revision=2)["hidden"]
        assert ("hidden" in table.view(1)) == (revision > 1)

    moderate(db, "show", table.id)
    for afterwards in (require_clean_audit, rebuild_from_nothing):
        afterwards(db)
        assert "hidden" not in table.view(revision=2) | listed(api, ring)[0]
        assert [game["id"] for game in lobby(api, player="Rude")] == [table.id]
        expected = {each.id: all_versions(each) for each in (table, other)}
        assert versions_by_game(whole_feed(api)) == expected


@on_one_store
def test_every_route_of_a_hidden_game_refuses_strangers_and_serves_its_own(db, api):
    ring = keyring(api)
    table = created_by(api, ring, hosted=True, visibility="public", rules={"players": 3})
    table.join("Rude")
    moderate(db, "hide", table.id)
    eventually(lambda: api.service.cache.find(table.id).history.moderation.is_hidden, SECONDS)
    routes = [
        (op.method, op.path.format(game_id=table.id, seat=0))
        for op in OPERATIONS
        if op.about_a_game and op.handler.__name__ != "replace_token"
    ]
    strangers = [{}, bearer("guess"), bearer("keyring-guess"), keyring(api), api.table().auth(0)]
    for method, path in [*routes, ("GET", f"/v1/rules?game={table.id}")]:
        for headers in strangers:
            problem(api.request(method, path, headers=headers), 410, "game_hidden")
    problem(api.post(f"{table.url}/token", headers=bearer("guess")), 401, "unauthorized")

    for headers in (table.auth(0), ring, bearer(table.created["host_token"])):
        for path in ("", "/events", "/record", "/receipt", "/analysis"):
            assert api.get(table.url + path, headers=headers).status_code == 200
    replace = {"url": f"{table.url}/token", "headers": bearer(table.tokens[0], key="k" * 16)}
    assert api.post(**replace).json()["token"] == api.post(**replace).json()["token"]
    assert api.delete(table.url, headers=ring).status_code == 200


def test_a_server_that_has_not_heard_yet_lets_no_stranger_join(db, api):
    table = api.create(visibility="public")
    api.service.follower.close()
    moderate(db, "hide", table.id)
    problem(try_join(table, name="Late"), 410, "game_hidden")
    moderate(db, "show", table.id)
    assert table.join("Late")["seat"] == 0


@on_one_store
def test_the_rematch_of_a_hidden_game_is_unlisted(db, api):
    table = api.table(visibility="public")
    table.act(0, "resign")
    moderate(db, "hide", table.id)
    joins = [api.post(f"{table.url}/rematch", headers=table.auth(seat)) for seat in (0, 1)]
    game = joins[-1].json()["game"]
    assert (game["status"], game["visibility"], lobby(api)) == ("playing", "unlisted", [])


def test_open_streams_on_every_server_follow_at_once(db, start_server):
    servers = [start_server(db), start_server(db)]
    with Http(servers[0].url) as here, Http(servers[1].url) as there:
        table = here.table(visibility="public")
        last, (seat, move) = table.view()["version"], table.next_move()

        def watch(http, headers=None):
            url = f"{table.url}/stream?after={last}"
            with http.stream("GET", url, headers=headers, timeout=SECONDS) as reply:
                return next(messages(reply), None)

        def hide_and_move():
            eventually(lambda: (open_streams(here), open_streams(there)) == (2, 2))
            moderate(db, "hide", table.id)
            eventually(lambda: (open_streams(here), open_streams(there)) == (0, 1), SECONDS)
            return table.act(seat, move)["events"][0]

        *spectators, poll, player, moved = together(
            lambda: watch(here),
            lambda: watch(there),
            lambda: table.get("/events", after=last, wait=60),
            lambda: watch(there, table.auth(seat)),
            hide_and_move,
        )
        assert spectators == [None, None] and player == moved
        problem(poll, 410, "game_hidden")

        def show():
            eventually(lambda: open_streams(there) == 1)
            moderate(db, "show", table.id)

        feed, _ = together(lambda: page(there, cursor="now", wait=60), show)
        assert versions_by_game(feed["events"]) == {table.id: all_versions(table)}


def test_a_reader_that_keeps_up_gets_each_event_once_however_games_come_and_go(db, api):
    tables, luck = [api.table(visibility="public") for _ in range(3)], random.Random(1)
    seen, hidden, cursor = [], set(), "start"

    def keep_up():
        nonlocal cursor
        news = whole_feed(api, cursor=cursor, limit=luck.choice([1, 2, 1000]))
        assert not hidden & {event["game"] for event in news}
        seen.extend(news)
        cursor = seen[-1]["cursor"]  # which may be that of a game that is hidden next

    for _ in range(40):
        keep_up()
        table = luck.choice(tables)
        if luck.random() < 0.4:
            hidden ^= {table.id}
            moderate(db, "hide" if table.id in hidden else "show", table.id)
        else:
            seat = table.view(0)["round"]["turn"]
            table.act(seat, table.view(seat)["you"]["legal_actions"][0])
    for game in sorted(hidden):
        hidden.remove(game)
        moderate(db, "show", game)
        keep_up()
    keep_up()
    assert versions_by_game(seen) == {table.id: all_versions(table) for table in tables}
    assert [event["at"] for event in seen] != sorted(event["at"] for event in seen)  # some waited
    for afterwards in (require_clean_audit, rebuild_from_nothing):
        afterwards(db)
        assert whole_feed(api) == seen


@on_one_store
def test_a_cursor_inside_a_hidden_game_stays_good_and_shows_no_more_of_it(db, api):
    table = hosted(api, players=2, visibility="public")
    moderate(db, "hide", table.id)
    for _ in range(2):
        try_join(table, table.host, bot="steady", name="Rude")
        api.delete(f"{table.url}/players/0", headers=table.host)
    moderate(db, "show", table.id)
    cursors = [event["cursor"] for event in whole_feed(api)]
    assert len(cursors) == 5
    moderate(db, "hide", table.id)
    later = api.create(visibility="public")
    for cursor in cursors:
        assert versions_by_game(whole_feed(api, cursor=cursor)) == {later.id: [1]}
    problem(
        api.get(f"/v1/keyring/events?cursor={cursors[0]}", headers=keyring(api)),
        409,
        "stale_cursor",
    )
