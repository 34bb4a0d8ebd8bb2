"""Stands between a client and the application. It notes each request, and causes the faults."""

import io
import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress

from werkzeug import Request, Response
from werkzeug.exceptions import HTTPException

from durak_api.http import inputs
from durak_api.http.app import OPERATIONS
from durak_api.http.operation import Operation
from durak_api.sandbox.exchange import Exchange, exchange_of
from durak_api.sandbox.faults import Fault, PendingFaults
from durak_api.sandbox.instance import Instance
from durak_api.sandbox.later_release import json_with_unknown_fields, messages_with_unknown_fields
from durak_api.sandbox.replica import Replica
from durak_api.server.hang_ups import SOCKET, watch_for_hang_up
from durak_api.service.problems import Problem

OPERATIONS_BY_ID = {operation.handler.__name__: operation for operation in OPERATIONS}
_DETAILS = {
    "rate_limited": "The limit is used up.",
    "store_unavailable": "The database cannot be reached or written just now.",
}
_BAD_GATEWAY = "<html><head><title>502</title></head><body><h1>Bad Gateway</h1></body></html>\n"
_SHARE_OF_THE_CLOCK = 1 / 8  # the longest that a player need wait after a 503
_END_OF_MESSAGE = b"\n\n"


class FaultyProxy:
    def __init__(self, instance: Instance) -> None:
        self._instance, self._clock = instance, instance.clock
        self.faults = PendingFaults()
        self.log: list[Exchange] = []

    def answer(self, request: Request) -> Response:
        _keep_body(request)
        operation, game = self._route_of(request)
        id = request.environ.setdefault("HTTP_X_REQUEST_ID", f"request-{len(self.log) + 1}")
        exchange = exchange_of(request, id, operation, game, self._clock.seconds_waited())
        self.log.append(exchange)
        fault = self._take_fault(exchange)
        reply = self._reply(request, exchange, fault)
        if reply is None:
            _close_connection(request)
            reply = Response()
        elif reply.mimetype == "text/event-stream":
            reply = self._relayed_stream(request, exchange, reply)
        else:
            self._relay_whole(request, exchange, reply)
        reply.call_on_close(self._instance.service.let_bots_move)
        return reply

    def _route_of(self, request: Request) -> tuple[Operation | None, str | None]:
        try:
            name, path = self._instance.app.url_map.bind("").match(request.path, request.method)
        except HTTPException:
            return None, None
        operation = OPERATIONS_BY_ID.get(name)
        if operation is None or operation.method != request.method:  # a page, or a preflight
            return None, None
        return operation, path.get("game_id")

    def _take_fault(self, exchange: Exchange) -> Fault | None:
        fault = self.faults.next_for(exchange.operation_id or "")
        has_nothing_to_lose = exchange.method == "GET" and not self._instance.before_latest_move
        if fault is None or (fault.fault == "lose_events" and has_nothing_to_lose):
            return None
        self.faults.use(fault)
        exchange.fault = fault.fault
        return fault

    def _reply(self, request: Request, exchange: Exchange, fault: Fault | None) -> Response | None:
        """`None` if the client is to get none."""
        instance = self._instance
        match fault:
            case Fault(fault="rate_limited" | "store_unavailable" as code, seconds=seconds):
                return instance.answer(request, Problem(code, _DETAILS[code], retry_after=seconds))
            case Fault(fault="bad_gateway"):
                return Response(_BAD_GATEWAY, 502, mimetype="text/html")
            case Fault(fault="lose_reply"):
                instance.answer(request).close()
                return None
            case Fault(fault="stall", seconds=seconds) if not self._outlasts(request, seconds):
                return None
            case Fault(fault="lose_events") if exchange.method == "GET":
                assert instance.before_latest_move is not None
                instance.service.let_bots_move()
                instance.fail_over_to(instance.before_latest_move)
            case Fault(fault="lose_events"):
                return self._acknowledge_and_lose(request, exchange, fault)
        return instance.answer(request)

    def _acknowledge_and_lose(self, request: Request, exchange: Exchange, fault: Fault) -> Response:
        instance = self._instance
        instance.service.let_bots_move()
        replica, reply = Replica(instance.service), instance.answer(request)
        if reply.status_code < 400:
            instance.fail_over_to(replica)
        else:
            self.faults.put_back(fault)
            exchange.fault = None
        return reply

    def _outlasts(self, request: Request, seconds: int) -> bool:
        """Hold a request, and say whether its client is still there afterwards."""
        over, gone = threading.Event(), threading.Event()

        def hang_up() -> None:
            gone.set()
            over.set()

        with ExitStack() as watches:
            watches.callback(watch_for_hang_up(request.environ, hang_up))
            watches.callback(self._clock.set_alarm(seconds, over.set))
            over.wait(seconds)
        return not gone.is_set() and not self._instance.is_closed

    def _relay_whole(self, request: Request, exchange: Exchange, reply: Response) -> None:
        if exchange.fault == "unknown_fields" and reply.is_json:
            reply.set_data(json_with_unknown_fields(reply.get_data()))
        if exchange.fault == "break_stream":
            reply.response = _then_closing([_first_half(reply.get_data())], request)
            return
        exchange.note_reply(reply, self._clock.seconds_waited())
        if exchange.status == 503 and (clock := self._seconds_per_move(exchange.game)):
            exchange.wait_asked = min(exchange.wait_asked, clock * _SHARE_OF_THE_CLOCK)

    def _relayed_stream(self, request: Request, exchange: Exchange, reply: Response) -> Response:
        exchange.note_reply(reply, self._clock.seconds_waited())
        chunks: Iterable[bytes] = reply.iter_encoded()
        if exchange.fault == "unknown_fields":
            chunks = map(messages_with_unknown_fields, chunks)
        if exchange.fault == "break_stream":
            chunks = _then_closing(_through_first_event(chunks), request)
        relayed = Response(_noted(chunks, exchange), reply.status, reply.headers)
        relayed.call_on_close(reply.close)
        return relayed

    def _seconds_per_move(self, game_id: str | None) -> int | None:
        with suppress(Problem):
            game = self._instance.service.cache.get(game_id or "", fresh=False)
            return game.state.setup.seconds_per_move
        return None


def _keep_body(request: Request) -> None:
    """So that it can be read twice. One that is too large or not whole stays so."""
    environ, body = request.environ, b""
    if (request.content_length or 0) <= inputs.MAX_BODY_BYTES:
        with suppress(OSError):
            body = environ["wsgi.input"].read(inputs.MAX_BODY_BYTES + 1)
    environ["wsgi.input"] = io.BytesIO(body)


def _close_connection(request: Request) -> None:
    with suppress(OSError):
        request.environ[SOCKET].shutdown(socket.SHUT_RDWR)


def _then_closing(chunks: Iterable[bytes], request: Request) -> Iterator[bytes]:
    yield from chunks
    _close_connection(request)


def _through_first_event(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """And then half of the second, if it is there. A chunk holds only whole messages."""
    for chunk in chunks:
        if b"\ndata: " not in chunk:
            yield chunk
            continue
        first, second, *_ = chunk.split(_END_OF_MESSAGE)
        yield first + _END_OF_MESSAGE + _first_half(second)
        return


def _first_half(text: bytes) -> bytes:
    return text[: len(text) // 2]


def _noted(chunks: Iterable[bytes], exchange: Exchange) -> Iterator[bytes]:
    for chunk in chunks:
        exchange.note_messages(chunk.rpartition(_END_OF_MESSAGE)[0])
        yield chunk
