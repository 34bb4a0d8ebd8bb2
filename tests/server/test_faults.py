"""The fault drill, with fewer kills than `python -m scripts.faults` makes."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the drill needs Linux")


def test_nothing_acknowledged_is_lost_on_sqlite(tmp_path):
    from scripts import faults

    report = list(faults.on_sqlite(tmp_path, kills=3))
    assert len(report) == 5 and report[-1].endswith("all valid")


def test_nothing_acknowledged_is_lost_on_postgres(tmp_path, cluster):
    from scripts import faults

    report = list(faults.on_postgres(tmp_path, 3, cluster))
    assert len(report) == 6 and report[-1].endswith("all valid")
