"""A throwaway PostgreSQL cluster on loopback."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path
from typing import Self

import psycopg

from scripts.harness.server import free_port


def find_postgres() -> Path | None:
    """The folder with `initdb`: Debian's newest, or the one on PATH."""
    debian = sorted(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda p: float(p.parts[4])
    )
    found = debian[-1] if debian else shutil.which("initdb")
    return Path(found).resolve().parent if found else None


class Cluster:
    def __init__(self, programs: Path) -> None:
        self._programs, self.port, self._numbers = programs, free_port(), count()
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="durak-pg-"))
        if self.user:
            shutil.chown(self.folder, self.user)
        self._data = str(self.folder / "data")

    def __enter__(self) -> Self:
        self.run(
            "initdb", "-D", self._data, "-U", "durak", "-A", "trust", "-E", "UTF8", "--no-sync"
        )
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if Path(self._data, "postmaster.pid").exists():
                self.stop()
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)

    def start(self) -> None:
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self.run("pg_ctl", "-D", self._data, "-l", str(self.folder / "log"), "-o", options, "start")

    def stop(self, mode: str = "immediate") -> None:
        self.run("pg_ctl", "-D", self._data, "-m", mode, "stop")

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://durak@127.0.0.1:{self.port}/{database}"

    def sql(self, statement: str, url: str | None = None) -> None:
        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self, options: str = "") -> str:
        name = f"games{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def run(self, program: str, *arguments: str) -> None:
        done = subprocess.run(
            [str(self._programs / program), *arguments],
            user=self.user,
            cwd=self.folder,
            env={**os.environ, "LC_ALL": "C"},
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stderr}")
