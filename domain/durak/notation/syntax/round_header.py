"""What the header of one round, or of a position, says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from durak.errors import InvalidInput
from durak.model.cards import UNKNOWN, Card
from durak.model.chance import MAX_ROUNDS
from durak.model.options import AUTOPLAY, Options
from durak.notation.faults import UnreadableGame, inert, unreadable
from durak.notation.syntax.blocks import Block
from durak.notation.syntax.card_words import CardReader, suit_named
from durak.notation.syntax.headers import only
from durak.notation.syntax.move_cards import table_pairs
from durak.notation.syntax.move_words import WrittenMove
from durak.notation.syntax.names import Players
from durak.notation.words import (
    Line,
    Word,
    phrase,
    spelling_table,
    split_at_commas,
    without_full_stop,
)

T = TypeVar("T")
_YES_OR_NO = spelling_table({"yes": "true, да", "no": "false, нет"})
_NO_CARDS = spelling_table({"-": "none, empty, —, –, нет, пусто"})


class Stated(NamedTuple, Generic[T]):
    line: int
    value: T


@dataclass
class WrittenRound:
    line: int
    repeats_table: bool  # it has a `Rules` or `Players` line of its own
    number: Stated[int] | None = None
    voided: Stated[int] | None = None  # how many of the rounds before it
    scores: Stated[tuple[int, ...]] | None = None  # before it
    left: Stated[tuple[int, ...]] | None = None
    away: Stated[tuple[int, ...]] | None = None
    dealer: Stated[int] | None = None
    trump: Stated[Card] | None = None  # `?H` if only its suit is given
    hands: dict[int, Stated[list[Card]]] = field(default_factory=dict)
    pile: Stated[list[Card]] | None = None
    lead: Stated[int] | None = None  # only a position has this, and the next two
    table: list[tuple[Card, Card | None]] = field(default_factory=list)
    taking: bool = False
    moves: list[WrittenMove] = field(default_factory=list)
    redeal_line: int | None = None  # says that a pack voids the round as soon as it is dealt


def round_of(block: Block, players: Players, rules: Options, reader: CardReader) -> WrittenRound:
    """The round without its moves."""
    round = WrittenRound(block.line, block.has("Rules", "Players"))
    _read_standing(round, block, players, rules)
    _read_cards(round, block, players, reader)
    if line := only(block.headers, "Lead"):
        round.lead = _seat(line, players)
        _read_bout(round, block, reader)
        _require_whole_position(round, block, players)
    elif line := only(block.headers, "Table") or only(block.headers, "Taking"):
        detail = "Only a position has this line: add Lead, with the name of the attacker."
        raise unreadable(line.number, detail)
    return round


def number_in(block: Block) -> Stated[int] | None:
    if (line := only(block.headers, "Round")) is None:
        return None
    advice = f"Write the round's number, from 1 to {MAX_ROUNDS}."
    return Stated(line.number, _numbers(line, 1, range(1, MAX_ROUNDS + 1), advice)[0])


def seats_in(line: Line, players: Players) -> Stated[tuple[int, ...]]:
    seats = (players.seat(line.number, name) for name in split_at_commas(line.words))
    return Stated(line.number, tuple(dict.fromkeys(seats)))


def _read_standing(round: WrittenRound, block: Block, players: Players, rules: Options) -> None:
    headers, round.number = block.headers, number_in(block)
    if line := only(headers, "Voided"):
        advice = "Write how many of the earlier rounds were voided."
        round.voided = Stated(line.number, _numbers(line, 1, range(MAX_ROUNDS), advice)[0])
    if line := only(headers, "Score"):
        advice = "Write each player's points before this round, as in Score: 2, 0."
        round.scores = Stated(line.number, _numbers(line, len(players.names), range(1000), advice))
    if line := only(headers, "Left"):
        round.left = seats_in(line, players)
    if line := only(headers, "Away"):
        round.away = seats_in(line, players)
        if round.away.value and rules.on_timeout != AUTOPLAY:
            detail = "Away needs on_timeout=autoplay on the Rules line: otherwise nobody is away."
            raise unreadable(line.number, detail)
    if line := only(headers, "Dealer"):
        round.dealer = _seat(line, players)


def _read_cards(round: WrittenRound, block: Block, players: Players, reader: CardReader) -> None:
    def cards(line: Line) -> Stated[list[Card]]:
        parts = split_at_commas(without_full_stop(line.words))
        if phrase(_bare(line)) in _NO_CARDS:
            parts = []
        return Stated(line.number, [c for part in parts for c in reader.cards(line.number, part)])

    if line := only(block.headers, "Pile"):
        round.pile = cards(line)
    for header in block.headers:
        if header.key == "Hand":
            seat = players.seat(header.value.number, header.owner)
            if seat in round.hands:
                detail = f"Line {round.hands[seat].line} gives this hand already: keep one."
                raise unreadable(header.value.number, detail)
            round.hands[seat] = cards(header.value)
    line = only(block.headers, "Trump")
    if line and (suit := suit_named(_bare(line))):
        round.trump = Stated(line.number, UNKNOWN + suit)
    else:
        round.trump = _trump_card(round, None if line is None else cards(line))


def _trump_card(round: WrittenRound, written: Stated[list[Card]] | None) -> Stated[Card]:
    if written is None and round.pile is not None:
        written = Stated(round.pile.line, round.pile.value[-1:])
    if written is None or len(written.value) != 1 or written.value == [UNKNOWN]:
        line = round.line if written is None else written.line
        raise unreadable(
            line, "Name the one card that was turned up, or its suit, as in Trump: AS."
        )
    return Stated(written.line, written.value[0])


def _read_bout(round: WrittenRound, block: Block, reader: CardReader) -> None:
    if (table := only(block.headers, "Table")) and phrase(_bare(table)) not in _NO_CARDS:
        number = table.number
        try:
            round.table = table_pairs(_bare(table), lambda words: reader.cards(number, words))
        except UnreadableGame:
            raise
        except InvalidInput as error:
            raise unreadable(number, str(error)) from None
        if any(UNKNOWN in pair for pair in round.table):
            raise unreadable(number, "A card on the table is seen: name it.")
    if line := only(block.headers, "Taking"):
        if (answer := _YES_OR_NO.get(phrase(_bare(line)))) is None:
            raise unreadable(line.number, "Write Taking: yes if the defender has taken.")
        round.taking = answer == "yes"


def _require_whole_position(round: WrittenRound, block: Block, players: Players) -> None:
    assert round.lead is not None
    advice = "For a dealt round, leave Lead out: the first to act is taken as the leader."
    for seat, name in enumerate(players.names):
        if seat not in round.hands:
            detail = f"Lead starts a position, which needs every hand: add Hand {inert(name)}."
            raise unreadable(round.lead.line, f"{detail} {advice}")
    for cards in filter(None, (*round.hands.values(), round.pile)):
        if UNKNOWN in cards.value:
            detail = "Lead starts a position, which has no unknown cards."
            raise unreadable(cards.line, f"{detail} {advice}")
    for key in ("Voided", "Left", "Away"):
        if line := only(block.headers, key):
            raise unreadable(line.number, f"A position has no earlier rounds: leave {key} out.")


def _seat(line: Line, players: Players) -> Stated[int]:
    name = [word for part in split_at_commas(line.words) for word in part]
    return Stated(line.number, players.seat(line.number, name))


def _bare(line: Line) -> Sequence[Word]:
    """The words without punctuation."""
    return without_full_stop([word for part in split_at_commas(line.words) for word in part])


def _numbers(line: Line, count: int, allowed: range, advice: str) -> tuple[int, ...]:
    words = [word.keyword for word in _bare(line)]
    are_allowed = all(re.fullmatch("[0-9]{1,9}", w) and int(w) in allowed for w in words)
    if len(words) != count or not are_allowed:
        raise unreadable(line.number, advice)
    return tuple(map(int, words))
