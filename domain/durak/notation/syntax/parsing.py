"""From lines to a written game. Nothing here knows whether it is legal."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from durak.model.cards import UNKNOWN, Card
from durak.model.chance import MAX_ROUNDS
from durak.model.options import AUTOPLAY, Options
from durak.notation.faults import inert, unreadable
from durak.notation.syntax.card_words import CardReader
from durak.notation.syntax.move_words import WrittenMove, moves_in
from durak.notation.syntax.names import Players
from durak.notation.syntax.rules_line import read_rules
from durak.notation.syntax.verbs import REDEAL
from durak.notation.words import Line, Pause, Word, joined, lines_of, split_at_commas, suggestion

T = TypeVar("T")
_HEADERS = (
    *("Rules", "Players", "Bots"),
    *("Round", "Voided", "Score", "Left", "Away"),
    *("Dealer", "Trump", "Hand", "Pile"),
)
_COLON = Word(":", ":")


class Stated(NamedTuple, Generic[T]):
    line: int
    value: T


@dataclass
class WrittenRound:
    line: int
    number: Stated[int] | None = None
    voided: Stated[int] | None = None  # how many of the rounds before it
    scores: Stated[tuple[int, ...]] | None = None  # before it
    left: Stated[tuple[int, ...]] | None = None
    away: Stated[tuple[int, ...]] | None = None
    dealer: Stated[int] | None = None
    trump: Stated[Card] | None = None
    hands: dict[int, Stated[list[Card]]] = field(default_factory=dict)
    pile: Stated[list[Card]] | None = None
    moves: list[WrittenMove] = field(default_factory=list)
    redeal_line: int | None = None  # says that a pack voids the round as soon as it is dealt


class WrittenGame(NamedTuple):
    rules: Stated[Options]
    names: tuple[str, ...]
    bots: tuple[int, ...]
    rounds: list[WrittenRound]


class _Header(NamedTuple):
    key: str
    owner: Sequence[Word]  # of a hand
    value: Line


def parse(source: str | bytes, reader: CardReader, pause: Pause) -> WrittenGame:
    (first, first_bouts), *later = _blocks(lines_of(source, pause))
    players_line, rules_line = _only(first, "Players"), _only(first, "Rules")
    start = first[0].value.number
    if players_line is None:
        raise unreadable(start, "The header needs a line such as Players: North, South.")
    if rules_line is None:
        raise unreadable(start, "The header needs a line such as Rules: podkidnoy.")
    players = Players(players_line)
    rules = read_rules(rules_line, len(players.names))
    bots_line = _only(first, "Bots")
    bots = () if bots_line is None else _seats(bots_line, players).value
    rounds = []
    for headers, bouts in [(first, first_bouts), *later]:
        pause()
        _require_same_table(headers, players, bots, rules)
        rounds.append(round := _round(headers, players, rules, reader))
        for line in bouts:
            if rules.packs and [word.keyword for word in line.words] == [REDEAL]:
                round.redeal_line = line.number
                continue
            for move in moves_in(line, players, rules, reader):
                pause()
                round.moves.append(move)
    return WrittenGame(Stated(rules_line.number, rules), players.names, bots, rounds)


def _blocks(lines: Iterable[Line]) -> list[tuple[list[_Header], list[Line]]]:
    """Each round's header and bouts."""
    blocks: list[tuple[list[_Header], list[Line]]] = []
    for line in lines:
        header = _header(line)
        if header is None and not blocks:
            detail = f"'{inert(joined(line.words))}' is not a header such as Rules: podkidnoy."
            raise unreadable(line.number, f"{detail} A comment starts with #.")
        if header is None:
            blocks[-1][1].append(line)
        elif blocks and not blocks[-1][1]:
            blocks[-1][0].append(header)
        elif len(blocks) == MAX_ROUNDS:
            raise unreadable(line.number, f"A game has at most {MAX_ROUNDS} rounds.")
        else:
            blocks.append(([header], []))
    if not blocks:
        raise unreadable(1, "There is no game here: start with a line such as Rules: podkidnoy.")
    return blocks


def _header(line: Line) -> _Header | None:
    if _COLON not in line.words:
        return None
    colon = line.words.index(_COLON)
    key, owner = line.words[0].keyword.title(), line.words[1:colon]
    if key not in _HEADERS or (owner and key != "Hand"):
        written = joined(line.words[:colon])
        detail = f"'{inert(written)}:' is not a header. {suggestion(written, _HEADERS)}"
        raise unreadable(line.number, f"{detail} A move has no colon, and a comment starts with #.")
    return _Header(key, owner, Line(line.number, line.words[colon + 1 :]))


