"""The seed and the arranged deals that a caller gives a library game.

What the first release let pass still works, with a warning that points at the caller's line.
"""

import hashlib
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from durak.model.chance import SeedChain
from durak.model.events import ArrangedDeal
from durak.model.wire import parse_deals

Seed: TypeAlias = int | str | bytes


def seed_bytes(seed: Seed | None) -> bytes:
    if seed is None:
        advice = "seed=None gives the same cards every time: pass a seed, such as os.urandom(16)."
        warnings.warn(advice, stacklevel=3)
    return seed if isinstance(seed, bytes) else str(seed).encode()


def chance_from(material: bytes) -> SeedChain:
    return SeedChain(hashlib.sha256(b"secret " + material).digest())


def arranged_deals(deals: Iterable[Mapping[str, Any]]) -> tuple[ArrangedDeal, ...]:
    given = list(deals)
    parsed = parse_deals(given)
    for name in (name for deal in given for name in deal if name not in ArrangedDeal._fields):
        warnings.warn(f"{name!a:.40} in deals is ignored: use deck and dealer.", stacklevel=3)
    return parsed
