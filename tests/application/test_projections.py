"""Users' projections: the one in docs/projections.md, and the library's own runner."""

import gc
import os
import re
import signal
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest
from eventsourcing.persistence import OperationalError
from eventsourcing.popo import POPOTrackingRecorder
from eventsourcing.projection import ApplicationSubscription, Projection, ProjectionRunner

from durak_api import DurakApplication, DurakEvent
from durak_api.store import open_store
from durak_api.store.errors import Diverged
from scripts.harness.server import clean_env
from tests.support.api import Http
from tests.support.raw_sql import damage, sql
from tests.support.saving import save
from tests.support.store_worker import Worker
from tests.support.together import eventually

PAGE = (Path(__file__).parents[2] / "docs/projections.md").read_text(encoding="utf-8")
READING, PROJECTION = re.findall("```python\n(.*?)```", PAGE, re.DOTALL)
[QUERY] = re.findall("```sql\n(.*?)```", PAGE, re.DOTALL)
NAMES = ("Аня", "Bob'); --", "Chen")
# Kills the projection when it has written a round's counts, and not yet its place in the log.
KILL_IN_SECOND_TRANSACTION = """
import os, signal
from eventsourcing.sqlite import SQLiteTrackingRecorder as Recorder
track, calls = Recorder._insert_tracking, []
def tracked(self, cursor, tracking):
    calls.append(tracking.application_name)
    if calls.count("DurakApplication") == 2:
        os.kill(os.getpid(), signal.SIGKILL)
    track(self, cursor, tracking)
Recorder._insert_tracking = tracked
"""


def play_series(http, names):
    """Returns how often each name was the durak, by the events that the API gives."""
    table = http.create(rules={"points_to_win": 2, "deck_size": 24})
    for name in names:
        table.join(name, entropy=name)
    table.play()
    ended = [event["data"] for event in table.events() if event["type"] == "round_ended"]
    return Counter(names[each["durak"]] for each in ended if each["durak"] is not None)


@contextmanager
def running(code, db, folder):
    env = clean_env() | {"DURAK_DB": db}
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.slow
def test_the_documented_projection_is_exact_after_being_killed_and_resumed(
    db, start_server, tmp_path
):
    def counted():
        return Counter(dict(sql(str(tmp_path / "duraks.db"), QUERY)))

    assert len(PROJECTION.splitlines()) < 40
    with Http(start_server(db).url) as http:
        expected = play_series(http, NAMES[:2])
        with running(KILL_IN_SECOND_TRANSACTION + PROJECTION, db, tmp_path) as projection:
            assert projection.wait(120) == -signal.SIGKILL
        assert counted().total() == 1

        with running(PROJECTION, db, tmp_path):
            expected += play_series(http, NAMES[1:])
            eventually(lambda: counted() == expected)
        expected += play_series(http, NAMES[::2])  # while it is down again
        with running(PROJECTION, db, tmp_path):
            eventually(lambda: counted() == expected)


def test_the_documented_reading_prints_the_log(api, db, capsys):
    api.table()
    exec(READING.replace('"durak.db"', repr(db)), {})
    assert capsys.readouterr().out.splitlines()[:4] == [
        "1 key_added",
        "2 game_created",
        "  now playing at version 7 with scores (0, 0)",
        "3 player_joined",
    ]


def test_the_librarys_runner_follows_the_log_and_stops(api, db):
    names = []

    class Names(Projection):
        topics = ("durak:player_joined",)

        def process_event(self, domain_event, tracking):
            names.append(domain_event.data["name"])
            self.view.insert_tracking(tracking)

    table = api.create()
    table.join("Before")
    with ProjectionRunner(
        application_class=DurakApplication,
        projection_class=Names,
        view_class=POPOTrackingRecorder,
        env={"DURAK_DB": db},
    ):
        table.join("After")
        eventually(lambda: len(names) == 2)
    assert names == ["Before", "After"]


def numbered(first, last):
    return [DurakEvent("a", n, "even" if n % 2 == 0 else "odd", {}) for n in range(first, last + 1)]


def test_a_subscription_gives_each_event_of_its_topics_once_across_pages(db):
    with open_store(db) as store:
        save(store, numbered(1, 1201))
        with pytest.raises(ValueError, match="'even': topics start 'durak:'"):
            store.subscribe(topics=["even"])
        with store.subscribe(gt=4, topics=["durak:even"]) as subscription:
            seen = [next(subscription).originator_version for _ in range(598)]
            save(store, numbered(1202, 1204))
            seen += [next(subscription).originator_version for _ in range(2)]
        assert seen == list(range(6, 1205, 2))
        assert next(subscription, None) is None


def test_a_subscription_stops_when_the_store_loses_events_that_it_gave(db):
    with open_store(db) as store:
        save(store, numbered(1, 3))
        with store.subscribe() as subscription:
            assert [next(subscription).id for _ in range(3)] == [1, 2, 3]
            damage(db, "a", 3, lambda state: None)
            with pytest.raises(Diverged):
                store.subscribe(gt=3)
            save(store, [DurakEvent("other", n, "x", {}) for n in (1, 2)])
            with pytest.raises(Diverged):
                next(subscription)


def test_a_subscription_outlives_the_name_of_its_application(api, db):
    api.create()
    with ApplicationSubscription(DurakApplication(env={"DURAK_DB": db})) as subscription:
        gc.collect()
        assert [next(subscription)[0].type for _ in range(2)] == ["key_added", "game_created"]
    subscription.recorder.close()


def test_a_reader_that_cannot_lock_the_file_fails_and_does_not_miss_events(sqlite_db, monkeypatch):
    with open_store(sqlite_db) as store:
        save(store, numbered(1, 1))
    monkeypatch.setattr(os, "access", lambda *_: False)  # as for a user who may only read
    with DurakApplication(env={"DURAK_DB": Path(sqlite_db)}) as app, Worker(sqlite_db) as server:
        assert app.recorder.max_notification_id() == 1
        assert server.play(1) == "stored"
        with pytest.raises(OperationalError, match="changed while it was being read"):
            app.recorder.max_notification_id()
