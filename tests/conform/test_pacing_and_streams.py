from concurrent.futures import wait
from contextlib import closing
from itertools import chain, cycle, islice

import httpx
import pytest

from durak_api.cli.conform.background import in_background
from durak_api.cli.conform.probe import Crew, Probe
from durak_api.cli.conform.stream import messages
from durak_api.cli.conform.throttle import Throttle
from durak_api.settings import Settings
from tests.clients.gateways import answering


class Waited(Exception):
    pass


def refuse_to_wait(seconds):
    raise Waited


def test_no_minute_holds_more_requests_than_the_limit():
    now, sent = [0.0], []

    def pass_time(seconds):
        now[0] += seconds

    throttle = Throttle("3/minute", pass_time, clock=lambda: now[0])
    for _ in range(7):
        with throttle.turn():
            sent.append(now[0])
            now[0] += 1
    assert sent == [0, 1, 2, 61, 62, 63, 122]


def test_requests_in_flight_count_against_the_limit():
    now, waits = [0.0], []
    throttle = Throttle("2/minute", waits.append, clock=lambda: now[0])

    def one_more():
        with throttle.turn():
            pass

    with throttle.turn(), throttle.turn():
        third = in_background(one_more)
        assert not wait([third], 0.05).done
        now[0] = 5
    third.result(30)
    assert waits == [60]


CREATES = ["POST /v1/games", "POST /v1/keyrings", "POST /v1/keyring/token"]
JOINS = [f"POST /v1/games/1/{route}" for route in ("players", "start", "token")]
JOINS += ["DELETE /v1/games/1/players/0"]


@pytest.mark.parametrize(
    ("counted", "limit"), [(CREATES, Settings.create_limit), (JOINS, Settings.join_limit)]
)
def test_all_workers_together_wait_at_the_default_limits(counted, limit):
    free = ["GET /v1/games", "POST /v1/games/1/actions", "DELETE /v1/games/1"]
    with (
        answering(b"201 Created") as (port, requests),
        closing(Probe(httpx.URL(f"http://127.0.0.1:{port}/at"), 30, refuse_to_wait, True)) as probe,
        closing(probe.for_worker(Crew())) as worker,
        pytest.raises(Waited),
    ):
        for number, line in enumerate(chain(free, islice(cycle(counted), 1000))):
            sender = worker if number % 2 else probe
            sender.send(sender.request(*line.split()))
    assert f"{len(requests) - len(free)}/minute" == limit


def test_while_one_worker_waits_out_a_429_the_others_send_nothing():
    crew, others, sent_meanwhile = Crew(), [], []

    def let_another_try(seconds):
        if not others:
            others.append(in_background(lambda: second.get("/second")))
            wait(others, 0.05)
            sent_meanwhile.extend(requests[1:])

    with (
        answering(b"429 Too Many\r\nRetry-After: 1") as (port, requests),
        closing(Probe(httpx.URL(f"http://127.0.0.1:{port}"), 30, let_another_try, False)) as probe,
        closing(probe.for_worker(crew)) as first,
        closing(probe.for_worker(crew)) as second,
    ):
        first.get("/first")
        others[0].result(30)
    assert sent_meanwhile == []
    assert [request.split()[1] for request in requests] == [b"/first"] * 4 + [b"/second"] * 4


@pytest.mark.parametrize(("retry_after", "due"), [(b"7", [7, 7, 7]), (b"3600", [])])
def test_a_429_is_waited_out_within_bounds(retry_after, due):
    waits = []
    with (
        answering(b"429 Too Many\r\nRetry-After: " + retry_after) as (port, requests),
        closing(Probe(httpx.URL(f"http://127.0.0.1:{port}"), 30, waits.append, False)) as probe,
    ):
        assert probe.get("/v1/presets").status == 429
    assert (waits, len(requests)) == (due, len(due) + 1)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_stream_is_read_however_its_lines_end_and_its_bytes_arrive(line_end):
    text = ": hello\n\nid:1\nevent: x\ndata:a\ndata: ♥\n\nretry: 5\n\nid: 2\ndata: b\n\ndata: cut"
    sent = text.replace("\n", line_end).encode()
    for pieces in ([sent], [bytes([byte]) for byte in sent]):
        assert list(messages(pieces)) == [("1", "a\n♥"), ("2", "b")]
