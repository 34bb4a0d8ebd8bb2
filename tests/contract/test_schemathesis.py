import json
import re
from collections import Counter, defaultdict

import pytest
import yaml

from durak_api.http.app import OPERATIONS
from tests.clients.gateways import answering
from tests.contract.tools import documented, run
from tests.support.cli import durak
from tests.support.sizes import sized

DEFAULT_URL = "http://127.0.0.1:8000"
ONLY_MOVES = "--include-operation-id act"


def schemathesis(url, options, folder, exit_code=0):
    command = documented("sh", "SCHEMATHESIS_HOOKS").strip().replace(DEFAULT_URL, url)
    command += f" --generation-database none {options}; test $? = {exit_code}"
    return run("bash", "-c", command, cwd=folder)


def statuses_in_the_log(server):
    """By operation id. The requests with which the hooks set up games do not count."""
    names = {
        (op.method, op.path.replace("{", "<").replace("}", ">")): op.handler.__name__
        for op in OPERATIONS
    }
    statuses = defaultdict(Counter)
    for line in map(json.loads, server.log.read_text().splitlines()[1:]):
        if not line["request_id"].startswith("hooks-"):
            statuses[names.get((line["method"], line["route"]))][line["status"]] += 1
    return statuses


def without_success(statuses):
    return [
        op.handler.__name__ for op in OPERATIONS if not statuses[op.handler.__name__][op.status]
    ]


@pytest.mark.bulk
@pytest.mark.parametrize("seed", sized([1], full=[1, 2, 3, 4, 5]))
def test_the_documented_command_passes_and_every_operation_succeeds(
    sqlite_db, start_server, tmp_path, seed
):
    server = start_server(
        sqlite_db, env={"DURAK_STREAM_SECONDS": "0.02", "DURAK_NAMES": "erasable"}
    )
    options = f"--max-examples {sized(3, full=25)} --seed {seed} --no-shrink"
    output = schemathesis(server.url, options, tmp_path)
    assert "✅ Stateful" in output

    statuses = statuses_in_the_log(server)
    assert without_success(statuses) == []
    assert "Operations without a success: none" in output
    moves = statuses["act"]
    assert moves[200] == int(re.search(r"Posts to /actions: (\d+) got 200", output)[1]) >= 80
    assert moves[403] < moves.total() / 20
    for status in (401, 403, 404, 409, 422):
        assert moves[status], status
    # A tester will run `conform` on the same server, though it ends every wait at once.
    assert durak("conform", server.url, "--only", "resuming").exit_code == 0


# With this in schemathesis.toml, the server answers each legal move with 415.
SPOILED_MOVES = """
[[operations]]
include-operation-id = "act"
headers = { Content-Type = "text/plain" }
"""
ALLOW_415 = "--exclude-checks positive_data_acceptance"
PARTIAL_RUNS = [
    pytest.param(
        SPOILED_MOVES,
        f"{ONLY_MOVES} --phases examples {ALLOW_415}",
        1,
        ["no move: the first legal move got 415", "without a success: act\n", "= 1 failure"],
        id="moves are refused",
    ),
    pytest.param(
        SPOILED_MOVES,
        f"{ONLY_MOVES} --phases examples {ALLOW_415},AcceptedMove",
        1,
        ["The run fails. The server accepted no move"],
        id="the check is off",
    ),
    pytest.param(
        "",
        f"{ONLY_MOVES} --phases coverage --mode negative",
        1,
        ["no move: no well-formed move was sent", "= 1 failure"],
        id="only malformed moves",
    ),
    pytest.param(
        "",
        f"{ONLY_MOVES} --phases fuzzing --max-examples 1 --mode positive",
        0,
        ["Posts to /actions: 1 got 200\n"],
        id="one well-formed move",
    ),
    pytest.param(
        "",
        "--include-operation-id get_game --phases examples",
        0,
        ["Posts to /actions: none", "Operations without a success: none"],
        id="act is left out",
    ),
]


@pytest.mark.bulk
@pytest.mark.parametrize(
    ("config", "options", "exit_code", "said"), sized(PARTIAL_RUNS[:1], full=PARTIAL_RUNS)
)
def test_a_run_that_includes_act_fails_without_an_accepted_move(
    shared_server, tmp_path, config, options, exit_code, said
):
    (tmp_path / "schemathesis.toml").write_text(config)
    output = schemathesis(shared_server.url, options, tmp_path, exit_code)
    for text in said:
        assert text in output, output


def test_the_hooks_leave_an_unknown_operation_alone_and_say_when_they_get_no_game(tmp_path):
    game_id = {"name": "game_id", "in": "path", "required": True, "schema": {"type": "string"}}
    described = {
        "parameters": [game_id | {"example": "1" * 32}],
        "responses": {"default": {"description": "Anything."}},
    }
    paths = {
        "/v1/games/{game_id}/chat": {"get": described | {"operationId": "chat"}},
        "/v1/games/{game_id}/record": {"get": described | {"operationId": "get_record"}},
    }
    contract = {"openapi": "3.1.0", "info": {"title": "", "version": "1"}, "paths": paths}
    (tmp_path / "openapi.yaml").write_text(yaml.dump(contract))
    with answering(b"403 Forbidden") as (port, requests):
        options = f"--url http://127.0.0.1:{port} --phases examples --header 'X-Gateway: pass'"
        output = schemathesis(".", options, tmp_path, exit_code=1)
    [chat] = [request for request in requests if b"/chat" in request]
    assert chat.startswith(b"GET /v1/games/%b/chat " % (b"1" * 32)) and b"Bearer" not in chat
    assert "The hooks cannot set up a game: POST /v1/games got 403" in output
    set_up = next(request for request in requests if request.startswith(b"POST /v1/games "))
    assert b"X-Gateway: pass" in set_up
    assert "Operations without a success: chat, get_record\n" in output
    assert "accepted no move" not in output  # this run has no `act`
