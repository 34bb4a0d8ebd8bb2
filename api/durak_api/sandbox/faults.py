"""The faults that a test has ordered, and that wait for a call of their operation."""

from dataclasses import asdict, dataclass
from typing import Any

FAULTS = {
    "rate_limited": "A 429 with `Retry-After`. Nothing is done.",
    "store_unavailable": "A 503 with `Retry-After`. Nothing is done.",
    "bad_gateway": "A proxy's 502 in HTML. Nothing is done.",
    "lose_reply": "The request takes effect, and then the connection closes with no reply.",
    "stall": "The request is held for `seconds`. If the client hangs up sooner, nothing is done.",
    "break_stream": "The connection closes after a stream's first event, or halfway through any "
    "other reply.",
    "lose_events": "A failover. A write is acknowledged and then lost. A read first loses the "
    "latest move and all that followed it. The fault waits until there is something to lose.",
    "unknown_fields": "The reply has fields that a later release might add.",
}
DEFAULT_SECONDS = {"rate_limited": 1, "store_unavailable": 1, "stall": 60}


@dataclass
class Fault:
    operation: str
    fault: str
    times: int
    seconds: int  # of `Retry-After`, or of a stall


class PendingFaults:
    """Those of one operation are met in the order in which they were added."""

    def __init__(self) -> None:
        self._faults: list[Fault] = []

    def add(self, fault: Fault) -> None:
        self._faults.append(fault)

    def next_for(self, operation: str) -> Fault | None:
        return next((fault for fault in self._faults if fault.operation == operation), None)

    def use(self, fault: Fault) -> None:
        fault.times -= 1
        self._faults = [each for each in self._faults if each.times]

    def put_back(self, fault: Fault) -> None:
        if not fault.times:
            self._faults.insert(0, fault)
        fault.times += 1

    def to_json(self) -> list[dict[str, Any]]:
        return [asdict(fault) for fault in self._faults]
