"""A record: one game in one signed file, holding what a spectator may see."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from durak.library.game import Game, log_of, state_of
from durak.model.wire import EventJson
from durak_api.audit.format.chain import Entry, chained
from durak_api.audit.format.signing import Receipt, Signer
from durak_api.util.times import format_time, now_ms

FORMAT_NAME = "durak-record"
FORMAT_VERSION = 3
FORMATS = tuple(f"{FORMAT_NAME}/{version}" for version in range(1, FORMAT_VERSION + 1))


def format_of(rules_revision: int) -> str:
    """The lowest that covers a game, so that an older verifier refuses only what it cannot read."""
    return FORMATS[min(rules_revision, FORMAT_VERSION) - 1]


def make_record(game_id: str, entries: Sequence[Entry], signer: Signer) -> dict[str, Any]:
    created = entries[0].event
    assert created.type == "game_created"
    revealed = max((e.version for e in entries if e.event.type == "round_ended"), default=0)
    return {
        "format": format_of(created.rules_revision),
        "game": game_id,
        "events": [entry.shown_to(None, entry.version <= revealed) for entry in entries],
        "receipt": signer.receipt(game_id, entries[-1].version, entries[-1].hash),
    }


def record_of_game(game: Game, signer: Signer) -> dict[str, Any]:
    """The record of a game played in memory. Every event carries the present time."""
    entries = chained(log_of(game), format_time(now_ms()), None)
    return make_record(state_of(game).setup.id, entries, signer)


def record_text(record: dict[str, Any]) -> str:
    """One line of ASCII, so that no shell's code page can change a name on its way to a file."""
    return _compact(record) + "\n"


def record_pieces(
    rules_revision: int, pages: Iterable[list[EventJson]], receipt: Receipt
) -> Iterator[str]:
    """The same text as `record_text`, a page of events at a time. No page may be empty."""
    stated, game = _compact(format_of(rules_revision)), _compact(receipt["game"])
    yield f'{{"format":{stated},"game":{game},"events":['
    for number, page in enumerate(pages):
        yield ("," if number else "") + _compact(page)[1:-1]
    yield f'],"receipt":{_compact(receipt)}}}\n'


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
