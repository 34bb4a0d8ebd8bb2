"""One game's appends, from this process or from another."""

import subprocess
import sys

from durak_api.application.events import DurakEvent
from durak_api.store import open_store
from durak_api.store.batch import Head
from durak_api.store.errors import Diverged
from tests.support.saving import save


def play(store, version, padding=""):
    head = Head("game", version - 1, f"h{version - 1}") if version > 1 else None
    save(
        store,
        [DurakEvent("game", version, "x", {"hash": f"h{version}", "p": padding})],
        continues=head,
    )


class Worker(subprocess.Popen):
    """Another process, since those of one process share SQLite's locks and index."""

    def __init__(self, db):
        command = [sys.executable, "-m", __name__, db]
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def play(self, version):
        print(version, file=self.stdin, flush=True)
        return self.stdout.readline().strip()


if __name__ == "__main__":
    with open_store(sys.argv[1]) as workers_store:
        for line in sys.stdin:
            try:
                play(workers_store, int(line))
                print("stored", flush=True)
            except Diverged:
                print("diverged", flush=True)
