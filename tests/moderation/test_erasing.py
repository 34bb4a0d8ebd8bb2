"""With erasable names, an erased name is nowhere, and every other name stays."""

import hashlib
import json
import re

import pytest

from durak_api import verify
from durak_api.service.maintenance import rebuilding
from tests.support.api import Api, Http, Table, on_one_store, problem
from tests.support.cli import durak
from tests.support.hosting import (
    bearer,
    created_by,
    free,
    hosted,
    join_with,
    keyring,
    listed,
    start,
    whole_feed,
)
from tests.support.moderation import (
    decisions,
    erase,
    every_row,
    lobby,
    moderate,
    names_in,
    rebuild_from_nothing,
    require_clean_audit,
)
from tests.support.raw_sql import sql
from tests.support.together import together

NAME, REFERENCE = "Zebulon Quill", "member-zq-77"
ONE_ROUND = {"points_to_win": 1, "deck_size": 24}
PSEUDONYM = re.compile("Player [0-9a-f]{8}")


@pytest.fixture
def api(start_api):
    return start_api(names="erasable")


def traces(text):
    return re.findall("zebulon|quill|zq-77", text.lower())


def played_to_the_end(http, ring):
    """Returns the table, and its keyed requests as ways to repeat them."""
    table = created_by(http, ring, rules=ONE_ROUND, visibility="public", reference="club")
    url, person = f"{table.url}/players", {"name": NAME, "reference": REFERENCE}
    keyed = [lambda: http.post(url, json=person, headers=ring | {"Idempotency-Key": "j" * 16})]
    table.tokens[0] = keyed[0]().json()["token"]
    join_with(ring, table, "Bo", reference="member-bo")
    seat, move = table.next_move()
    keyed.append(lambda: table.post(seat, move, key="move"))
    assert keyed[-1]().status_code == 200
    table.play()
    return table, keyed


def every_reply(table, ring):
    http, last = table.http, table.view()["version"]
    views = [table.get(seat=seat, version=v) for seat in (None, 0, 1) for v in (2, 3, 9, last)]
    of_the_game = ["", "/events", "/stream", "/record", "/receipt", "/rematch"]
    lists = ["games", "events", "keyring/games", "keyring/events?views=true", "keyring/stats"]
    replies = [
        *views,
        table.get(reveal=True),
        table.get("/record", format="notation"),
        *(table.get(path, 1) for path in of_the_game),
        *(http.get(f"/v1/{path}", headers=ring) for path in lists),
        http.get("/v1/keyring/stats?table_reference=club", headers=ring),
        http.get("/metrics"),
    ]
    assert [reply.text for reply in replies if reply.status_code != 200] == []
    return "\n".join(reply.text for reply in replies)


def every_export(db, folder, key_file):
    def export(*options):
        result = durak("export", "--db", db, "--key-file", key_file, *options)
        assert result.exit_code == 0, result.output
        return result.output

    export("--format", "csv", "-o", folder / "tables")
    tables = "".join(path.read_text("utf-8") for path in (folder / "tables").iterdir())
    return export() + export("--public", "--manifest", "-", "-o", folder / "public") + tables


def test_an_erased_name_is_nowhere_and_the_record_is_what_it_was(db, start_server, tmp_path):
    server = start_server(db, env={"DURAK_NAMES": "erasable", "DURAK_LOG_LEVEL": "debug"})
    with Http(server.url) as http:
        ring = keyring(http)
        table, keyed = played_to_the_end(http, ring)
        record = table.get("/record").content
        assert names_in(table.view()) == names_in(lobby(http, player=NAME)[0]) == [NAME, "Bo"]
        assert {"zebulon", "zq-77"} < set(traces(every_reply(table, ring)))
        assert all(traces(repeat().text) for repeat in keyed) and traces(every_row(db))

        erased = erase(table, 0)
        logged = [e["data"]["name"] for e in table.events() if e["type"] == "player_joined"]
        assert names_in(erased.json()) == [logged[0], "Bo"] and PSEUDONYM.fullmatch(logged[0])
        for afterwards in (require_clean_audit, rebuild_from_nothing):
            afterwards(db)
            repeats = [repeat() for repeat in keyed]
            assert [reply.status_code for reply in repeats] == [201, 200]
            assert traces(every_reply(table, ring) + "".join(r.text for r in repeats)) == []
            assert traces(every_row(db)) == lobby(http, player=NAME) == []
            assert table.get("/record").content == record and verify(json.loads(record)).valid
            stats = http.get("/v1/keyring/stats", headers=ring).json()
            assert (stats["games"], [p["reference"] for p in stats["players"]]) == (
                2,
                ["member-bo"],
            )

    copy = tmp_path / "copy.db"
    assert durak("store", "copy", db, copy).exit_code == 0
    assert traces(copy.read_bytes().decode("latin-1")) == []
    assert traces(every_export(db, tmp_path, server.key_file)) == []
    assert traces(server.log.read_text() + moderate(db, "log")) == []
    with Api(str(copy), tmp_path) as restored:
        assert names_in(table.through(restored).view()) == [logged[0], "Bo"]
        assert [entry.get("reference") for entry in listed(restored, ring)] == ["member-bo", None]


