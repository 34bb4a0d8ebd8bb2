"""A sandbox meets no real store, no other sandbox and no earlier test."""

import json
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest

from durak import DurakError
from durak_api.testing import Sandbox
from scripts.harness.server import DURAK, clean_env
from tests.support.api import Http, on_one_store, problem
from tests.support.cli import durak
from tests.support.streams import messages
from tests.support.together import eventually, together


@pytest.mark.parametrize("ending", ["signal", "input ends"])
def test_the_command_ignores_the_servers_settings_and_leaves_no_file(tmp_path, ending):
    real = {"DURAK_DB": "real.db", "DURAK_KEY_FILE": "real.key", "DURAK_HOST": "0.0.0.0"}
    env = clean_env() | real | {"TMPDIR": str(tmp_path), "DURAK_CREATE_LIMIT": "nonsense"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    command = [*DURAK, "sandbox", "--port", "0", "--seed", "3", "--until-input-ends"]
    with subprocess.Popen(command, cwd=tmp_path, env=env, **pipes) as process:
        ready = json.loads(process.stdout.readline())
        assert (urlsplit(ready["url"]).hostname, ready["seed"]) == ("127.0.0.1", 3)
        with Http(ready["url"]) as http:
            http.table()
            http.post("/sandbox/reset")
            assert {each.name[:14] for each in tmp_path.iterdir()} == {"durak-sandbox-"}
            with http.stream("GET", "/v1/stream"):
                process.send_signal(signal.SIGTERM) if ending == "signal" else process.stdin.close()
                assert (process.wait(30), process.stdout.read()) == (0, b"")
    assert list(tmp_path.iterdir()) == []


def test_it_takes_no_database():
    assert "No such option" in durak("sandbox", "--db", "durak.db").output


@on_one_store
def test_a_real_server_has_no_controls(api):
    for control in ("reset", "clock", "faults", "scenarios/draw"):
        problem(api.post(f"/sandbox/{control}", json={}), 404, "not_found")
    assert not [rule for rule in api.app.url_map.iter_rules() if "sandbox" in rule.rule]
    assert b"/sandbox" not in api.get("/openapi.yaml").content


def test_two_sandboxes_do_not_meet(sandbox, http, table):
    with Sandbox() as other, Http(other.url) as elsewhere:
        assert other.url != sandbox.url
        problem(elsewhere.get(table.url), 404, "game_not_found")
        other.advance(60)
        other.fault("get_game", "bad_gateway")
        assert table.view()["version"] == 4
        assert sandbox.advance(0)["now"] == "2026-01-01T00:00:00.000Z"
    with pytest.raises(DurakError, match="not running"):
        other.report()


def test_a_reset_forgets_games_faults_findings_and_time_and_ends_streams(sandbox, http, table):
    table.act(0, "attack 7S")
    sandbox.fault("get_game", "bad_gateway")
    sandbox.advance(5)
    with http.stream("GET", f"{table.url}/stream") as stream:
        assert sandbox.reset()["now"] == "2026-01-01T00:00:00.000Z"
        assert len(list(messages(stream))) == 5
    assert sandbox.report() == {"findings": [], "pending_faults": [], "request_count": 0}
    problem(table.get(), 404, "game_not_found")


def test_a_request_from_before_a_reset_does_not_reach_the_new_store(sandbox, http):
    def reset_once_it_is_held():
        eventually(lambda: not sandbox.report()["pending_faults"])
        sandbox.reset()

    def create():
        with pytest.raises(httpx.RemoteProtocolError):
            http.create(visibility="public")

    sandbox.fault("create_game", "stall")
    together(create, reset_once_it_is_held)
    assert http.get("/v1/games").json()["games"] == []


def test_a_reset_does_not_wait_for_a_long_game_between_bots(sandbox, http):
    table = http.create(rules={"preset": "podkidnoy", "points_to_win": 25}, visibility="public")
    table.join(bot="expert"), table.join(bot="expert")
    sandbox.reset()
    assert http.get("/v1/games").json()["games"] == []
    assert "\ndurak_events_total 0.0\n" in http.get("/metrics").text


def test_a_sandbox_that_cannot_start_says_why(capfd):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        attempts = {
            "Cannot listen": Sandbox(port=taken.getsockname()[1]),
            "no_such_pack": Sandbox(rule_packs="no_such_pack"),
        }
        for cause, attempt in attempts.items():
            with pytest.raises(DurakError, match="did not start"), attempt:
                pass
            [line] = capfd.readouterr().err.splitlines()
            assert cause in line


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("reset", {"seed": -1}, 422, "seed"),
        ("reset", {"sead": 1}, 422, "sead: Unknown field"),
        ("clock", {}, 422, "advance: Missing"),
        ("faults", {"operation": "actt", "fault": "stall"}, 422, "create_game"),
        ("faults", {"operation": "act", "fault": "fire"}, 422, "lose_reply"),
        ("faults", {"operation": "act", "fault": "stall", "times": 0}, 422, "times"),
        ("faults", {"operation": "act", "fault": "lose_reply", "seconds": 1}, 409, "stall"),
        ("scenarios/drawn", {}, 404, "GET /sandbox/scenarios"),
        ("scenarios/draw", {"steps": 3}, 409, "has 2 steps"),
        ("time", {}, 404, "/sandbox/openapi.yaml"),
    ],
)
def test_a_bad_control_names_the_cause_and_is_no_finding(sandbox, http, path, body, status, cause):
    reply = http.post(f"/sandbox/{path}", json=body)
    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True), reply.text
    assert sandbox.report() == {"findings": [], "pending_faults": [], "request_count": 0}
