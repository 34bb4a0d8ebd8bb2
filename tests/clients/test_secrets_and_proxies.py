import base64
import gc
import logging
import os
import traceback

import httpx
import pytest

from durak import InvalidInput
from durak_api import ApiError, Client, Unreachable
from scripts.harness.server import free_port
from tests.clients.gateways import answering, socks_proxy
from tests.support.api import KNOWN_DEAL
from tests.support.cli import durak

REMOTE = "http://durak.invalid"  # a reserved name: only the test's own proxy is asked for it
PASSWORD = "hunter2"


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def everything_said(raised):
    return "".join(traceback.format_exception(raised.value))


def seated(client):
    game_id = client.create_game(deals=KNOWN_DEAL)["id"]
    seat = client.join(game_id, "A")
    client.join(game_id, "B")
    return seat


def test_a_token_or_key_read_from_a_file_works_with_its_line_break(shared_server):
    with Client(shared_server.url + "\n", patience=0) as client:
        game_id, key = client.create_game()["id"], "a-key-of-enough-length"
        token = client.join(game_id, "A", entropy="", key=key).token
        assert client.join(game_id, "A", entropy="", key=f"{key}\r\n").token == token
        assert client.seat(game_id, f"{token}\n").view()["you"]["seat"] == 0


@pytest.mark.parametrize("secret", [f"{PASSWORD}\nmore", f"{PASSWORD}\0", f"{PASSWORD}я", "\n"])
def test_a_token_or_key_that_cannot_be_sent_is_refused_and_not_quoted(shared_server, secret):
    with Client(shared_server.url, patience=0) as client:
        game_id = client.create_game()["id"]
        with pytest.raises(InvalidInput, match="The token") as token:
            client.seat(game_id, secret)
        with pytest.raises(InvalidInput, match="The key") as key:
            client.join(game_id, "A", key=secret)
        with pytest.raises(InvalidInput, match="An id"):
            client.view(f"{game_id}\n")
    assert PASSWORD not in everything_said(token) + everything_said(key)


@pytest.mark.parametrize("url", ["http://", "http://127.0.0.1:99999", "http://127.0.0.1:x"])
def test_a_url_that_can_lead_nowhere_is_refused_at_once(url):
    with pytest.raises(InvalidInput, match="not a URL"):
        Client(url)


def test_https_to_a_plain_server_is_tried_once():
    with answering(b"400 Bad Request") as (port, requests):
        client = Client(f"https://127.0.0.1:{port}", patience=20)
        with client, pytest.raises(Unreachable, match="SSL"):
            client.rules()
    assert len(requests) == 1


def test_a_password_in_the_url_does_not_replace_the_token(shared_server, caplog, tmp_path):
    caplog.set_level(logging.INFO)
    url = shared_server.url.replace("//", f"//me:{PASSWORD}@")
    with Client(url, patience=0) as client:
        seat = seated(client)
        assert seat.act("attack 6C")["you"]["seat"] == 0
    assert durak("verify", f"{url}/v1/games/{seat.game_id}").exit_code == 0
    home = {"DURAK_HOME": str(tmp_path)}
    played = durak("play", url, "--bot", "steady", input="q\n", env=home).output
    assert f"durak play '{shared_server.url}/#/game/" in played
    assert "Resuming" in durak("play", url, input="q\n", env=home).output
    assert "HTTP Request" in caplog.text and PASSWORD not in caplog.text + played


def test_a_password_in_the_url_reaches_a_gateway_and_no_message():
    with answering(b"403 Forbidden") as (port, requests):
        url = f"http://me:{PASSWORD}@127.0.0.1:{port}"
        with Client(url) as client, pytest.raises(ApiError, match="403") as refused:
            client.rules()
        fetched = durak("verify", f"{url}/game.json?signature={PASSWORD}").output
    assert [base64.b64encode(b"me:hunter2") in request for request in requests] == [True, True]
    assert "403" in fetched and PASSWORD not in everything_said(refused) + fetched


@pytest.mark.parametrize(
    "start",
    [
        "http://me:{}@",
        "http://me:{0}@{0}@",
        "http://me:{0}/{0}@",
        "HTTP://me:{}#@",
        "ftp://me:{}@",
        "me:{}@",
    ],
)
def test_no_error_shows_the_password_of_a_wrong_url(start):
    url = f"{start.format(PASSWORD)}127.0.0.1:{free_port()}"
    with pytest.raises((InvalidInput, Unreachable)) as raised, Client(url, patience=0) as client:
        client.rules()
    results = [durak(command, url) for command in ("verify", "replay")]
    assert [result.exit_code for result in results] == [2, 2]
    for said in (everything_said(raised), *(result.output for result in results)):
        assert "127.0.0.1" in said and PASSWORD not in said