@on_one_store
def test_the_log_has_no_hash_from_which_a_name_could_be_guessed(db, start_api):
    plain_hash = hashlib.sha256(b'{"name":"Zebulon Quill"}').hexdigest()[:32]
    erasable, permanent = start_api(names="erasable"), start_api()
    keyed = {"json": {"name": NAME}, "headers": {"Idempotency-Key": "k" * 16}}
    url = f"{erasable.create().url}/players"
    first = erasable.post(url, **keyed)
    assert plain_hash not in every_row(db)
    assert permanent.post(url, **keyed).json() == first.json()
    problem(erasable.post(url, **keyed | {"json": {"name": "Bo"}}), 409, "idempotency_key_reused")
    permanent.post(f"{permanent.create().url}/players", **keyed)
    assert plain_hash in every_row(db)


def test_a_server_that_has_not_heard_of_an_erasure_does_not_write_the_name_back(db, start_api):
    here, there = start_api(names="erasable"), start_api(names="erasable")
    ring, table = keyring(here), here.create(visibility="public")
    join_with(ring, table, NAME)
    table.join("Bo")
    seat, move = table.through(there).next_move()
    there.service.follower.close()
    assert erase(table, 0).status_code == 200
    assert traces(json.dumps(table.through(there).act(seat, move))) == traces(every_row(db)) == []


def test_erasures_that_race_with_moves_leave_nothing(db, start_api):
    here, there = start_api(names="erasable"), start_api(names="erasable")
    ring, table = keyring(here), here.create(visibility="public", rules={"players": 4})
    for seat in range(4):
        join_with(ring, table, f"{NAME} {seat}", reference=f"{REFERENCE} {seat}")
    elsewhere = table.through(there)
    _, replies = together(lambda: table.play(30), lambda: [erase(elsewhere, s) for s in range(4)])
    assert [reply.status_code for reply in replies] == [200] * 4
    assert traces(every_row(db) + table.get().text) == []
    require_clean_audit(db)


def test_a_rebuild_does_not_bring_back_a_name_that_is_erased_while_it_runs(db, api, monkeypatch):
    table = api.create(visibility="public")
    table.join(NAME), table.join("Bo"), table.act(0, "resign")
    sql(db, "DELETE FROM durak_lobby")
    plan = api.service.store.execute_exclusively

    def erase_first(repairs):
        assert erase(table, 0).status_code == 200
        plan(repairs)

    monkeypatch.setattr(api.service.store, "execute_exclusively", erase_first)
    assert rebuilding.rebuild_read_models(api.service.app).mended == 1
    assert traces(every_row(db)) == [] and len(lobby(api)) == 1


@on_one_store
def test_an_erased_name_that_is_restored_from_a_backup_is_not_shown_and_is_rebuilt_away(
    db, start_api
):
    table = start_api(names="erasable").create()
    table.join(NAME)
    erase(table, 0)
    sql(db, "INSERT INTO durak_names VALUES (?, 2, ?)", table.id, NAME)
    assert traces(table.through(start_api()).get().text) == []
    assert "names_and_references" in durak("audit", "--db", db).output
    assert durak("store", "rebuild", "--db", db).exit_code == 0
    assert traces(every_row(db)) == []


