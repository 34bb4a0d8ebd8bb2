import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx

from scripts.generate import ROOT
from scripts.harness.server import await_answer, free_port
from tests.contract.error_examples import error_responses, read_contract
from tests.contract.tools import documented, run
from tests.support.api import KNOWN_DEAL, Http
from tests.support.needs import need

CONTROLS = ROOT / "api/durak_api/sandbox/openapi.yaml"
CONTRACT_FILES = (ROOT / "openapi.yaml", ROOT / "redocly.yaml")
OFFLINE = {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true"}
# tsc fails on this line if the item's type is `any`, or does not narrow.
NO_SUCH_FIELD = """
    // @ts-expect-error
    if (event.type === "taken") void event.data.card;
"""
TOOLS = "node_modules/.bin"
PATH_VALUES = {"game_id": "0" * 32, "seat": 0, "rule_id": "defense-must-beat"}


def test_redocly_hey_api_and_prism_work_with_the_contract(shared_server, tmp_path):
    """One test, since installing the tools is most of its time."""
    npm = need(shutil.which("npm"), "Node")
    for file in (*Path(__file__).with_name("node").glob("package*.json"), *CONTRACT_FILES):
        shutil.copy(file, tmp_path)
    # With no install scripts, no package can report its installation to anyone.
    options = "--ignore-scripts --prefer-offline --no-audit --no-update-notifier"
    run(npm, "ci", *options.split(), cwd=tmp_path)

    check_that_redocly_finds_no_fault(tmp_path)
    check_that_a_hey_api_client_has_typed_stream_items(tmp_path, shared_server)
    check_that_prism_sends_every_error_of_every_operation(tmp_path)


def check_that_redocly_finds_no_fault(folder):
    linted = run(
        folder / TOOLS / "redocly", "lint", "openapi.yaml", CONTROLS, cwd=folder, **OFFLINE
    )
    assert "Your API descriptions are valid" in linted and "built in recommended" not in linted


def check_that_a_hey_api_client_has_typed_stream_items(folder, server):
    (folder / "openapi-ts.config.mjs").write_text(documented("js", "contentSchema"))
    loop = "of stream) {"
    (folder / "watch.ts").write_text(documented("ts", loop).replace(loop, loop + NO_SUCH_FIELD))
    run(folder / TOOLS / "openapi-ts", cwd=folder)
    options = "--strict --target es2022 --module nodenext --skipLibCheck --outDir dist"
    run(folder / TOOLS / "tsc", *options.split(), "watch.ts", cwd=folder)
    with Http(server.url) as http:
        table = http.table(deals=KNOWN_DEAL)
        table.act(0, "attack 6C")
        table.act(1, "resign")
    watch = f"(await import('./dist/watch.js')).watch('{server.url}', '{table.id}')"
    told = run("node", "--input-type=module", "--eval", watch, cwd=folder)
    assert told.splitlines() == ["Seat 0 attacks: 6C", "Winners: 0"]


def check_that_prism_sends_every_error_of_every_operation(folder):
    statuses = set()
    with prism(folder) as mock:
        for error in error_responses(read_contract()):
            first, *others = error.examples
            for code, choice in [(first, ""), *((code, f", example={code}") for code in others)]:
                reply = valid_request(mock, error, prefer=f"code={error.status}{choice}")
                assert (reply.status_code, reply.json()) == (error.status, error.examples[code])
                assert reply.headers["Content-Type"] == "application/problem+json"
                if error.status in (429, 503):
                    assert 1 <= int(reply.headers["Retry-After"]) <= 5
                if error.status == 401:
                    assert reply.headers["WWW-Authenticate"] == "Bearer"
                statuses.add(reply.status_code)
    assert statuses >= {429, 500, 503}


def valid_request(mock, error, prefer):
    """Prism ignores `Prefer` if the request does not keep to the contract."""
    as_json = error.operation.get("requestBody", {}).get("content", {}).get("application/json")
    body = next(iter(as_json["examples"].values()))["value"] if as_json else None
    headers = {"Prefer": prefer, "Authorization": "Bearer any"}
    return mock.request(error.method, error.path.format(**PATH_VALUES), json=body, headers=headers)


@contextmanager
def prism(folder):
    """The manual's command, with the copy that is installed and a free port."""
    port, log = free_port(), folder / "prism.log"
    _npx, package, *arguments = documented("sh", "prism-cli").replace("4010", str(port)).split()
    name, _, version = package.rpartition("@")
    assert json.loads((folder / "package.json").read_text())["devDependencies"][name] == version
    url, command = f"http://127.0.0.1:{port}", [folder / TOOLS / "prism", *arguments]
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process,
    ):
        try:
            assert await_answer(url, process), log.read_text()
            with httpx.Client(base_url=url, timeout=30, trust_env=False) as client:
                yield client
        finally:
            process.kill()
