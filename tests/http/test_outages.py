"""Time in which no move could be stored counts against nobody."""

import time

import pytest

from durak_api import verify
from durak_api.service.clocks.outages import Outage, lost_ms
from durak_api.store.errors import StoreUnavailable
from durak_api.util.times import now_ms, parse_time
from tests.support.api import KNOWN_DEAL, Http, problem
from tests.support.hosting import join_with, keyring
from tests.support.saving import read
from tests.support.together import eventually


@pytest.mark.parametrize(
    ("outages", "lost"),
    [
        ([], 0),
        ([(10, 90)], 0),
        ([(90, 120)], 20),
        ([(110, 500)], 390),
        ([(150, 500)], 0),
        ([(110, 200), (230, 300)], 160),
        ([(110, 200), (240, 300)], 90),
        ([(110, 200), (120, 210)], 100),
    ],
)
def test_what_outages_take_from_a_turn_of_50_that_began_at_100(outages, lost):
    assert lost_ms([Outage(*each) for each in outages], 100, 50) == lost


def too_soon(reply):
    return problem(reply, 409, "rule_violation")["rule"] == "timeout-needs-deadline"


class Clock:
    """Servers are up while it ticks, in steps that are too short to be outages."""

    def __init__(self, start_api):
        self.ms, self.servers, self._start_api = now_ms(), [], start_api

    def start(self):
        self.servers.append(self._start_api(clock=lambda: self.ms, outage_seconds=400))
        return self.servers[-1]

    def tick(self, seconds, *up):
        for _ in range(seconds // 100):
            self.ms += 100_000
            for server in up:
                server.service.turn_clock.outages.beat()


def test_the_deadline_moves_by_the_outage_on_every_server_and_then_runs_out(start_api):
    clock = Clock(start_api)
    first, began = clock.start(), clock.ms
    ring, table = keyring(first), first.create(deals=KNOWN_DEAL, seconds_per_move=500)
    join_with(ring, table)
    table.join("Rival")
    clock.tick(200, first)
    clock.tick(600)
    assert parse_time(table.view()["deadline"]) == began + 1_100_000
    assert table.view(1)["you"]["legal_actions"] == [] and too_soon(table.post(1, "claim_timeout"))

    elsewhere = table.through(clock.start())
    [listed] = elsewhere.http.get("/v1/keyring/games", headers=ring).json()["games"]
    assert listed["deadline"] == elsewhere.view()["deadline"] == table.view()["deadline"]
    clock.tick(300, elsewhere.http)
    assert too_soon(table.post(1, "claim_timeout"))
    clock.tick(100, elsewhere.http)
    assert table.act(1, "claim_timeout")["game"]["winners"] == [1]
    assert verify(table.read("/record")).valid


def test_time_counts_while_any_server_is_up(start_api):
    clock = Clock(start_api)
    table = clock.start().table(deals=KNOWN_DEAL, seconds_per_move=500)
    clock.tick(600, clock.start())
    assert table.act(1, "claim_timeout")["game"]["winners"] == [1]


def test_an_idle_server_writes_nothing_and_its_rest_is_no_outage(start_api, monkeypatch):
    clock = Clock(start_api)
    api = clock.start()
    with monkeypatch.context() as patch:
        patch.setattr(api.service.store, "execute", pytest.fail)
        clock.tick(1000, api)
    clock.tick(1000)
    table = api.table(deals=KNOWN_DEAL, seconds_per_move=150)
    clock.tick(200, api)
    assert table.act(1, "claim_timeout")["game"]["winners"] == [1]
    assert read(api.service.store, "outages") == []


def test_a_store_that_answers_but_takes_no_move_stops_the_clock(start_api, monkeypatch):
    clock = Clock(start_api)
    api = clock.start()
    table, store = api.table(deals=KNOWN_DEAL, seconds_per_move=500), api.service.store
    write = store._write

    def full_log(batch):
        if batch.events:
            raise StoreUnavailable("no space")
        write(batch)

    with monkeypatch.context() as patch:
        patch.setattr(store, "_write", full_log)
        for _ in range(6):
            problem(table.post(0, "attack 6C"), 503, "store_unavailable")
            with pytest.raises(StoreUnavailable):
                clock.tick(100, api)
    api.create()
    assert too_soon(table.post(1, "claim_timeout"))


@pytest.mark.parametrize("how", ["paused", "killed"])
@pytest.mark.slow
def test_a_real_server_that_is_away_for_longer_than_the_clock_costs_nobody_the_game(
    sqlite_db, start_server, how
):
    server = start_server(sqlite_db)
    with Http(server.url) as http:
        table = http.table(deals=KNOWN_DEAL, seconds_per_move=4)
        deadline = parse_time(table.view()["deadline"])
        if how == "paused":
            with server.paused():
                time.sleep(5)
        else:
            server.kill()
            time.sleep(5)
            server.start()

        # Claims are made without pause, and judged by the time in the log.
        def accepted_claim():
            reply = table.post(1, "claim_timeout")
            return reply.json() if reply.is_success or not too_soon(reply) else None

        won = eventually(accepted_claim)
        assert won["game"]["winners"] == [1]
        assert parse_time(won["events"][0]["at"]) >= deadline + 5000