def test_names_and_references_survive_a_rebuild_a_copy_and_a_rematch(db, api, start_api, tmp_path):
    ring = keyring(api)
    table = created_by(api, ring, rules={"players": 4}, visibility="public", reference="club")
    join_with(ring, table, "Åse", reference="member-1")
    join_with(ring, table, NAME, reference=REFERENCE)
    table.join("Robo", bot="steady"), table.join(bot="random")
    table.act(0, "resign")
    gone = names_in(erase(table, 1).json())[1]
    rebuild_from_nothing(db)

    permanent = start_api()  # the setting is off here, and yet no name may reach the log
    for seat in (0, 1):
        again = permanent.post(f"{table.url}/rematch?seat={seat}", headers=ring).json()["game"]
    assert names_in(again) == names_in(table.view()) == ["Åse", gone, "Robo", "random"]
    logged = "".join(
        bytes(state).decode() for (state,) in sql(db, "SELECT state FROM stored_events")
    )
    assert "Åse" not in logged and "Robo" not in logged and traces(every_row(db)) == []

    assert durak("store", "copy", db, tmp_path / "copy.db").exit_code == 0
    with Api(str(tmp_path / "copy.db"), tmp_path) as restored:
        assert [names_in(game) for game in lobby(restored, player="åse")] == [names_in(again)] * 2
        assert names_in(Table(restored, again).view()) == names_in(again)
        entries = [(e.get("reference"), e["table_reference"]) for e in listed(restored, ring)]
        assert entries == [(None, "club"), ("member-1", "club")] * 2


@on_one_store
def test_only_the_seat_or_its_keyring_erases_and_a_repeat_stores_nothing(db, api):
    ring, table = keyring(api), hosted(api, players=3, visibility="public")
    join_with(ring, table, NAME), table.join("Bo")
    problem(api.delete(f"{table.url}/players/0/name"), 401, "unauthorized")
    problem(erase(table, 0, keyring(api)), 401, "unauthorized")
    for headers in (table.auth(1), table.host):
        problem(erase(table, 0, headers), 403, "forbidden")
    problem(erase(table, 2, ring), 403, "forbidden")
    problem(erase(table, "x", ring), 404, "not_found")
    assert names_in(table.view()) == [NAME, "Bo"]
    assert erase(table, 0, ring).json() == erase(table, 0).json() == table.view(0)
    [decision] = decisions(db)
    assert (decision["decision"], decision["seat"], decision["by"]) == ("name_erased", 0, "player")


@on_one_store
def test_after_an_early_start_the_right_person_is_erased(api):
    ring = keyring(api)
    table = created_by(api, ring, hosted=True, rules={"players": 4}, min_players=2)
    for name in ("Ann", NAME, "Bo"):
        seen = join_with(ring, table, name)["game"]["version"]
    free(table, 0, ring)
    assert names_in(start(table, ring).json()) == [NAME, "Bo"]
    assert names_in(table.view(version=seen))[1:] == [NAME, "Bo"]
    erased = erase(table, 1, ring, seen_version=seen).json()
    assert (erased["you"]["seat"], names_in(erased)[1]) == (0, "Bo")
    assert traces(table.get().text + table.get(version=seen).text) == []


@on_one_store
def test_someone_who_left_and_came_back_is_erased_from_both_visits(db, api):
    ring, table = keyring(api), hosted(api, visibility="public")
    join_with(ring, table, NAME, reference=REFERENCE)
    free(table, 0, table.auth(0))
    assert set(traces(every_row(db))) == {"zq-77"}  # the name went with the seat
    join_with(ring, table, NAME, reference=REFERENCE)
    erase(table, 0)
    assert traces(every_row(db) + json.dumps(whole_feed(api, ring))) == []
    require_clean_audit(db)


