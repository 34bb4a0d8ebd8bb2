"""A trusted backend's key, and who may create games without one."""

import hmac
from contextlib import ExitStack

import pytest

from durak_api import ApiError, Client
from durak_api.http.client_keys import ClientKeys
from durak_api.settings import Settings, SetupError
from tests.support.api import Http, on_one_store, problem
from tests.support.cli import durak_process

pytestmark = on_one_store
KEYS = "first-secret , second-secret"
TRUSTED = {"Durak-Client-Key": "second-secret"}
ONE_OF_EACH = dict.fromkeys(("create_limit", "join_limit", "analysis_limit"), "1/hour")


def test_a_key_lifts_every_limit_of_an_address_and_uses_none_of_it_up(start_api):
    api = start_api(client_keys=KEYS, rate_limit=True, refusal_limit="1/hour", **ONE_OF_EACH)
    url = api.post("/v1/games", json={"rules": {"players": 6}}, headers=TRUSTED).headers["Location"]

    def statuses(key, headers):
        refused = {
            "json": {"rules": {"teams": True}},
            "headers": headers | {"Idempotency-Key": key},
        }
        as_text = headers | {"Content-Type": "text/plain"}
        return [
            api.post("/v1/games", **refused).status_code,
            api.post(f"{url}/players", json={"name": "Ann"}, headers=headers).status_code,
            api.post("/v1/check", content="", headers=as_text).status_code,
        ]

    assert [statuses(letter * 16, TRUSTED) for letter in "abc"] == [[409, 201, 200]] * 3
    assert [statuses(letter * 16, {}) for letter in "de"] == [[409, 201, 200], [429] * 3]
    assert statuses("f" * 16, {"Durak-Client-Key": "first-secret"}) == [409, 201, 200]


def test_a_key_lifts_the_cap_on_one_clients_streams_but_not_the_servers(start_api):
    api = start_api(client_keys=KEYS, rate_limit=True, max_streams_per_client=1, max_streams=4)
    with ExitStack() as streams:

        def status(headers):
            return streams.enter_context(
                api.stream("GET", "/v1/stream", headers=headers)
            ).status_code

        assert [status(h) for h in (TRUSTED, {}, {}, TRUSTED, TRUSTED, TRUSTED)] == [
            *(200, 200, 429),
            *(200, 200, 429),
        ]


@pytest.mark.parametrize("wrong", ["first", "FIRST-SECRET", KEYS])
def test_a_wrong_key_is_refused_on_any_route_and_not_echoed(start_api, wrong):
    api = start_api(client_keys=KEYS)
    for method, path in (("POST", "/v1/games"), ("GET", "/v1/presets")):
        reply = api.request(method, path, headers={"Durak-Client-Key": wrong})
        assert "first" not in str(problem(reply, 403, "wrong_client_key")).lower()
    assert api.service.store.count_games() == 0


def test_an_empty_key_is_no_key(start_api):
    api = start_api(client_keys=KEYS, create="nobody")
    problem(api.post("/v1/games", headers={"Durak-Client-Key": ""}), 403, "creation_barred")


@pytest.mark.parametrize("keys", ["one two", "one;two", '"one"', "'one'", "öne"])
def test_keys_that_were_not_written_as_meant_are_refused(db, keys):
    with pytest.raises(SetupError, match="commas between them"):
        ClientKeys(Settings(db=db, client_keys=keys))


def test_a_server_with_no_keys_ignores_the_header_and_trusts_nobody(start_api):
    api = start_api(rate_limit=True, client_keys=" , ", **ONE_OF_EACH)
    replies = [api.post("/v1/games", headers={"Durak-Client-Key": key}) for key in ("x", "")]
    assert [reply.status_code for reply in replies] == [201, 429]


def test_every_key_is_compared_in_full_whichever_matches(start_api, monkeypatch):
    api, compare, lengths = start_api(client_keys="a,bb,ccc"), hmac.compare_digest, []
    monkeypatch.setattr(
        hmac, "compare_digest", lambda a, b: lengths.append((len(a), len(b))) or compare(a, b)
    )
    for key in ("a", "ccc", "a wrong and longer one"):
        api.get("/healthz", headers={"Durak-Client-Key": key})
    assert lengths == [(32, 32)] * 9


@pytest.mark.parametrize(
    ("who", "allowed"),
    [("anyone", {"unlisted", "public"}), ("Unlisted", {"unlisted"}), ("nobody", set())],
)
def test_who_may_create_games_and_rematches(start_api, who, allowed):
    api = start_api(client_keys=KEYS, create=who)
    backend = start_api(client_keys=KEYS, create=who)
    backend.headers.update(TRUSTED)
    for visibility in ("unlisted", "public"):
        table = backend.create(visibility=visibility).through(api)
        table.join("Ann"), table.join("Bo"), table.act(0, "resign")  # which anyone may do
        created = api.post("/v1/games", json={"visibility": visibility})
        rematch = api.post(f"{table.url}/rematch", headers=table.auth(0))
        if visibility in allowed:
            assert (
                created.json()["visibility"] == rematch.json()["game"]["visibility"] == visibility
            )
            continue
        assert ("Make it unlisted" in problem(created, 403, "creation_barred")["detail"]) == bool(
            allowed
        )
        if allowed:
            assert rematch.json()["game"]["visibility"] == "unlisted"
            continue
        problem(rematch, 403, "creation_barred")
        assert table.read("/rematch", 0)["game"] is None
        assert backend.post(f"{table.url}/rematch", headers=table.auth(1)).status_code == 201
        assert api.post(f"{table.url}/rematch", headers=table.auth(0)).status_code == 201


@pytest.mark.slow
def test_the_python_client_sends_its_key_and_no_log_line_has_one(db, start_server):
    env = {"DURAK_CLIENT_KEYS": KEYS, "DURAK_CREATE": "nobody", "DURAK_LOG_LEVEL": "debug"}
    server = start_server(db, env=env)
    with Client(server.url, client_key="first-secret\n") as client:
        assert client.create_game()["status"] == "waiting"
    with Client(server.url, client_key="third-secret") as client, pytest.raises(ApiError) as error:
        client.create_game()
    assert error.value.code == "wrong_client_key"
    with Http(server.url) as http:
        metrics = http.get("/metrics").text
        problem(
            http.get("/healthz", headers={"Durak-Client-Key": b"\xff"}), 403, "wrong_client_key"
        )
    server.stop()
    assert '"status":403' in server.log.read_text().replace(" ", "")
    assert "secret" not in server.log.read_text() + metrics + repr(Settings.from_env(env))


@pytest.mark.slow
def test_a_bad_setting_is_named_and_a_bad_key_is_not_shown(db, tmp_path):
    for name, value in (("CREATE", "everyone"), ("NAMES", "erased"), ("IDLE_HOURS", "-1")):
        with pytest.raises(SetupError, match=f"DURAK_{name} "):
            Settings.from_env({f"DURAK_{name}": value})
    done = durak_process("serve", "--port=0", cwd=tmp_path, env={"DURAK_CLIENT_KEYS": "“secret”"})
    assert "DURAK_CLIENT_KEYS may hold only" in done.stderr and "secret" not in done.stderr
