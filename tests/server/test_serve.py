import json
import os
import signal
import socket
import stat
import sys
from contextlib import ExitStack
from itertools import islice

import pytest

from durak_api import verify
from scripts.harness.server import Server, free_port
from tests.support.api import KNOWN_DEAL, Http, problem
from tests.support.bounded import as_long_as
from tests.support.cli import durak, durak_process
from tests.support.sizes import sized
from tests.support.together import eventually


def exchange(port, *parts):
    with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        for part in parts:
            connection.sendall(part)
        return b"".join(as_long_as(lambda: connection.recv(65536)))


@pytest.mark.bulk
def test_a_series_survives_a_kill_in_the_middle(db, start_server):
    server, points = start_server(db), sized(2, full=5)
    with Http(server.url) as http:
        table = http.table(rules={"points_to_win": points, "deck_size": sized(24, full=36)})
        table.play(until=lambda view: view["round"]["number"] > points // 2)
        table.play(5)
        before = table.view(0), table.events(1)
    os.kill(server.process.pid, signal.SIGKILL)  # the parent alone, as a person would
    server.process.wait()
    server.kill()
    with Http(server.start().url) as http:
        table = table.through(http)
        assert (table.view(0), table.events(1)) == before
        end = table.play()
        assert max(player["score"] for player in end["players"]) == points
        assert verify(table.read("/record")).valid


def test_a_fault_at_the_start_is_one_line(tmp_path):
    (tmp_path / "text.db").write_text("not a database, though it is long enough to look like one")
    (tmp_path / "bad.key").write_text("nonsense")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for flags, env, cause in [
            (["--port", taken.getsockname()[1]], {}, "Address already in use"),
            (["--db", tmp_path / "no" / "durak.db"], {}, "No such file or directory"),
            (["--db", tmp_path], {}, "Cannot open the database"),
            (["--db", "text.db"], {}, "not a database"),
            (["--db", f"postgresql://me:hunter2@127.0.0.1:{free_port()}/x"], {}, "refused"),
            (["--key-file", "bad.key"], {}, "Ed25519"),
            ([], {"DURAK_WORKERS": "many"}, "DURAK_WORKERS must be a whole number"),
            ([], {"DURAK_JOIN_LIMIT": "lots"}, "DURAK_JOIN_LIMIT must look like"),
        ]:
            done = durak_process("serve", *flags, cwd=tmp_path, env={"DURAK_PORT": "0", **env})
            assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), (
                done.stderr
            )
            assert cause in done.stderr and "hunter2" not in done.stderr


def test_it_listens_on_loopback_and_keeps_its_files_private(shared_server):
    assert shared_server.log.read_text().startswith(
        f"Durak is at http://127.0.0.1:{shared_server.port}"
    )
    for path in (shared_server.db, shared_server.db + "-wal", shared_server.key_file):
        assert stat.S_IMODE(os.stat(path).st_mode) == 0o600  # noqa: PTH116


def test_requests_that_never_reach_a_route_get_problem_details_too(shared_server):
    post = b"POST /v1/games HTTP/1.1\r\nHost: x\r\nConnection: close\r\n"
    chunked = post + b"Content-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n"
    for request, status in [
        (b"HELLO\r\n\r\n", 400),
        (b"GET /" + b"x" * 5000 + b" HTTP/1.1\r\nHost: x\r\n\r\n", 400),
        (post + b"Content-Length: -5\r\n\r\n", 400),
        (chunked + b"zz\r\n", 400),
        (chunked + b"10001\r\n" + b" " * 0x10001 + b"\r\n0\r\n\r\n", 413),
    ]:
        head, _, body = exchange(shared_server.port, request).partition(b"\r\n\r\n")
        assert b"application/problem+json" in head and json.loads(body)["status"] == status
        assert b"Access-Control-Allow-Origin: *" in head
    assert b" 201 " in exchange(shared_server.port, chunked + b"2\r\n{}\r\n0\r\n\r\n")[:20]


def test_logs_are_json_with_request_ids_and_no_secrets(sqlite_db, start_server):
    server = start_server(sqlite_db)
    with Http(server.url) as http:
        table = http.table(deals=KNOWN_DEAL)
        table.act(0, "attack 10C", key="a-secret-key")
        table.post(1, "defend QC")
        table.get(seat=1, token=table.tokens[1])
        assert (
            http.get("/x", headers={"X-Request-Id": "mine-1"}).headers["X-Request-Id"] == "mine-1"
        )
        replaced = http.get("/v1/games/%0A%1B", headers={"X-Request-Id": '"}{'}).headers[
            "X-Request-Id"
        ]
        seed = table.act(0, "resign")["events"][1]["data"]["seed"]
    exchange(
        server.port,
        b"GET / HTTP/1.1\r\nAuthorization Bearer " + table.tokens[0].encode() + b"\r\n\r\n",
    )
    assert server.stop() == 0
    text = server.log.read_text()
    by_id = {line["request_id"]: line for line in map(json.loads, text.splitlines()[1:])}
    assert (by_id["mine-1"]["status"], by_id[replaced]["route"]) == (404, "/v1/games/<game_id>")
    for secret in (*table.tokens.values(), table.id, seed, "a-secret-key", "10C", "QC"):
        assert secret not in text