@on_one_store
@pytest.mark.parametrize("is_erased_already", [False, True])
def test_a_late_repeat_does_not_erase_whoever_has_the_seat_by_then(api, is_erased_already):
    ring, table = keyring(api), hosted(api, visibility="public")
    seen = join_with(ring, table, NAME, reference=REFERENCE)["game"]["version"]
    keyed = ring | {"Idempotency-Key": "once"}
    if is_erased_already:
        erase(table, 0)
    assert erase(table, 0, keyed).json()["you"]["seat"] == 0
    free(table, 0, ring)
    join_with(ring, table, "Bo", reference="member-bo")
    assert erase(table, 0, keyed).json() == table.view()
    problem(erase(table, 0, ring, seen_version=seen), 409, "stale_version")
    problem(erase(table, 0, keyed, seen_version=seen), 409, "idempotency_key_reused")
    assert (names_in(table.view()), listed(api, ring)[0]["reference"]) == (["Bo"], "member-bo")


def test_the_reference_of_someone_who_left_is_erased_by_the_keyring_or_the_operator(db, api):
    ring, tables = keyring(api), [hosted(api, visibility="public") for _ in range(2)]
    for table in tables:
        join_with(ring, table, NAME, reference=REFERENCE)
        free(table, 0, table.auth(0))
        join_with(ring, table, "Bo", reference="member-bo")
    left = next(event for event in whole_feed(api, ring) if event["type"] == "player_left")
    when = {"seen_version": left["version"] - 1}
    problem(erase(tables[0], left["seat"], keyring(api), **when), 409, "stale_version")
    assert erase(tables[0], left["seat"], ring, **when).json()["you"] is None

    [found] = map(json.loads, moderate(db, "find", REFERENCE, "--json").splitlines())
    assert (found["game"], found["seat"]) == (tables[1].id, None)
    assert "the reference is erased" in moderate(db, "erase", "--name", found["name"])
    assert traces(every_row(db) + json.dumps(whole_feed(api, ring))) == []
    assert [(names_in(e), e["reference"]) for e in listed(api, ring)] == [(["Bo"], "member-bo")] * 2
    require_clean_audit(db)


@on_one_store
def test_a_name_in_the_log_cannot_be_erased_though_its_reference_is(db, start_api):
    earlier = start_api()
    ring, table = keyring(earlier), earlier.create()
    join_with(ring, table, "Ann", reference=REFERENCE)
    table = table.through(start_api(names="erasable"))
    table.join("Bo")
    for _ in range(2):
        problem(erase(table, 0), 409, "name_not_erasable")
    assert names_in(table.view()) == ["Ann", "Bo"] and traces(every_row(db)) == []
    assert [each["decision"] for each in decisions(db)] == ["reference_erased"]
    said = moderate(db, "erase", table.id, 0, exit_code=1)
    assert "in the log, so it cannot be erased. You can hide the game." in said
    told = [api.get("/v1/presets?revision=3").json() for api in (earlier, table.http)]
    assert [presets["erasable_names"] for presets in told] == [False, True]


def test_the_operator_erases_a_name_in_every_game_and_a_bots_name_too(db, api):
    tables = [api.create(visibility=visibility) for visibility in ("public", "unlisted", "public")]
    tables[0].join(NAME), tables[1].join("Bo"), tables[1].join(f" {NAME.upper()}")
    tables[2].join(f"{NAME}ington"), tables[2].join("Rude word", bot="steady")
    said = moderate(db, "erase", "--name", NAME.lower(), "--reason", "Asked by letter")
    assert said.splitlines() == [
        f"Game {tables[0].id}, seat 0: the name is erased.",
        f"Game {tables[1].id}, seat 1: the name is erased.",
    ]
    assert "No player has that name" in moderate(db, "erase", "--name", NAME, exit_code=1)
    assert "was erased already" in moderate(db, "erase", tables[0].id, 0)
    moderate(db, "erase", tables[2].id, 1)
    shown = [name for table in tables for name in names_in(table.view())]
    assert [name for name in shown if not PSEUDONYM.fullmatch(name)] == ["Bo", f"{NAME}ington"]
    assert "rude" not in every_row(db).lower()


@on_one_store
def test_a_token_that_has_been_replaced_erases_nothing(start_api):
    here, there = start_api(names="erasable"), start_api(names="erasable")
    table = here.create()
    table.join(NAME), table.join("Bo")
    table.through(there).view(0)
    new = here.post(f"{table.url}/token", headers=table.auth(0)).json()["token"]
    problem(erase(table.through(there), 0), 401, "unauthorized")
    assert erase(table.through(there), 0, bearer(new)).status_code == 200
