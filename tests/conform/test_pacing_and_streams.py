from contextlib import closing

import httpx
import pytest

from durak_api.cli.conform.probe import Probe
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

    def wait(seconds):
        now[0] += seconds

    throttle = Throttle("3/minute", wait, clock=lambda: now[0])
    for _ in range(7):
        with throttle.turn():
            sent.append(now[0])
            now[0] += 1
    assert sent == [0, 1, 2, 61, 62, 63, 122]


@pytest.mark.parametrize(
    ("path", "limit"),
    [("/v1/games", Settings.create_limit), ("/v1/games/1/players", Settings.join_limit)],
)
def test_creates_and_joins_wait_at_the_default_limits(path, limit):
    with (
        answering(b"201 Created") as (port, requests),
        closing(Probe(httpx.URL(f"http://127.0.0.1:{port}"), 30, refuse_to_wait, True)) as probe,
        pytest.raises(Waited),
    ):
        for _ in range(1000):
            probe.send(probe.request("POST", path))
    assert f"{len(requests)}/minute" == limit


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
