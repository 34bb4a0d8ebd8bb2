"""What a client did wrong, judged from its requests since the last reset."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from durak.model.actions import ANY_MOVE
from durak_api.sandbox.exchange import Exchange
from durak_api.service.live.feed_pages import NOW

_BROKEN_CONTRACT = (
    "bad_request",
    "malformed_json",
    "method_not_allowed",
    "body_too_large",
    "unsupported_media_type",
    "invalid_field",
)
_NO_ANSWER = (None, 502, 503)  # after which a client cannot know if its request took effect
_NO_OUTCOME = (*_NO_ANSWER, 429)  # after which it still does not know about an earlier try
_GUARDS = {"expected_version", "expected_bout", "signature"}
_MADE_ANEW = ("entropy", "expected_version", "expected_bout", "seen_version", "signature")
_TIMER_SLACK_SECONDS = 0.05
_BUSY_READS, _BUSY_SECONDS = 10, 2.0


class Mistake(NamedTuple):
    requests: Sequence[Exchange]  # the last is the one at fault
    detail: str


Finder = Callable[[Sequence[Exchange]], Iterator[Mistake]]


def outside_contract(log: Sequence[Exchange]) -> Iterator[Mistake]:
    """Send only the routes, fields and values that openapi.yaml describes."""
    for each in log:
        code = each.problem.get("code")
        no_route = code == "not_found" and each.operation is None and each.path != "/favicon.ico"
        no_token = code == "unauthorized" and not each.has_token
        if code in _BROKEN_CONTRACT or no_route or no_token:
            yield Mistake([each], each.problem["detail"])


def unsafe_retry(log: Sequence[Exchange]) -> Iterator[Mistake]:
    """Send an Idempotency-Key with each write, and repeat that key until you get an answer."""
    blamed: set[Exchange] = set()
    for place, first in enumerate(log):
        if first.status not in _NO_ANSWER or not _takes_a_key(first):
            continue
        repeat = _unsafe_repeat_of(first, log[place + 1 :])
        if repeat and repeat not in blamed:
            blamed.add(repeat)
            how = "no" if repeat.idempotency_key is None else "a new"
            detail = f"A request whose outcome was unknown was repeated with {how} idempotency key."
            yield Mistake([first, repeat], detail)


def reused_key(log: Sequence[Exchange]) -> Iterator[Mistake]:
    """Make a new Idempotency-Key for each new request, and keep the body the same in a repeat."""
    for each in log:
        if each.problem.get("code") == "idempotency_key_reused":
            first = next(e for e in log if e.idempotency_key == each.idempotency_key)
            yield Mistake([first, each], each.problem["detail"])


def early_retry(log: Sequence[Exchange]) -> Iterator[Mistake]:
    """After a 429 or a 503, wait for the seconds in Retry-After before you try again."""
    refused: dict[Hashable, Exchange] = {}
    for each in log:
        target = each.method, each.path, each.authorization
        first = refused.get(target)
        # One that was already on its way could not have known.
        if first and first.answered <= each.began:
            del refused[target]
            if each.began + _TIMER_SLACK_SECONDS < first.answered + first.wait_asked:
                yield Mistake([first, each], f"A {first.status} was retried before Retry-After.")
        if each.wait_asked:
            refused[target] = each


def stream_gap(log: Sequence[Exchange]) -> Iterator[Mistake]:
    """Resume a stream from the id of the last whole event that you got, as Last-Event-ID."""
    last_stream: dict[Hashable, Exchange] = {}
    delivered: defaultdict[Hashable, set[int]] = defaultdict(set)
    for each in log:
        reader = each.game or each.path, each.authorization
        earlier = last_stream.get(reader)
        if each.operation_id == "get_game" and earlier and earlier.fault != "break_stream":
            # A client that has closed its stream may start again from a view, as a page does.
            delivered[reader].update(range(each.viewed_version + 1))
        if each.path.endswith("/stream") and each.status in (200, 204):
            if earlier and (gap := _gap_between(earlier, each, delivered[reader])):
                yield Mistake([earlier, each], gap)
            last_stream[reader] = each
        delivered[reader] |= each.versions


def unguarded_move(log: Sequence[Exchange]) -> Iterator[Mistake]:
    """Send expected_version with each move or, in open play, expected_bout."""
    for each in log:
        is_move = each.operation_id == "act" and str(each.body.get("type")) in ANY_MOVE
        if is_move and _GUARDS.isdisjoint(each.body):
            yield Mistake([each], "A move did not say which position it was meant for.")


def busy_poll(log: Sequence[Exchange]) -> Iterator[Mistake]:
    """Wait for news with a long poll, such as events?after=VERSION&wait=25, or with a stream."""
    runs: dict[Hashable, deque[Exchange]] = {}
    for each in log:
        if each.method != "GET" and each.status in (200, 201):
            runs.clear()  # a client may well look again after each change
        elif each.method == "GET" and each.operation and each.status and not each.fault:
            same = each.path, str(each.query), each.last_event_id, each.authorization, each.digest
            run = runs.setdefault(same, deque(maxlen=_BUSY_READS))
            run.append(each)
            if len(run) == _BUSY_READS and each.began - run[0].began < _BUSY_SECONDS:
                detail = f"The same read got the same reply {_BUSY_READS} times"
                yield Mistake(runs.pop(same), f"{detail} within {_BUSY_SECONDS:g} seconds.")


# A function's name is its code, and its docstring the advice.
FINDERS: tuple[Finder, ...] = (
    outside_contract,
    unsafe_retry,
    reused_key,
    early_retry,
    stream_gap,
    unguarded_move,
    busy_poll,
)


def findings(log: Sequence[Exchange]) -> list[dict[str, Any]]:
    """One for each code, operation and detail, with the requests of its first case."""
    found: dict[Hashable, dict[str, Any]] = {}
    for finder in FINDERS:
        for requests, detail in finder(log):
            operation = requests[-1].operation_id
            first_case = {
                "code": finder.__name__,
                "operation": operation,
                "detail": detail,
                "advice": finder.__doc__,
                "count": 0,
                "requests": [each.to_json() for each in requests],
            }
            found.setdefault((finder, operation, detail), first_case)["count"] += 1
    return list(found.values())


def _takes_a_key(request: Exchange) -> bool:
    return request.operation is not None and "idempotency_key" in request.operation.headers().fields


def _unsafe_repeat_of(first: Exchange, later: Sequence[Exchange]) -> Exchange | None:
    """If the first key gets its outcome in the end, the others were for requests of their own."""
    unsafe = None
    for each in _repeats_of(first, later):
        if first.idempotency_key is None or each.idempotency_key != first.idempotency_key:
            unsafe = unsafe or each
        elif each.status not in _NO_OUTCOME:
            return None
    return unsafe


def _repeats_of(first: Exchange, later: Sequence[Exchange]) -> Iterator[Exchange]:
    """A move that is sent after a new look at the game is a new decision, and no repeat."""
    for each in later:
        is_same_seat = (each.game, each.authorization) == (first.game, first.authorization)
        shows_view = each.operation_id in ("get_game", "act") and each.status == 200
        if _purpose(each) == _purpose(first):
            yield each
        elif first.operation_id == "act" and is_same_seat and shows_view:
            return


def _purpose(request: Exchange) -> object:
    body = {name: value for name, value in request.body.items() if name not in _MADE_ANEW}
    return request.method, request.path, request.query, request.authorization, body


def _gap_between(earlier: Exchange, resumed: Exchange, delivered: set[int]) -> str | None:
    if resumed.game is None:
        starts_now = _start_of(resumed, "cursor") == NOW
        return "A feed was resumed at `now`, and not at its cursor." if starts_now else None
    had = max(earlier.versions, default=int(_start_of(earlier, "after") or 0))
    wanted = int(_start_of(resumed, "after") or 0)
    missed = next((v for v in range(had + 1, wanted + 1) if v not in delivered), None)
    if missed is None:
        return None
    return f"A stream was resumed after version {wanted}, but event {missed} was never delivered."


def _start_of(stream: Exchange, parameter: str) -> str | None:
    return stream.last_event_id or stream.query.get(parameter)
