"""Runs the browser's verifier in Node: today's, or the one in a given folder."""

import base64
import json
import shutil
import subprocess

from scripts.generate import ROOT
from tests.support.needs import need

TODAYS = ROOT / "api" / "durak_api" / "web"


def run_node(folder=TODAYS, script="tests/audit/second_verifier.mjs", **job):
    command = [need(shutil.which("node"), "Node"), ROOT / script, folder]
    done = subprocess.run(command, input=json.dumps(job).encode(), capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


def js_reports(records, folder=TODAYS, **options):
    files = (r if isinstance(r, bytes) else json.dumps(r).encode() for r in records)
    jobs = [{"base64": base64.b64encode(file).decode(), **options} for file in files]
    return run_node(folder, files=jobs)