def test_sigterm_finishes_requests_in_flight_and_closes_streams(db, start_server):
    server = start_server(db)
    with Http(server.url) as http, socket.create_connection(("127.0.0.1", server.port), 30) as slow:
        table, body = http.table(deals=KNOWN_DEAL), b'{"type": "attack", "card": "6C"}'
        slow.sendall(
            f"POST {table.url}/actions HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n"
            f"Authorization: Bearer {table.tokens[0]}\r\nContent-Length: {len(body)}\r\n"
            "Expect: 100-continue\r\n\r\n".encode()
        )
        assert b"100 Continue" in slow.recv(100)
        with http.stream("GET", f"{table.url}/stream") as stream:
            http.get("/healthz")  # leaves an idle connection, which must not delay the exit
            server.process.terminate()
            assert stream.read().count(b"data: ") == 7
        slow.sendall(body)
        assert slow.recv(100).startswith(b"HTTP/1.1 200")
        assert server.process.wait(30) == 0
    assert "timeout" not in server.log.read_text()
    assert "1 game and 8 events" in durak("audit", "--db", db).output


def test_sigterm_with_streams_and_idle_connections_logs_nothing_amiss(sqlite_db, start_server):
    server = start_server(sqlite_db)
    with Http(server.url) as http, ExitStack() as held:
        silent = held.enter_context(socket.create_connection(("127.0.0.1", server.port), 30))
        url = f"{http.table().url}/stream"
        streams = [held.enter_context(http.stream("GET", url)) for _ in range(5)]
        http.get("/healthz")
        assert server.stop() == 0
        assert silent.recv(1) == b"" and all(b"id: 7" in stream.read() for stream in streams)
    levels = {json.loads(line)["level"] for line in server.log.read_text().splitlines()[1:]}
    assert levels == {"info"}


def test_sigterm_reaches_a_worker_that_is_still_starting(sqlite_db, tmp_path):
    slow_start = (
        "import os, time; from durak_api.server.worker import Worker;"
        "Worker.patch = lambda worker: (os.mkdir('starting'), time.sleep(60));"
        "from durak_api.cli import main; main()"
    )
    server = Server(sqlite_db, tmp_path, program=(sys.executable, "-c", slow_start))
    server.launch()
    try:
        eventually((tmp_path / "starting").exists)
        server.process.terminate()
        assert server.process.wait(12) == 0, "gunicorn kills a worker only after 15 seconds"
    finally:
        server.kill()


@pytest.mark.parametrize("setup", ["pass", "sys.modules['gunicorn'] = None"])
def test_a_stalled_request_is_dropped_sooner_than_an_idle_connection(
    sqlite_db, start_server, setup
):
    hurried = (
        f"import sys; {setup}; from durak_api.server import timeouts; timeouts.STALLED_SECONDS = 1;"
        "from durak_api.cli import main; main()"
    )
    server = start_server(sqlite_db, program=(sys.executable, "-c", hurried))
    whole = b"HEAD /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
    post = b"POST /v1/games HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{"
    with ExitStack() as held:
        idle, *stalled = connections = [
            held.enter_context(socket.create_connection(("127.0.0.1", server.port), 25))
            for _ in range(5)
        ]
        for used in connections[:2]:
            used.sendall(whole)
            assert used.recv(65536).startswith(b"HTTP/1.1 200")
        for connection, part in zip(stalled, (whole[:-2], whole[:-2], b"GE", post), strict=True):
            connection.sendall(part)
        for connection in stalled:
            assert b"".join(as_long_as(lambda: connection.recv(65536)))[9:12] in (b"", b"400")
        idle.sendall(whole)
        assert idle.recv(65536).startswith(b"HTTP/1.1 200")
    assert '"error"' not in server.log.read_text() and "Traceback" not in server.log.read_text()


def test_servers_that_start_together_on_an_empty_database_act_as_one(db, tmp_path):
    servers = [Server(db, tmp_path, workers=workers) for workers in (2, 1, 1)]
    with ExitStack() as running:
        for server in servers:
            running.callback(server.kill)
            server.launch()
        fresh = {"headers": {"Connection": "close"}}  # so that either worker may answer
        one, two, three = (running.enter_context(Http(s.start().url, **fresh)) for s in servers)
        assert len(one.get("/v1/keys").json()["keys"]) == 1

        table = one.create(visibility="public", rules={"points_to_win": 1, "deck_size": 24})
        table.join("Person")
        with three.stream("GET", f"{table.url}/stream") as stream:
            table.through(two).join(bot="steady")
            for _ in as_long_as(lambda: table.view(0)["status"] == "playing"):
                view = table.view(0)
                if legal := view["you"]["legal_actions"]:
                    table.through([one, two][view["version"] % 2]).act(0, legal[0])
                else:
                    table.events(after=view["version"], wait=30)
            view = table.view(0)
            ids = [line for line in stream.iter_lines() if line.startswith("id: ")]
        assert ids == [f"id: {version}" for version in range(1, view["version"] + 1)]
        assert three.get("/v1/games").json()["games"][0]["winners"] == view["winners"]

        def events_counted(http):
            lines = http.get("/metrics").text.splitlines()
            return sum(float(x.split()[1]) for x in lines if x.startswith("durak_events_total"))

        eventually(lambda: sum(map(events_counted, (one, two, three))) == view["version"])
    assert all('"error"' not in server.log.read_text() for server in servers)


def test_it_serves_without_gunicorn_as_on_windows(sqlite_db, start_server):
    hide = "import sys; sys.modules['gunicorn'] = None; from durak_api.cli import main; main()"
    server = start_server(sqlite_db, program=(sys.executable, "-c", hide))
    with Http(server.url) as http:
        table = http.table(deals=KNOWN_DEAL)
        with http.stream("GET", f"{table.url}/stream?after=7") as stream:
            assert "gunicorn" not in stream.headers.get("Server", "")
            table.act(0, "attack 6C")
            assert "id: 8" in islice(stream.iter_lines(), 3)
        problem(http.get("/nowhere"), 404, "not_found")
    refused = exchange(server.port, b"HELLO\r\n\r\n")
    assert b"application/problem+json" in refused and b"Access-Control-Allow-Origin: *" in refused
    assert server.stop() == 0
