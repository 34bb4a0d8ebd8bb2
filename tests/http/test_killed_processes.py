"""The processes in which `expert` and the analysis think can be killed, as for memory."""

import os
import signal

import pytest

from durak_api.service.bots import background
from tests.support.api import KNOWN_DEAL, on_one_store, problem

pytestmark = on_one_store


@pytest.fixture
def kill_next(monkeypatch):
    """Kills so many background processes, each as it is being handed its work."""
    doomed, exchange = [], background._exchange

    def kill_first(process, *work):
        if doomed:
            os.kill(process.pid, doomed.pop())
        return exchange(process, *work)

    monkeypatch.setattr(background, "_exchange", kill_first)
    yield lambda count: doomed.extend([signal.SIGKILL] * count)
    assert not doomed


@pytest.mark.parametrize("kills", [1, 2])
def test_an_analysis_whose_process_is_killed_is_done_again_or_can_be_asked_for_again(
    api, kill_next, kills
):
    table = api.table()
    table.act(0, "resign")
    kill_next(kills)
    if kills == 2:
        refused = table.get("/analysis")
        assert "stopped" in problem(refused, 429, "rate_limited")["detail"]
        assert int(refused.headers["Retry-After"]) > 0
    assert [each["round"] for each in table.read("/analysis")["rounds"]] == [1]


@pytest.mark.parametrize("kills", [1, 2])
def test_an_expert_whose_process_is_killed_still_moves(api, kill_next, kills, caplog):
    table = api.create(deals=KNOWN_DEAL)
    table.join("Person")
    table.join(bot="expert")
    kill_next(kills)
    table.act(0, "attack 6C")
    assert table.events(after=8, wait=60)[0]["data"]["seat"] == 1
    assert "Traceback" not in caplog.text
