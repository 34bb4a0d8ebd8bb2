import json
import re
from collections import Counter

import pytest
import yaml

from durak_api.http.app import OPERATIONS
from tests.clients.gateways import answering
from tests.contract.tools import documented, run
from tests.support.cli import durak
from tests.support.sizes import sized

DEFAULT_URL = "http://127.0.0.1:8000"


def schemathesis(url, options, folder, then=""):
    command = documented("sh", "SCHEMATHESIS_HOOKS").strip().replace(DEFAULT_URL, url)
    return run("bash", "-c", f"{command} --generation-database none {options} {then}", cwd=folder)


@pytest.mark.bulk
def test_the_documented_command_passes_every_check_and_reaches_accepted_moves(
    sqlite_db, start_server, tmp_path
):
    server = start_server(sqlite_db, env={"DURAK_STREAM_SECONDS": "0.02"})
    examples = sized(5, full=25)
    output = schemathesis(server.url, f"--max-examples {examples} --seed 1 --no-shrink", tmp_path)
    assert "✅ Stateful" in output

    requests = map(json.loads, server.log.read_text().splitlines()[1:])
    answered = Counter((line["method"], line["route"], line["status"]) for line in requests)
    for op in OPERATIONS:
        assert answered[op.method, op.path.replace("{", "<").replace("}", ">"), op.status], op.path
    reported = int(re.search(r"Posts to /actions: (\d+) got 200", output)[1])
    assert answered["POST", "/v1/games/<game_id>/actions", 200] >= reported >= 10
    for status in (401, 404, 409, 422):
        assert answered["POST", "/v1/games/<game_id>/actions", status]
    # A tester will run `conform` on the same server, though it ends every wait at once.
    assert durak("conform", server.url, "--only", "resuming").exit_code == 0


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
        options = f"--url http://127.0.0.1:{port} --phases examples"
        output = schemathesis(".", options, tmp_path, then="; test $? = 1")
    [chat] = [request for request in requests if b"/chat" in request]
    assert chat.startswith(b"GET /v1/games/%b/chat " % (b"1" * 32)) and b"Bearer" not in chat
    assert "The hooks cannot set up a game: POST /v1/games got 403" in output
