"""A throwaway PostgreSQL cluster on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, Self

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
    def __init__(
        self, programs: Path, primary: "Cluster | None" = None, *, fsync: bool = True
    ) -> None:
        """Without `fsync` it is quicker, and still loses nothing unless the machine crashes."""
        self._primary, self._fsync = primary, fsync
        self._programs, self.port, self._numbers = programs, free_port(), count()
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="durak-pg-"))
        if self.user:
            shutil.chown(self.folder, self.user)
        self._data = str(self.folder / "data")

    def __enter__(self) -> Self:
        if self._primary is None:
            self.run(
                "initdb", "-D", self._data, "-U", "durak", "-A", "trust", "-E", "UTF8", "--no-sync"
            )
        else:
            source = ("-d", self._primary.url(), "--checkpoint=fast", "--write-recovery-conf")
            self.run("pg_basebackup", "-D", self._data, "--no-sync", *source)
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if Path(self._data, "postmaster.pid").exists():
                self.stop()
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)

    def start(self) -> None:
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync={self._fsync}"
        self.run("pg_ctl", "-D", self._data, "-l", str(self.folder / "log"), "-o", options, "start")

    def stop(self, mode: str = "immediate") -> None:
        self.run("pg_ctl", "-D", self._data, "-m", mode, "stop")

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://durak@127.0.0.1:{self.port}/{database}"

    def sql(self, statement: str, url: str | None = None) -> list[tuple[Any, ...]]:
        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def new_database(self, options: str = "") -> str:
        name = f"games{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def configure(self, **settings: str) -> None:
        """Change settings with a reload, which reaches open sessions too."""
        for name, value in settings.items():
            self.sql(f"ALTER SYSTEM SET {name} = '{value}'")
        [(loaded,)] = self.sql("SELECT pg_conf_load_time()")
        self.sql("SELECT pg_reload_conf()")
        self._await(f"SELECT pg_conf_load_time() > '{loaded}'")

    def slow_commits(self, milliseconds: float) -> None:
        """Delay each flush of a commit, with its locks held, as a distant standby does."""
        self.configure(commit_delay=str(round(milliseconds * 1000)), commit_siblings="0")

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Every process is stopped, and connections stay open. Linux only."""
        leader = int(Path(self._data, "postmaster.pid").read_text().split()[0])
        pids = [leader]
        os.kill(leader, signal.SIGSTOP)
        try:
            pids += map(int, Path(f"/proc/{leader}/task/{leader}/children").read_text().split())
            _signal_all(pids, signal.SIGSTOP)
            yield
        finally:
            _signal_all(pids, signal.SIGCONT)

    @contextmanager
    def missing_standby(self) -> Iterator[None]:
        """Commits wait for a synchronous standby that is not there."""
        self.configure(synchronous_standby_names="absent")
        try:
            # The setting takes effect a moment later, by way of the checkpointer.
            self.sql("CHECKPOINT")
            yield
        finally:
            self.configure(synchronous_standby_names="")

    def sibling(self) -> "Cluster":
        """Another, empty cluster, for work that would spoil this one."""
        return Cluster(self._programs, fsync=self._fsync)

    def replica(self) -> "Cluster":
        """A streaming replica of this cluster, to be entered with `with`."""
        return Cluster(self._programs, primary=self, fsync=self._fsync)

    def fall_behind(self) -> None:
        """Replay all that the primary has now, and then receive no more."""
        assert self._primary is not None
        [(written,)] = self._primary.sql("SELECT pg_current_wal_flush_lsn()")
        self._await(f"SELECT pg_last_wal_replay_lsn() >= '{written}'")
        self.configure(primary_conninfo="")
        self._await("SELECT count(*) = 0 FROM pg_stat_wal_receiver")

    def take_over(self) -> None:
        """Crash the primary, and serve as the primary on its port."""
        assert self._primary is not None
        self._primary.stop()
        self.run("pg_ctl", "-D", self._data, "promote")
        self.stop("fast")
        self.port = self._primary.port
        self.start()

    def _await(self, condition: str, seconds: float = 60) -> None:
        give_up = time.monotonic() + seconds
        while self.sql(condition) != [(True,)]:
            if time.monotonic() > give_up:
                raise TimeoutError(condition)
            time.sleep(0.02)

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


def _signal_all(pids: list[int], number: int) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
