"""Requests with their time and luck written down, so that any release can be sent the same ones.

A transcript is a list of steps. A step either starts the server anew or is one request.
"""

import json
import random
from contextlib import ExitStack

from tests.support.api import Api
from tests.support.raw_sql import connect
from tests.support.released_stores import stored_events
from tests.support.together import eventually

# So long that only a restart notices an outage, and never the server's timer.
OUTAGE_SECONDS = 3600


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_lines(path, values):
    path.write_text("".join(json.dumps(value) + "\n" for value in values))


def stored_rows(db):
    """Each event's stream, version, topic and state, in the order of the log."""
    return [row[1:5] for row in stored_events(db)]


class ScriptedServer(ExitStack):
    """Its clock stands still at each step's time, and its luck comes from each step's seed."""

    def __init__(self, db, folder, pack):
        super().__init__()
        self._db, self._folder, self._pack = db, folder, pack

    def run(self, step):
        """Returns the reply to a request, once the bots have made any moves that follow it."""
        self._now_ms, self._luck = step["now_ms"], random.Random(step.get("seed", 0))
        if "start" in step:
            return self._start(step["start"])
        reply = self.api.request(
            step["method"], step["path"], headers=step["headers"], content=step["body"]
        )
        self.wait_for_bots()
        return reply

    def wait_for_bots(self):
        eventually(lambda: not self._sql.execute("SELECT 1 FROM durak_bot_turns").fetchall())

    def _start(self, settings):
        self.close()
        api = Api(
            self._db,
            self._folder,
            clock=lambda: self._now_ms,
            random_bytes=lambda count: self._luck.randbytes(count),
            rule_packs=self._pack,
            outage_seconds=OUTAGE_SECONDS,
            bot_pause_seconds=0,
            **settings,
        )
        self.api = self.enter_context(api)
        self._sql = self.enter_context(connect(self._db))
