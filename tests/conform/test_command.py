import json
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import httpx
import pytest

from durak_api.cli.conform.promises import PROMISES
from durak_api.cli.conform.round_checks import round_checks
from scripts.generate import ROOT
from scripts.harness.server import free_port
from tests.clients.gateways import answering
from tests.compatibility.released_contract import Contract
from tests.conform.faulty_proxy import faulty_proxy
from tests.support.cli import durak
from tests.support.needs import need

NO_ROUNDS = ("--only", "[!r]*", "--only", "re*")
TRUMPS_BEAT_NOTHING = """
from durak.cards import HIGHER_RANK, SAME_SUIT
from durak.rules import CATALOGUE
from durak_api.cli import main

def only_in_suit(sight):
    return SAME_SUIT[sight.against] & HIGHER_RANK[sight.against]

object.__setattr__(CATALOGUE["defense-must-beat"], "code", only_in_suit)
main()
"""


def failures(done):
    """Each failed check's reason and request."""
    found = re.findall(r"^FAIL  (.*)\n +(.*)\n +(curl .*)$", done.stdout, re.MULTILINE)
    assert done.exit_code == 1 and f" {len(found)} failed" in done.stdout, done.output
    return {check: (reason, curl) for check, reason, curl in found}


def repeat(curl):
    need(shutil.which("curl"), "curl")
    command = f"{curl} --noproxy '*'"
    return subprocess.run(command, shell=True, capture_output=True, text=True, timeout=30).stdout


def test_our_server_passes_behind_a_proxy_with_a_path(shared_server, tmp_path):
    creates = []

    def strip(sent):
        assert sent.path.startswith("/durak/v1/")
        sent.path = sent.path.removeprefix("/durak")
        if sent.method == "POST" and re.fullmatch("/v1/(games|keyrings|keyring/token)", sent.path):
            creates.append(sent)

    options = (*NO_ROUNDS, "--only", "rounds/basic-1", "--junit", tmp_path / "out.xml")
    with faulty_proxy(shared_server.port, strip) as url:
        done = durak("conform", f"{url}/durak/", *options)
    total = len(PROMISES) + 2
    assert done.exit_code == 0, done.output
    assert done.stdout.endswith(f"\n{total} passed, 0 failed, 0 skipped, under revision 3.\n")
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == (str(total), "0")
    assert [len(case) for case in suite.iter("testcase")] == [0] * total
    # At 60 a minute, the 181st would add a minute to a full run. Let new checks share setups.
    assert len(creates) + len(round_checks()) - 1 <= 180


def test_a_server_of_the_first_revision_passes_unless_more_is_demanded(shared_server, tmp_path):
    released = Contract(ROOT / "tests/fixtures/release-1/openapi.yaml")

    def know_nothing_newer(sent):
        sent.path = sent.path.replace("revision=", "unknown=")
        sent.body = re.sub(rb'"(order|cards|expected_bout)"', b'"unknown"', sent.body)

    known = released.schemas["RulesChoice"]["properties"]
    for check in round_checks():
        rules = check.trial.args[0]["rules"]
        is_known = rules.keys() <= known.keys() and rules["preset"] in known["preset"]["enum"]
        assert is_known or check.revision == 2, check.id

    options = ("--only", "refusals", "--only", "rounds/open-*", "--junit", tmp_path / "out.xml")
    options += ("--only", "hosted-tables", "--only", "keyrings", "--only", "feeds")
    with faulty_proxy(shared_server.port, know_nothing_newer) as url:
        done = durak("conform", url, *options)
        demanding = durak("conform", url, "--revision", 2)
    assert done.exit_code == 0, done.output
    assert done.stdout.endswith("7 passed, 0 failed, 56 skipped, under revision 1.\n")
    assert len(ElementTree.parse(tmp_path / "out.xml").findall(".//skipped")) == 56
    assert "offers only revision 1" in failures(demanding)["server/lists-its-options"][0]


def test_a_server_of_the_second_revision_is_sent_only_what_it_knows(shared_server):
    released, requests = Contract(ROOT / "tests/fixtures/release-2/openapi.yaml"), []

    def know_nothing_newer(sent):
        requests.append(httpx.Request(sent.method, sent.path, content=sent.body))
        sent.path = re.sub("/v1/rules/.*", "/v1/rules/unknown", sent.path)

    groups = ("--only", "hosted-tables", "--only", "keyrings", "--only", "feeds/a-page-*")
    with faulty_proxy(shared_server.port, know_nothing_newer) as url:
        done = durak("conform", url, *groups)
        demanding = durak("conform", url, "--revision", 3)
    assert done.stdout.endswith("16 passed, 0 failed, 7 skipped, under revision 2.\n"), done.output
    assert "skip  7 checks. Revision 3 is needed." in done.stdout
    fields = {name for schema in released.schemas.values() for name in schema.get("properties", ())}
    for request in requests:
        parameters = released.operation_of(request).get("parameters", ())
        assert set(request.url.params) <= {parameter.get("name") for parameter in parameters}
        assert json.loads(request.content or "{}").keys() <= fields
    assert "offers only revision 2" in failures(demanding)["server/lists-its-options"][0]


def test_a_silent_server_is_given_the_timeout(monkeypatch):
    allowed = []

    def time_out(request):
        allowed.append(request.extensions["timeout"]["read"])
        raise httpx.ReadTimeout("")

    monkeypatch.setattr(httpx, "HTTPTransport", lambda: httpx.MockTransport(time_out))
    done = durak("conform", f"http://127.0.0.1:{free_port()}", "--timeout", 3)
    assert failures(done)["server/lists-its-options"][0] == "No answer within 3 s."
    assert allowed == [3]


