"""A rule's worked example, which is both its illustration and its test."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from durak.model.options import AUTOPLAY, CLAIM, LOSE

EXAMPLE_TRUMPS = "H"
PODKIDNOY = {"preset": "podkidnoy"}
PEREVODNOY = {"preset": "perevodnoy"}
SHOWING = {**PEREVODNOY, "transfer_by_showing": True}
OPEN = {"preset": "podkidnoy", "order": "open"}
PLAYS_ON = {"leaving": "plays_on"}
TEAMS = {"preset": "podkidnoy", "teams": True}
# Further arguments of an example, for a table whose server keeps a clock of 30 seconds.
LOSE_IN_30: dict[str, Any] = {"on_timeout": LOSE, "seconds_per_move": 30}
AUTOPLAY_IN_30: dict[str, Any] = {"on_timeout": AUTOPLAY, "seconds_per_move": 30}


@dataclass(frozen=True)
class Example:
    """A start, some steps and the outcome. docs/conformance.md describes the notation."""

    title: str
    play: str
    then: Mapping[str, Any]
    rules: Mapping[str, Any] = field(default_factory=dict)
    # With `hands`, play starts from a position: hearts are trumps and the table is empty.
    # With `arranged` too, the game is created from that position.
    hands: Sequence[str] = ()
    pile: str = ""
    attacker: int = 0
    scores: Sequence[int] = ()
    round: int = 1
    idle_bouts: int = 0
    # Without, it starts by creating the game, and these fix its luck.
    cuts: Sequence[str] = ()
    deck: str = ""
    arranged: bool = False
    dealer: int | None = None
    seconds_per_move: int | None = None
    hosted: bool = False
    # The seats that gave a key. With any, the table has signatures.
    signers: Sequence[int] = ()
    on_timeout: str = CLAIM
    min_players: int | None = None
    # In a position, the seats of built-in bots.
    bots: Sequence[int] = ()