def _only(headers: Sequence[_Header], key: str) -> Line | None:
    lines = [header.value for header in headers if header.key == key]
    if len(lines) > 1:
        raise unreadable(lines[1].number, f"Line {lines[0].number} gives {key} already: keep one.")
    return lines[0] if lines else None


def _require_same_table(
    headers: Sequence[_Header], players: Players, bots: Sequence[int], rules: Options
) -> None:
    advice = "differ from the first round's: leave this line out, or give each game its own file."
    if line := _only(headers, "Players"):
        seats = [players.find(name) for name in split_at_commas(line.words)]
        if seats != list(range(rules.players)):
            raise unreadable(line.number, f"These players {advice}")
    if (line := _only(headers, "Bots")) and set(_seats(line, players).value) != set(bots):
        raise unreadable(line.number, f"These bots {advice}")
    if (line := _only(headers, "Rules")) and read_rules(line, rules.players) != rules:
        raise unreadable(line.number, f"These rules {advice}")


def _round(
    headers: Sequence[_Header], players: Players, rules: Options, reader: CardReader
) -> WrittenRound:
    def cards(line: Line) -> Stated[list[Card]]:
        parts = split_at_commas(line.words)
        return Stated(line.number, [c for part in parts for c in reader.cards(line.number, part)])

    round = WrittenRound(headers[0].value.number)
    if line := _only(headers, "Round"):
        advice = f"Write the round's number, from 1 to {MAX_ROUNDS}."
        round.number = Stated(line.number, _numbers(line, 1, range(1, MAX_ROUNDS + 1), advice)[0])
    if line := _only(headers, "Voided"):
        advice = "Write how many of the earlier rounds were voided."
        round.voided = Stated(line.number, _numbers(line, 1, range(MAX_ROUNDS), advice)[0])
    if line := _only(headers, "Score"):
        advice = "Write each player's points before this round, as in Score: 2, 0."
        round.scores = Stated(line.number, _numbers(line, len(players.names), range(1000), advice))
    if line := _only(headers, "Left"):
        round.left = _seats(line, players)
    if line := _only(headers, "Away"):
        round.away = _seats(line, players)
        if round.away.value and rules.on_timeout != AUTOPLAY:
            detail = "Away needs on_timeout=autoplay on the Rules line: otherwise nobody is away."
            raise unreadable(line.number, detail)
    if line := _only(headers, "Dealer"):
        name = [word for part in split_at_commas(line.words) for word in part]
        round.dealer = Stated(line.number, players.seat(line.number, name))
    if line := _only(headers, "Pile"):
        round.pile = cards(line)
    for header in headers:
        if header.key == "Hand":
            seat = players.seat(header.value.number, header.owner)
            if seat in round.hands:
                detail = f"Line {round.hands[seat].line} gives this hand already: keep one."
                raise unreadable(header.value.number, detail)
            round.hands[seat] = cards(header.value)
    line = _only(headers, "Trump")
    round.trump = _trump(round, None if line is None else cards(line))
    return round


def _seats(line: Line, players: Players) -> Stated[tuple[int, ...]]:
    seats = (players.seat(line.number, name) for name in split_at_commas(line.words))
    return Stated(line.number, tuple(dict.fromkeys(seats)))


def _trump(round: WrittenRound, written: Stated[list[Card]] | None) -> Stated[Card]:
    if written is None and round.pile is not None:
        written = Stated(round.pile.line, round.pile.value[-1:])
    if written is None or len(written.value) != 1 or written.value == [UNKNOWN]:
        line = round.line if written is None else written.line
        raise unreadable(line, "Name the one card that was turned up, as in Trump: AS.")
    return Stated(written.line, written.value[0])


def _numbers(line: Line, count: int, allowed: range, advice: str) -> tuple[int, ...]:
    words = [word.keyword for part in split_at_commas(line.words) for word in part]
    are_allowed = all(re.fullmatch("[0-9]{1,9}", w) and int(w) in allowed for w in words)
    if len(words) != count or not are_allowed:
        raise unreadable(line.number, advice)
    return tuple(map(int, words))
