"""Where time and luck come from."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from durak.model.chance import Chance, SeedChain
from durak_api.util.times import format_time, now_ms


@dataclass(frozen=True)
class ClockAndLuck:
    now_ms: Callable[[], int] = now_ms
    random_bytes: Callable[[int], bytes] = secrets.token_bytes
    chance: Callable[[bytes], Chance] = SeedChain

    def now(self) -> str:
        return format_time(self.now_ms())
