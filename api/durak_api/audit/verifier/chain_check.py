"""The checks that need no rules: each event's shape, its hash, and the seed that it reveals."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from durak.model.chance import MAX_ROUNDS, commitment_to
from durak_api.audit.format.chain import GENESIS, canonical, link
from durak_api.audit.format.signing import HEX_32_BYTES
from durak_api.audit.report import CheckFailed, Failure

_EVENT_FIELDS = {"version": int, "type": str, "at": str, "data": dict, "hash": str}
_ALL_EVENT_FIELDS = {*_EVENT_FIELDS, "rule", "private"}


class ChainCheck:
    """What a log has shown so far. `last_reveal` is the version of its last `round_ended`."""

    def __init__(self) -> None:
        self.seeds: dict[int, bytes] = {}
        self.last_reveal = 0
        self.failure: Failure | None = None

    def intact_events(self, events: Iterable[Any]) -> Iterator[Mapping[str, Any]]:
        """The events up to the first that fails, which sets `failure`."""
        head, committed = GENESIS, None
        try:
            for version, event in enumerate(events, 1):
                _check_shape(version, event)
                head = link(head, event)
                if event["hash"] != head:
                    detail = "Its hash does not follow from its content."
                    raise CheckFailed(version, "chain", detail)
                if version == 1:
                    committed = event["data"].get("commitment")
                elif event["type"] == "round_ended":
                    committed = self._reveal(version, event["data"].get("seed"), committed)
                yield event
            if head == GENESIS:
                raise CheckFailed(1, "chain", "There are no events.")
        except CheckFailed as failed:
            self.failure = failed.failure

    def _reveal(self, version: int, seed: Any, committed: object) -> object:
        """Note a round's seed, and return it: it is the commitment to the next."""
        well_formed = isinstance(seed, str) and re.fullmatch(HEX_32_BYTES, seed)
        if not well_formed or commitment_to(bytes.fromhex(seed)).hex() != committed:
            raise CheckFailed(version, "seed", "Its seed is not the one committed to.")
        if len(self.seeds) < MAX_ROUNDS:  # the rules will refuse any more
            self.seeds[len(self.seeds) + 1] = bytes.fromhex(seed)
        self.last_reveal = version
        return seed


def _check_shape(version: int, event: object) -> None:
    if not isinstance(event, dict) or "rule" not in event or event.keys() - _ALL_EVENT_FIELDS:
        raise CheckFailed(version, "chain", "It does not have the fields of an event.")
    for name, kind in _EVENT_FIELDS.items():
        if type(event.get(name)) is not kind:
            raise CheckFailed(version, "chain", f"Its {name} is missing or of the wrong type.")
    try:
        canonical(event)
    except TypeError:
        raise CheckFailed(version, "chain", "It holds a value that no event can.") from None
    if event["version"] != version:
        raise CheckFailed(version, "chain", f"Version {event['version']} stands in its place.")
