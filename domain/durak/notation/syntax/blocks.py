"""Splitting a text into blocks, each a header and the lines of moves under it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from durak.model.chance import MAX_ROUNDS
from durak.notation.faults import inert, unreadable
from durak.notation.syntax.headers import DESCRIPTIVE, Header, header_in
from durak.notation.syntax.names import Players
from durak.notation.words import Line, joined, phrase

MAX_BLOCKS = 1000
_MAY_START_A_GAME = ("Game", "Rules", "Players", "Lead")


@dataclass
class Block:
    headers: list[Header]
    moves: list[Line] = field(default_factory=list)

    @property
    def line(self) -> int:
        return self.headers[0].value.number

    def has(self, *keys: str) -> bool:
        return any(header.key in keys for header in self.headers)


def blocks_in(lines: Iterable[Line]) -> list[Block]:
    splitter = _Splitter()
    for line in lines:
        splitter.add(line)
    if not splitter.blocks:
        raise unreadable(1, "There is no game here: start with a line such as Rules: podkidnoy.")
    return splitter.blocks


class _Splitter:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._players: Players | None = None
        self._places: dict[tuple[str, str], int] = {}  # of each key in the last header
        self._paragraph = 0  # where that header's last paragraph starts

    def add(self, line: Line) -> None:
        header = header_in(line, self._players)
        if header is None:
            if not self.blocks:
                detail = f"'{inert(joined(line.words))}' is not a header such as Rules: podkidnoy."
                raise unreadable(line.number, f"{detail} A comment starts with #.")
            self.blocks[-1].moves.append(line)
        elif header.key != DESCRIPTIVE:
            self._add_header(header)

    def _add_header(self, header: Header) -> None:
        """Where there are no moves between two headers, a paragraph that repeats a key is new."""
        if header.key == "Players":
            self._players = Players(header.value)
        if not self.blocks or self.blocks[-1].moves:
            self._start_block([header])
            return
        headers = self.blocks[-1].headers
        is_next_game = header.key == "Game" and _name(header) in self._places
        if is_next_game or header.value.number > headers[-1].value.number + 1:
            self._paragraph = len(headers)
        headers.append(header)
        if self._places.setdefault(_name(header), len(headers) - 1) < self._paragraph:
            self.blocks[-1].headers = headers[: self._paragraph]
            self._start_block(headers[self._paragraph :])

    def _start_block(self, headers: list[Header]) -> None:
        block, latest = Block(headers), self.blocks[1 - MAX_ROUNDS :]
        if len(self.blocks) == MAX_BLOCKS:
            detail = f"A text has at most {MAX_BLOCKS:,} rounds in all: split it into several."
            raise unreadable(block.line, detail)
        if len(self.blocks) >= MAX_ROUNDS and not any(
            each.has(*_MAY_START_A_GAME) for each in (block, *reversed(latest))
        ):
            raise unreadable(block.line, f"A game has at most {MAX_ROUNDS} rounds.")
        self.blocks.append(block)
        self._places = {_name(header): at for at, header in enumerate(headers)}
        self._paragraph = 0


def _name(header: Header) -> tuple[str, str]:
    return header.key, phrase(header.owner)
