"""From a text to the rounds that it has for each table."""

from collections.abc import Sequence
from typing import NamedTuple

from durak.model.actions import CLAIM_TIMEOUT
from durak.model.options import Options
from durak.notation.faults import unreadable
from durak.notation.syntax.blocks import Block, blocks_in
from durak.notation.syntax.card_words import CardReader
from durak.notation.syntax.headers import only
from durak.notation.syntax.move_words import MoveReader
from durak.notation.syntax.names import Players
from durak.notation.syntax.round_header import Stated, WrittenRound, number_in, round_of, seats_in
from durak.notation.syntax.rules_line import read_rules
from durak.notation.syntax.verbs import REDEAL
from durak.notation.words import Pause, lines_of


class Sitting(NamedTuple):
    """Blocks that no header sets apart. Only the play can tell if they are one game or several."""

    rules: Stated[Options]
    players: Players
    blocks: list[Block]


class WrittenGame(NamedTuple):
    rules: Stated[Options]
    names: tuple[str, ...]
    bots: tuple[int, ...]
    rounds: list[WrittenRound]
    has_claims: bool  # of a timeout, which need a table with a clock


def sittings_in(source: str | bytes, pause: Pause) -> list[Sitting]:
    """A `Rules` or `Players` line holds until the next."""
    sittings: list[Sitting] = []
    players, rules_line = None, None
    by_seats: dict[int, Options] = {}  # what `rules_line` means at a table of each size
    for block in blocks_in(lines_of(source, pause)):
        pause()
        if line := only(block.headers, "Players"):
            players = Players(line)
        if line := only(block.headers, "Rules"):
            rules_line, by_seats = line, {}
        if players is None:
            raise unreadable(block.line, "The header needs a line such as Players: North, South.")
        if rules_line is None:
            raise unreadable(block.line, "The header needs a line such as Rules: podkidnoy.")
        if (seats := len(players.names)) not in by_seats:
            by_seats[seats] = read_rules(rules_line, seats)
        sitting = Sitting(Stated(rules_line.number, by_seats[seats]), players, [block])
        if sittings and _may_go_on(sittings[-1], sitting):
            sittings[-1].blocks.append(block)
        else:
            sittings.append(sitting)
    return sittings


def parse(sitting: Sitting, cards: CardReader, pause: Pause) -> WrittenGame:
    players, rules = sitting.players, sitting.rules.value
    bots_line = only(sitting.blocks[0].headers, "Bots")
    bots = () if bots_line is None else seats_in(bots_line, players).value
    moves, rounds = MoveReader(players, rules, cards, pause), []
    for block in sitting.blocks:
        pause()
        _require_same_bots(block, players, bots)
        rounds.append(round := round_of(block, players, rules, cards))
        for line in block.moves:
            if rules.packs and [word.keyword for word in line.words] == [REDEAL]:
                round.redeal_line = line.number
                continue
            round.moves += moves.moves_in(line)
    has_claims = any(move.verb == CLAIM_TIMEOUT for round in rounds for move in round.moves)
    return WrittenGame(sitting.rules, players.names, bots, rounds, has_claims)


def _may_go_on(earlier: Sitting, later: Sitting) -> bool:
    [block] = later.blocks
    if block.has("Game", "Lead") or earlier.blocks[0].has("Lead"):
        return False
    if (number := number_in(block)) and number.value == 1:
        return False
    return (earlier.rules.value, earlier.players.keys) == (later.rules.value, later.players.keys)


def _require_same_bots(block: Block, players: Players, bots: Sequence[int]) -> None:
    line = only(block.headers, "Bots")
    if line and set(seats_in(line, players).value) != set(bots):
        detail = "These bots differ from the first round's: leave this line out, or add Game: 2."
        raise unreadable(line.number, detail)
