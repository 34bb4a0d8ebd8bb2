"""Each way in which a replaced token could still act or see, with the race forced."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from durak_api.application.events import DurakEvent
from durak_api.store import open_store
from durak_api.store.batch import ExpectedVersion
from durak_api.store.errors import Conflict
from durak_api.store.migrations import STORE_FORMAT
from tests.support.api import KNOWN_DEAL, on_one_store, problem
from tests.support.hosting import bearer, free, hosted, invite, join_with, keyring, try_join
from tests.support.raw_sql import connect, sql
from tests.support.saving import read, save
from tests.support.together import eventually

KEY = {"Idempotency-Key": "0123456789abcdef"}
RESIGN = {"type": "resign"}


def replace(table, headers, **query):
    reply = table.http.post(f"{table.url}/token", headers=headers, params=query)
    assert reply.status_code == 200, reply.text
    return bearer(reply.json()["token"])


def replace_keyring(http, ring):
    return bearer(http.post("/v1/keyring/token", headers=ring).json()["token"])


def interrupt(api, method, meanwhile, *, when=lambda stream: True, afterwards=False):
    """Do something else, once, just before or after this server next calls its store."""
    store = api.service.store
    original = getattr(store, method)

    def interrupted(*arguments, **options):
        if not when(options.get("originator_id")):
            return original(*arguments, **options)
        setattr(store, method, original)
        if not afterwards:
            meanwhile()
        result = original(*arguments, **options)
        if afterwards:
            meanwhile()
        return result

    setattr(store, method, interrupted)


def test_an_append_is_refused_if_an_earlier_one_in_its_commit_has_moved_its_end(db):
    with open_store(db) as store, ThreadPoolExecutor() as threads:
        with store._commits._writing:
            first = threads.submit(save, store, [DurakEvent("tokens", 1, "replaced", {})])
            eventually(lambda: len(store._commits._waiting) == 1)
            late = threads.submit(
                save,
                store,
                [DurakEvent("game", 1, "move", {})],
                expected=[ExpectedVersion("tokens", 0)],
            )
            eventually(lambda: len(store._commits._waiting) == 2)
        first.result(30)
        assert isinstance(late.exception(30), Conflict) and read(store, "game") == []


def test_postgres_checks_an_end_only_once_it_has_the_logs_lock(postgres_db):
    waiting = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))"
    with open_store(postgres_db) as store, connect(postgres_db) as other:
        other.execute(f"SET durak.server_format = '{STORE_FORMAT}'")
        with ThreadPoolExecutor() as threads, other.transaction():
            other.execute("INSERT INTO stored_events VALUES ('tokens', 1, 'replaced', '{}')")
            late = threads.submit(
                save,
                store,
                [DurakEvent("game", 1, "move", {})],
                expected=[ExpectedVersion("tokens", 0)],
            )
            eventually(lambda: other.execute(waiting).fetchall())
            other.execute("COMMIT AND CHAIN")
        assert isinstance(late.exception(30), Conflict) and read(store, "game") == []


@pytest.mark.parametrize(
    ("held", "command"),
    [
        *(("seat", each) for each in ("move", "refused move", "leave", "token", "rematch")),
        *(("keyring", each) for each in ("move", "refused move", "leave", "token", "rematch")),
        ("seat", "second in a rematch"),
        ("keyring", "join"),
    ],
)
def test_a_command_in_flight_when_its_token_is_replaced_stores_nothing(
    start_api, db, held, command
):
    here, there = start_api(), start_api()
    ring, table = keyring(here), hosted(here, players=2, deals=KNOWN_DEAL)
    invite(table, 0, ring)
    if command not in ("leave", "join"):
        invite(table, 1)
    if "rematch" in command:
        table.act(1, "resign")
    if command == "second in a rematch":
        assert here.post(f"{table.url}/rematch", headers=table.auth(1)).status_code == 201
    old, log = ring if held == "keyring" else table.auth(0), []

    def replace_it():
        if held == "keyring":
            replace_keyring(there, old)
        else:
            replace(table.through(there), old)
        log.extend(sql(db, "SELECT count(*) FROM stored_events"))

    method, path, body = {
        "move": ("POST", "actions", RESIGN),
        "refused move": ("POST", "actions", {"type": "take"}),
        "leave": ("DELETE", "players/0", None),
        "token": ("POST", "token", None),
        "join": ("POST", "players", {"name": "Thief", "invitation": table.invitations[1]}),
    }.get(command, ("POST", "rematch", None))
    interrupt(here, "insert_events", replace_it)
    reply = here.request(method, f"{table.url}/{path}", json=body, headers=old | KEY)
    problem(reply, 401, "unauthorized")
    assert sql(db, "SELECT count(*) FROM stored_events") == log


def test_a_token_is_not_replaced_for_a_seat_that_has_just_been_freed(start_api):
    table = hosted(start_api())
    invite(table, 0)
    elsewhere = table.through(start_api())
    interrupt(table.http, "insert_events", lambda: free(elsewhere, 0, table.host))
    problem(table.http.post(f"{table.url}/token", headers=table.auth(0)), 401, "unauthorized")


@pytest.mark.parametrize("path", ["{game}", "{game}/events", "/v1/keyring/games"])
def test_a_keyring_is_shown_nothing_that_came_after_its_token_was_replaced(api, path):
    old, table, later = keyring(api), api.create(deals=KNOWN_DEAL), api.create()
    join_with(old, table)
    table.join("Rival")

    def replace_and_play():
        join_with(replace_keyring(api, old), later)
        table.act(0, "attack 6C")

    def is_the_keyring(stream):
        return stream.startswith("keyrings/")

    interrupt(api, "select_events", replace_and_play, when=is_the_keyring, afterwards=True)
    reply = api.get(path.format(game=table.url), headers=old)
    assert reply.status_code == 401 or reply.json().get("version") == 7, reply.text


@pytest.mark.parametrize(("action", "first_status"), [("attack 6C", 200), ("take", 409)])
def test_a_server_whose_cache_lags_repeats_no_outcome_to_the_old_token(
    start_api, action, first_status
):
    table = start_api().table(deals=KNOWN_DEAL)
    lagging = start_api()
    lagging.service.follower.close()  # so that only a request can bring its cache up to date
    stale = table.through(lagging)
    stale.view(0)
    stale.tokens = dict(table.tokens)
    table.tokens[0] = replace(table, table.auth(0))["Authorization"].split()[1]
    assert table.post(0, action, key="1").status_code == first_status
    problem(stale.post(0, action, key="1"), 401, "unauthorized")


@pytest.mark.parametrize("between", [0, 150])
def test_a_keyrings_repeated_replacement_brings_no_token_back(start_api, between):
    api = start_api()
    ring, table = keyring(api), api.create()
    join_with(ring, table)
    for _ in range(between):
        replace(table, ring)
    first = replace(table, ring | KEY)
    second = replace(table, first)
    for server in (api, start_api()):
        assert replace(table.through(server), ring | KEY) == first
        problem(server.get(table.url, headers=first), 401, "unauthorized")
        assert server.get(table.url, headers=second).json()["you"]["seat"] == 0


@on_one_store
def test_one_key_gives_each_seat_of_a_keyring_a_token_of_its_own(api):
    ring, table = keyring(api), api.create()
    for _ in range(2):
        join_with(ring, table)
    tokens = [replace(table, ring | KEY, seat=seat) for seat in (0, 1)]
    assert [api.get(table.url, headers=each).json()["you"]["seat"] for each in tokens] == [0, 1]
    for seat in (0, 1):
        problem(table.get(seat=seat), 401, "unauthorized")


@on_one_store
def test_each_removal_gives_an_invitation_that_no_earlier_guest_has_had(api):
    table = hosted(api)
    withdrawn = []
    for _ in range(3):
        invite(table, 0)
        withdrawn.append(table.invitations[0])
        table.invitations[0] = free(table, 0, table.host).json()["invitation"]
        for old in withdrawn:
            problem(try_join(table, name="Removed", invitation=old), 403, "forbidden")
