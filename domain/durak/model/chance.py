"""Committed seeds and the shuffle. docs/audit.md specifies both to the byte."""

import hashlib
import hmac
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count

from durak.model.cards import Card, ordered_deck
from durak.model.events import Cards
from durak.model.state import State

MAX_ROUNDS = 256


def commitment_to(seed: bytes) -> bytes:
    """The previous round's seed or, for the first round's, the game's commitment."""
    return hashlib.sha256(seed).digest()


def random_bytes(seed: bytes, label: str, game_id: str, entropy: Sequence[str]) -> Iterator[int]:
    parts = [part.encode() for part in (label, game_id, *entropy)]
    message = b"".join(len(part).to_bytes(4) + part for part in parts)
    for block in count():
        yield from hmac.digest(seed, message + block.to_bytes(4), "sha256")


def shuffle(cards: Sequence[Card], source: Iterator[int]) -> Cards:
    """Fisher-Yates, skipping the bytes that would favour low positions."""
    deck = list(cards)
    for size in range(len(deck), 1, -1):
        fair_below = 256 - 256 % size
        byte = next(source)
        while byte >= fair_below:
            byte = next(source)
        pick = byte % size
        deck[size - 1], deck[pick] = deck[pick], deck[size - 1]
    return tuple(deck)


class Chance(ABC):
    """All the luck of one game. The engine has none of its own."""

    @abstractmethod
    def seed(self, round_number: int) -> bytes: ...

    def deck(self, state: State, round_number: int) -> Cards:
        return self._shuffled(state, round_number, "durak/1/deck")

    def cut(self, state: State, attempt: int) -> Cards:
        """The cards for the players who cut, in seat order. Attempts count from 1."""
        return self._shuffled(state, 1, f"durak/1/cut/{attempt}")

    def _shuffled(self, state: State, round_number: int, label: str) -> Cards:
        entropy = [player.entropy for player in state.players]
        source = random_bytes(self.seed(round_number), label, state.setup.id, entropy)
        return shuffle(ordered_deck(state.setup.rules.deck_size), source)


class SeedChain(Chance):
    """Luck fixed in advance by one secret: each round's seed is the SHA-256 of the next one's."""

    def __init__(self, secret: bytes) -> None:
        self.secret = secret

    @cached_property
    def _last_round_first(self) -> list[bytes]:
        seed = self.secret
        return [seed := commitment_to(seed) for _ in range(MAX_ROUNDS)]

    @property
    def commitment(self) -> str:
        return commitment_to(self.seed(1)).hex()

    def seed(self, round_number: int) -> bytes:
        return self._last_round_first[MAX_ROUNDS - round_number]


class StatedChance(Chance):
    """Luck stated outright. A deck or cut that is not stated comes from the round's seed."""

    def __init__(
        self,
        seeds: Mapping[int, bytes],
        decks: Mapping[int, Cards],
        cuts: Sequence[Cards] = (),
    ) -> None:
        self._seeds, self._decks, self._cuts = seeds, decks, cuts

    def seed(self, round_number: int) -> bytes:
        return self._seeds.get(round_number, bytes(32))

    def deck(self, state: State, round_number: int) -> Cards:
        if deck := self._decks.get(round_number):
            return deck
        if state.rounds_voided and round_number not in self._seeds:  # or it would come again
            return self._shuffled(state, round_number, f"unstated/{round_number}")
        return super().deck(state, round_number)

    def cut(self, state: State, attempt: int) -> Cards:
        if attempt <= len(self._cuts):
            return self._cuts[attempt - 1]
        return super().cut(state, attempt)