def test_a_failed_delete_can_be_repeated_with_curl(shared_server):
    def forget_the_token(sent):
        if sent.method == "DELETE":
            sent.headers.pop("Authorization")

    with faulty_proxy(shared_server.port, forget_the_token) as url:
        done = durak("conform", url, "--only", "hosted-tables/a-cancelled-*")
    [(_, curl)] = failures(done).values()
    assert '"status":"finished"' in repeat(curl.replace(url, shared_server.url))


def test_a_proxy_that_drops_the_idempotency_key_is_caught(shared_server):
    with faulty_proxy(
        shared_server.port, lambda sent: sent.headers.pop("Idempotency-Key", 0)
    ) as url:
        found = failures(durak("conform", url, "--only", "retries"))
        reason, curl = found["retries/a-repeated-create-gets-the-same-game"]
        made = [re.search("Location: .*", repeat(curl))[0] for _ in range(2)]
    assert len(found) == 6 and "Does Idempotency-Key reach the server?" in reason
    assert made[0] != made[1]
    direct = curl.replace(url, shared_server.url)
    assert len({re.search("Location: .*", repeat(direct))[0] for _ in range(2)}) == 1


def test_a_server_with_a_wrong_rule_is_caught(sqlite_db, start_server, tmp_path):
    server = start_server(sqlite_db, program=[sys.executable, "-c", TRUMPS_BEAT_NOTHING])
    done = durak("conform", server.url, "--only", "rounds/basic-1", "--junit", tmp_path / "out.xml")
    reason, curl = failures(done)["rounds/basic-1"]
    assert reason == "Before step 2, the server wrongly says that seat 0 may not `defend QS`."
    assert '"legal_actions":[{"type":"take"}]' in repeat(curl)
    failure = ElementTree.parse(tmp_path / "out.xml").find(".//*[@name='basic-1']/failure")
    assert (failure.get("message"), failure.text) == (reason, f"{reason}\n{curl}")


def test_a_servers_text_stays_text_and_a_password_stays_secret(shared_server, tmp_path):
    strange = "\x1b[2J</failure>\u202e\uffff\x9b\0"
    with faulty_proxy(shared_server.port, on_reply=lambda sent, body: strange.encode()) as url:
        with_password = url.replace("//", "//me:hunter2@")
        done = durak("conform", with_password, "--junit", tmp_path / "out.xml", color=True)
    in_xml = ElementTree.parse(tmp_path / "out.xml").find(".//failure").text
    assert done.exit_code == 1
    for text in (done.output, in_xml):
        assert "[2J</failure>\\u202e" in text and not re.search("\x1b\\[2J|[\u202e\x9b\0]", text)
    assert not re.search("hunter2|Basic", done.output + (tmp_path / "out.xml").read_text("utf-8"))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (b'"turn"', b'"whose"', "A reply lacks the field 'turn'."),
        (b'"last_result"', b'"result"', "The reply has no `last_result`"),
        (b'"you":{', b'"you":null,"me":{', "does not have the contract's shape"),
        (b'"token":"', b'"token":"\\n', "The token cannot be a header."),
        (b'"id":"', b'"id":"../', "is not 32 hexadecimal digits"),
        (b'"token":"', b'"token":"' + b"x" * 5_000_000, "longer than 5,000,000 bytes"),
    ],
    ids=["nested field", "field", "type", "token", "id", "size"],
)
def test_a_reply_of_the_wrong_shape_is_a_failure_and_no_crash(old, new, said, shared_server):
    with faulty_proxy(shared_server.port, on_reply=lambda _, body: body.replace(old, new)) as url:
        done = durak("conform", url, "--only", "rounds/basic-1")
    assert said in failures(done)["rounds/basic-1"][0]


def test_what_is_no_durak_server_fails_at_once():
    with answering(b"404 Not Found") as (port, requests):
        [(reason, _)] = failures(durak("conform", f"http://127.0.0.1:{port}")).values()
    assert "should get 200, but got 404" in reason and len(requests) == 1
    [(reason, _)] = failures(durak("conform", f"http://127.0.0.1:{free_port()}")).values()
    assert reason.startswith("No answer")


def test_a_run_gives_up_on_a_server_that_stops_answering(shared_server):
    def hang_up(sent):
        if sent.method == "POST":
            raise ConnectionAbortedError

    with faulty_proxy(shared_server.port, hang_up) as url:
        done = durak("conform", url)
    assert len(failures(done)) == 3 and "The server has stopped answering." in done.stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["localhost:8000"], "is not a URL such as"),
        (["{url}/?page=1"], "without a query"),
        (["{url}", "--only", "retry"], "No check matches 'retry'. The groups are refusals, "),
        (["{url}", "--jobs", "0"], "0 is not in the range"),
        (["{url}", "--junit", "{folder}/missing/out.xml"], "No such file or directory"),
    ],
)
def test_bad_arguments_are_named_before_any_request(arguments, said, tmp_path):
    with answering(b"200 OK") as (port, requests):
        places = {"url": f"http://127.0.0.1:{port}", "folder": tmp_path}
        done = durak("conform", *(argument.format(**places) for argument in arguments))
    assert (done.exit_code, requests) == (2, []) and said in done.stderr
