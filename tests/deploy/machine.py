"""A stand-in for a Debian machine, on which the commands in the docs run as they are written.

Only what needs root, the internet or a running systemd is replaced.
"""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from contextlib import ExitStack
from pathlib import Path

from scripts.generate import ROOT
from scripts.harness.server import await_answer, clean_env
from tests.support.deployment import DEPLOY, Site


def commands_in(script):
    return script.replace("\\\n", "").splitlines()


def settings_in(text, name):
    return re.findall(f"^{name}=(.*)", text, re.MULTILINE)


class Machine(ExitStack):
    def __init__(self, root):
        super().__init__()
        self.site, self.root, self.folder = Site(root, domain="localhost"), root, root
        self.server = self.https = None
        self.enabled = []
        for folder in ("etc/systemd/system", "usr/local/bin", "stand-ins"):
            (root / folder).mkdir(parents=True)
        for name, script in {
            "apt-get": "true",
            "useradd": "true",
            "runuser": 'shift 3; exec "$@"',
            "nginx": f'exec {shlex.join(self.site.nginx)} "$@"',
            "python3": f'exec {sys.executable} "$@"',
        }.items():
            (program := root / "stand-ins" / name).write_text(f"#!/bin/sh\n{script}\n")
            program.chmod(0o755)
        self.env = clean_env() | {
            "PATH": f"{root}/stand-ins:{root}/usr/local/bin:{os.environ['PATH']}",
            "SOURCE": str(ROOT),
            "DOMAIN": self.site.domain,
            "CURL_CA_BUNDLE": str(self.site.certificate),
            "no_proxy": "localhost,127.0.0.1",
            # The dependencies are borrowed. tests/test_install.py checks that pip can get them.
            "PYTHONPATH": sysconfig.get_path("purelib"),
            **dict.fromkeys(("PIP_NO_DEPS", "PIP_NO_INDEX", "PIP_IGNORE_INSTALLED"), "1"),
            "PIP_NO_BUILD_ISOLATION": "0",  # which pip reads as "no isolation"
        }

    def follow(self, script):
        """Returns the output of its last command."""
        site, output = self.site, ""
        script = script.replace("https://$DOMAIN", f"https://$DOMAIN:{site.https_port}")
        for line in commands_in(site.moved(script)):
            match shlex.split(line):
                case ["cd", folder]:
                    self.folder = Path(folder)
                case ["certbot", *_]:
                    site.certify()
                case ["systemctl", *arguments]:
                    self._systemctl(*arguments)
                case ["git", "clone", _, clone]:
                    self.shell(line)
                    for file in DEPLOY.iterdir():
                        Path(clone, "docs/deploy", file.name).parent.mkdir(exist_ok=True)
                        Path(clone, "docs/deploy", file.name).write_text(
                            site.moved(file.read_text())
                        )
                case _:
                    output = self.shell(line)
        return output

    def shell(self, line):
        return self.run(["bash", "-o", "pipefail", "-ec", line], self.folder, self.env)

    def run(self, command, folder, env):
        done = subprocess.run(
            command, cwd=folder, env=env, capture_output=True, text=True, timeout=200
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout

    def serve(self, command, folder, env):
        log = self.enter_context((self.root / "journal").open("ab"))
        self.server = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        self.enter_context(self.server)
        self.callback(self.server.terminate)
        url = f"http://127.0.0.1:{self.site.server_port}/healthz"
        assert await_answer(url, self.server), (self.root / "journal").read_text()

    def stop_server(self):
        self.server.terminate()
        assert self.server.wait(30) == 0

    def _systemctl(self, *arguments):
        match arguments:
            case ["enable", "--now", *units]:
                self.enabled += units
                for unit in units:
                    self._start(unit)
            case ["start", unit]:
                self._start(unit)
            case ["stop", "durak.service"]:
                self.stop_server()
            case ["reload", "nginx"]:
                self.https = self.enter_context(self.site.running_nginx())
            case _:
                raise AssertionError(f"No stand-in for systemctl {arguments}")

    def _start(self, name):
        unit = (self.root / "etc/systemd/system" / name).read_text()
        for line in settings_in(unit, "ExecStart"):
            [folder], [file] = (
                settings_in(unit, s) for s in ("WorkingDirectory", "EnvironmentFile")
            )
            env = self.env | dict(re.findall(r"^(\w+)=(.*)", Path(file).read_text(), re.MULTILINE))
            command = shlex.split(line.replace("$$", "$").replace("%%", "%"))
            start = self.run if settings_in(unit, "Type") == ["oneshot"] else self.serve
            start(command, folder, env)
