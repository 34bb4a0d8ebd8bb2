"""Runs the project from a checkout, with nothing installed but Python 3.11 or later.

    python3 scripts/run.py test [PYTEST ARGUMENTS]
    python3 scripts/run.py test --quick      (the rules, the verifier and the API on SQLite)
    python3 scripts/run.py serve             (or any other `durak` command)

It makes `.venv` and installs the pinned packages, the first time and whenever they change.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCK = ROOT / "requirements.lock"


def set_up(for_tests: bool) -> None:
    pinned = LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    digest, marker = hashlib.sha256(pinned).hexdigest(), VENV / "installed"
    wanted = f"{digest} {'dev' if for_tests else ''}"
    if marker.exists() and marker.read_text().startswith(wanted):
        return
    print(f"Installing into {VENV}. This happens once.", file=sys.stderr, flush=True)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if for_tests:
        pip.append("--no-compile")  # most of what the tools hold is never imported
    project = ".[dev]" if for_tests else "."
    if subprocess.call([*pip, "-c", LOCK.name, "-e", project], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed: see pip's message above.")
    marker.write_text(wanted)


def main(arguments: list[str]) -> None:
    for_tests = arguments[:1] == ["test"]
    set_up(for_tests)
    if for_tests:
        os.chdir(ROOT)
        # Tests start hundreds of processes, and each would otherwise compile what it imports.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        # Many tests wait on servers and clocks, so three workers pay even on two cores.
        command = [str(PYTHON), "-m", "pytest", "-n", "3", *arguments[1:]]
    else:
        command = [str(PYTHON), "-m", "durak_api", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)  # so that signals reach the server itself


if __name__ == "__main__":
    if tuple(sys.version_info) < (3, 11):
        sys.exit("This needs Python 3.11 or later.")
    main(sys.argv[1:])
