"""The worked deployment in docs/operations.md, step by step, and the container file."""

import json
import os
import re
import shlex
import shutil
import time

import httpx
import pytest

from durak_api import verify
from scripts.generate import ROOT
from tests.deploy.machine import Machine, commands_in, settings_in
from tests.support.api import Http, Table
from tests.support.deployment import DEPLOY
from tests.support.moderation import lobby
from tests.support.needs import need

DAY = 24 * 3600


@pytest.fixture
def machine(tmp_path):
    need(shutil.which("git") and (ROOT / ".git").exists(), "A git checkout")
    with Machine(tmp_path / "machine") as machine:
        yield machine


def documented_steps():
    page = (ROOT / "docs/operations.md").read_text("utf-8")
    [walk] = re.findall(r"^## A worked deployment\n(.*?)^## ", page, re.DOTALL | re.MULTILINE)
    return re.findall(r"^```sh\n(.*?)^```", walk, re.DOTALL | re.MULTILINE)


def test_from_an_empty_machine_to_tls_a_backup_an_upgrade_and_a_restore(machine):
    analyze = need(shutil.which("systemd-analyze"), "systemd-analyze")
    need(shutil.which("curl"), "curl")
    install, start, add_tls, back_up, upgrade, restore = documented_steps()
    public_key = machine.follow(install + start + add_tls).strip()
    assert machine.enabled == ["durak.service", "durak-backup.timer"]
    # It only warns of a setting that it does not know, so it must say nothing at all.
    assert machine.shell(f"{analyze} verify {machine.root}/etc/systemd/system/* 2>&1") == ""

    https = machine.https
    table = Table(https, https.post("/v1/games", json={"visibility": "public"}).json())
    table.join("Zebulon"), table.join("Bo"), table.play(10)
    check_the_site(machine, table)
    assert "the name is erased" in machine.shell(f"durak moderate erase {table.id} 0")
    record = table.read("/record")
    assert verify(record, keys=[public_key]).valid

    backups, long_ago = machine.root / "var/backups/durak", time.time() - 15 * DAY
    for name, written in (("2020-01-01.db", long_ago), ("2020-01-03.db", long_ago + 2 * DAY)):
        (backups / name).touch()
        os.utime(backups / name, (written, written))
    kept, newest, key = machine.follow(back_up).split()
    assert (kept, key) == ("2020-01-03.db", "durak.db.key")
    assert b"Zebulon" not in (backups / newest).read_bytes()

    table.play(2)
    record = table.read("/record")
    assert machine.follow(upgrade) == '{"status":"ok"}' and table.read("/record") == record
    table.play(2)
    machine.follow(restore)
    assert table.read("/record") == record  # as of the upgrade's backup, and with the same key


def check_the_site(machine, table):
    https, site = machine.https, machine.site
    assert table.get("/record").headers["Content-Encoding"] == "gzip"
    with https.stream("GET", f"{table.url}/stream") as stream:
        assert "Content-Encoding" not in stream.headers and next(stream.iter_lines()) == ": open"
    plain = httpx.get(f"http://127.0.0.1:{site.http_port}/rules", trust_env=False)
    assert (plain.status_code, plain.headers["Location"]) == (301, "https://127.0.0.1/rules")

    settings = (machine.root / "etc/durak/durak.env").read_text()
    [client_key] = settings_in(settings, "DURAK_CLIENT_KEYS")
    keyed = [https.get("/healthz", headers={"Durak-Client-Key": key}) for key in (client_key, "x")]
    assert [reply.status_code for reply in keyed] == [200, 403]

    assert len(lobby(https, player="Zebulon")) == 1 and https.get("/metrics").status_code == 403
    logs = "".join(path.read_text() for path in (machine.root / "var/log/nginx").iterdir())
    logs += (machine.root / "journal").read_text()
    assert " POST 201 " in logs
    assert [secret for secret in ("Zebulon", table.id, client_key) if secret in logs] == []


def test_the_container_files_commands_give_a_healthy_server_for_an_ordinary_user(machine):
    text = (DEPLOY / "Containerfile").read_text()
    [user], [uid] = re.findall("^USER (.*)", text, re.M), re.findall(r"useradd --uid (\d+)", text)
    assert user == uid != "0"
    env, given = dict(machine.env), {}
    for line in commands_in(machine.site.moved(text)):
        instruction, _, rest = line.partition(" ")
        given[instruction] = rest
        if instruction == "COPY":
            *sources, target = rest.split()
            folder = target if target.endswith("/") else target.rpartition("/")[0]
            paths = " ".join(shlex.quote(str(ROOT / source)) for source in sources)
            machine.shell(f"mkdir -p {folder}; cp -r {paths} {target}")
        elif instruction == "RUN":
            assert "USER" not in given  # so the server cannot change its own code
            machine.shell(rest)
        elif instruction == "ENV":
            env |= dict(pair.split("=") for pair in rest.replace("$PATH", env["PATH"]).split())
    machine.serve(json.loads(given["CMD"]), given["WORKDIR"], env)
    machine.run(["sh", "-c", given["HEALTHCHECK"].removeprefix("CMD ")], given["WORKDIR"], env)
    with Http(f"http://127.0.0.1:{given['EXPOSE']}") as http:
        assert http.table().play(2)["status"] == "playing"
    machine.stop_server()
    assert sorted(os.listdir(given["VOLUME"])) == ["durak.db", "durak.db.key"]  # noqa: PTH208
