"""A chi-square test of the shuffle: `python -m scripts.shuffle_bias [SHUFFLES]`.

It counts how often each card lands at each position. The same test is run on a shuffle with a
known bias, to show that it can tell.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from statistics import NormalDist

from durak.model.cards import ordered_deck
from durak.model.chance import random_bytes, shuffle

Shuffle = Callable[[Sequence[str], Iterator[int]], Sequence[str]]
DECK = ordered_deck(36)
FREEDOM = (len(DECK) - 1) ** 2
BIASED_BELOW = 0.001


def modulo_shuffle(cards: Sequence[str], source: Iterator[int]) -> list[str]:
    """Fisher-Yates without rejection sampling: the mistake to be caught."""
    deck = list(cards)
    for size in range(len(deck), 1, -1):
        pick = next(source) % size
        deck[size - 1], deck[pick] = deck[pick], deck[size - 1]
    return deck


def chi_square(method: Shuffle, shuffles: int) -> tuple[float, float]:
    """The statistic and its p-value."""
    counts = {card: [0] * len(DECK) for card in DECK}
    for number in range(shuffles):
        seed = hashlib.sha256(number.to_bytes(8)).digest()
        source = random_bytes(seed, "durak/1/deck", "0" * 32, ["north", "south"])
        for position, card in enumerate(method(DECK, source)):
            counts[card][position] += 1
    expected = shuffles / len(DECK)
    pearson = sum((n - expected) ** 2 / expected for row in counts.values() for n in row)
    # Cells of one permutation are not independent, which inflates Pearson's sum by n / (n - 1).
    statistic = pearson * (len(DECK) - 1) / len(DECK)
    spread = 2 / (9 * FREEDOM)  # Wilson and Hilferty's approximation
    z = ((statistic / FREEDOM) ** (1 / 3) - (1 - spread)) / spread**0.5
    return statistic, NormalDist().cdf(-z)


def main(shuffles: int) -> int:
    flagged = []
    for name, method in (("the engine's", shuffle), ("modulo-biased", modulo_shuffle)):
        statistic, p = chi_square(method, shuffles)
        flagged.append(p < BIASED_BELOW)
        verdict = "BIASED" if flagged[-1] else "no bias found"
        print(f"{name} shuffle: chi-square {statistic:.0f} on {FREEDOM} df, p = {p:.3f}: {verdict}")
    return int(flagged != [False, True])


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000))