@pytest.mark.parametrize("scheme", ["http", "socks5", "socks4"])
def test_no_proxy_is_used_for_this_computer(shared_server, monkeypatch, scheme):
    with answering(b"502 Bad Gateway") as (port, requests):
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{port}")
        with Client(shared_server.url, patience=0) as client:
            game = f"{shared_server.url}/v1/games/{seated(client).game_id}"
        assert [durak(command, game).exit_code for command in ("verify", "replay")] == [0, 0]
    assert requests == []


def test_another_computer_is_reached_through_a_socks_proxy(shared_server, monkeypatch):
    with socks_proxy(shared_server.port) as (port, hosts):
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{port}")
        with Client(REMOTE, patience=0) as client:
            game_id = seated(client).game_id
        assert durak("verify", f"{REMOTE}/v1/games/{game_id}").exit_code == 0
    assert hosts == ["durak.invalid"] * 2


# httpx leaves the socket of a failed SOCKS handshake to the garbage collector.
@pytest.mark.filterwarnings("ignore:unclosed <socket:ResourceWarning")
@pytest.mark.parametrize("scheme", ["http", "socks5", "socks4"])
@pytest.mark.parametrize("is_up", [True, False])
def test_a_proxy_that_fails_is_named_without_its_password(monkeypatch, scheme, is_up):
    with answering(b"502 Bad Gateway") as (port, _):
        address = f"127.0.0.1:{port if is_up else free_port()}"
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:{PASSWORD}@{address}")
        with Client(REMOTE, patience=0) as client, pytest.raises((Unreachable, ApiError)) as raised:
            client.rules()
        fetched = durak("verify", f"{REMOTE}/game.json")
    assert (fetched.exit_code, fetched.output.count("\n")) == (2, 1)
    for said in (everything_said(raised), fetched.output):
        assert "proxy" in said and f"{scheme}://{address}" in said and PASSWORD not in said
    del raised, fetched
    gc.collect()  # now, and not during another test


def test_a_proxy_that_wants_a_password_is_asked_once(monkeypatch):
    with answering(b"407 Proxy Authentication Required") as (port, requests):
        monkeypatch.setenv("HTTPS_PROXY", f"127.0.0.1:{port}")
        client = Client("https://durak.invalid", patience=20)
        with client, pytest.raises(Unreachable, match=r"407.*proxy"):
            client.rules()
    assert len(requests) == 1


def test_a_redirect_to_this_computer_leaves_the_proxy(shared_server, monkeypatch):
    with Client(shared_server.url, patience=0) as client:
        record = f"{shared_server.url}/v1/games/{seated(client).game_id}/record"
    with answering(f"302 Found\r\nLocation: {record}".encode()) as (port, requests):
        monkeypatch.setenv("HTTP_PROXY", f"127.0.0.1:{port}")
        assert durak("verify", f"{REMOTE}/game.json").exit_code == 0
    assert len(requests) == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HTTPS_PROXY", f"http://me:{PASSWORD}/more@127.0.0.1:1"),
        ("NO_PROXY", "[::1]"),
        ("SSL_CERT_FILE", "no-such-file.pem"),
    ],
)
def test_a_bad_setting_is_named_at_the_first_request_and_not_retried(monkeypatch, name, value):
    with answering(b"502 Bad Gateway") as (port, requests):
        monkeypatch.setenv("HTTP_PROXY", f"127.0.0.1:{port}")
        monkeypatch.setenv(name, value)
        with Client(REMOTE, patience=3600) as client, pytest.raises(Unreachable) as raised:
            client.rules()
    assert name in str(raised.value) and PASSWORD not in everything_said(raised)
    assert requests == []


@pytest.mark.parametrize(
    ("host", "no_proxy", "direct"),
    [
        *[(host, "", True) for host in ("localhost", "a.localhost", "127.0.0.9", "[::1]")],
        *[("a.invalid", no, True) for no in ("*", "b, *", ".invalid", "http://a.invalid")],
        ("a.invalid:81", "a.invalid:81", True),
        ("a.invalid", "b.invalid", False),
        ("localhost.invalid", "", False),
    ],
)
def test_the_proxy_is_chosen_by_host_and_no_proxy(monkeypatch, host, no_proxy, direct):
    dialled = []

    def refuse(address, *_, **__):
        dialled.append(address[0])
        raise ConnectionRefusedError

    monkeypatch.setattr("socket.create_connection", refuse)
    monkeypatch.setenv("HTTP_PROXY", "proxy.invalid:1")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    with Client(f"http://{host}", patience=0) as client, pytest.raises(Unreachable):
        client.rules()
    assert dialled == [httpx.URL(f"http://{host}").host if direct else "proxy.invalid"]
