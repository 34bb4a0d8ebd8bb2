"""The fault drill, with fewer kills and tables than `python -m scripts.faults` has."""

import os
import signal
import sys

import pytest

from tests.support.api import Http
from tests.support.together import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the drill needs Linux")
# How promptly a 503 comes depends on the machine, so the script alone holds it to five seconds.
SMALL = {"kills": 1, "tables": 2, "prompt_seconds": 30}


def test_nothing_acknowledged_is_lost_on_sqlite(tmp_path):
    from scripts import faults

    report = list(faults.on_sqlite(tmp_path, faults.Plan(**SMALL)))
    assert len(report) == 5 and report[-1].endswith("all valid")


def test_nothing_acknowledged_is_lost_on_postgres(tmp_path, cluster):
    from scripts import faults

    report = list(faults.on_postgres(tmp_path, faults.Plan(**SMALL), cluster))
    assert len(report) == 8 and report[-1].endswith("all valid")


def test_a_worker_whose_first_request_meets_a_full_disk_still_answers(sqlite_db, start_server):
    from scripts import faults

    server = start_server(sqlite_db, workers=2)
    eventually(lambda: server.has_booted(2))
    with (
        Http(server.url, headers={"Connection": "close"}) as http,
        faults.no_room_for_files(server),
    ):
        assert {http.post("/v1/games").status_code for _ in range(40)} == {503}


def test_a_worker_that_dies_in_an_outage_is_replaced_when_it_ends(
    postgres_db, cluster, start_server
):
    from scripts import faults

    server = start_server(postgres_db)
    with faults.stopped(cluster, "fast"):
        os.kill(server.pids()[1], signal.SIGKILL)
        eventually(lambda: "cannot start yet" in server.log.read_text())
    with Http(server.url) as http:
        assert http.post("/v1/games").status_code == 201
