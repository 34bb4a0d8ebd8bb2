"""What all measures share. Sides of a ratio take turns, to share the noise."""

import asyncio
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median

from scripts.benchmark import load
from scripts.harness.server import Server

TURNS = 11
PACED_SPELLS = 4
PACED_SECONDS = 2.5
NO_POSTGRES = "SKIPPED: PostgreSQL is not installed"
_numbers = count()


@dataclass
class Run:
    folder: Path
    seconds: float
    scale: float = 1.0

    def sized(self, amount: int) -> int:
        return max(1, round(amount * self.scale))

    def new_db(self) -> str:
        return str(self.folder / f"{next(_numbers)}.db")

    def server(self, db: str | None = None, **env: str) -> Server:
        return Server(db or self.new_db(), self.folder, env=env)

    def peak(self, server: Server, **how: bool) -> float:
        return asyncio.run(load.peak_rate(server.port, self.seconds, **how))

    def median_peak(self, server: Server) -> float:
        return medians({"peak": lambda: self.peak(server)})["peak"][0]


def medians(
    sides: Mapping[str, Callable[[], float]], turns: int = TURNS
) -> dict[str, tuple[float, list[float]]]:
    """For each side, its median rate and, turn by turn, the first side's rate over its own."""
    rates: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(1 + turns):
        for name, side in sides.items():
            os.sync()  # or one side's fsync would pay for what another left unwritten
            rates[name].append(side())
    first = next(iter(rates.values()))
    return {  # the first turn only warms up
        name: (median(own[1:]), [a / b for a, b in zip(first[1:], own[1:], strict=True)])
        for name, own in rates.items()
    }


def spread(ratios: list[float]) -> str:
    return f"{median(ratios):.2f} times, from {min(ratios):.2f} to {max(ratios):.2f}"
