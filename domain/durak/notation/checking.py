"""Checking a whole text, and reading a game from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from durak.engine.referee import decide
from durak.errors import InvalidInput
from durak.library.event_log import Log
from durak.library.game import Game, resume
from durak.library.seeds import Seed, chance_from, seed_bytes
from durak.model import events as e
from durak.model.actions import COME_BACK, Action
from durak.model.cards import UNKNOWN
from durak.model.chance import StatedChance
from durak.model.commands import Act
from durak.model.evolve import replay
from durak.model.integers import plain_int
from durak.model.state import State
from durak.notation.faults import FaultyGame, IllegalGame, unreadable
from durak.notation.judging.games import Reading, readings_of
from durak.notation.judging.played_round import PlayedRound
from durak.notation.report import Report, RoundReport, Verdict
from durak.notation.syntax.blocks import MAX_BLOCKS
from durak.notation.syntax.card_words import CardReader
from durak.notation.syntax.parsing import Sitting, parse, sittings_in
from durak.notation.words import Pause
from durak.packs import Pack
from durak.packs.loading import PackSource, load_packs

_WORST_FIRST: tuple[Verdict, ...] = ("illegal", "unreadable", "legal")


class CheckedGame(NamedTuple):
    report: Report
    reading: Reading

    @staticmethod
    def of_fault(fault: FaultyGame) -> "CheckedGame":
        """For a text in which no game could be made out."""
        return _checked(Reading([], None, [], fault), names=())


def check(text: str | bytes, *, packs: Iterable[PackSource] = ()) -> Report:
    """Judge a written game, given as text or as a file's bytes. No text makes this raise.

    `packs` are the rule packs that its `Rules` line may name. If the text has several games, the
    report is that of the first illegal one, or else the first unreadable one, or else the first.
    """
    return deciding(examine(text, load_packs(packs))).report


def check_all(text: str | bytes, *, packs: Iterable[PackSource] = ()) -> list[Report]:
    """The same, with a report for each game of the text."""
    return [game.report for game in examine(text, load_packs(packs))]


def read(
    text: str | bytes, *, packs: Iterable[PackSource] = (), seed: Seed = 0, game: int | None = None
) -> Game:
    """The game where the text stops, ready to play on. Later rounds are dealt from `seed`.

    `game` chooses among several, counting from 1. A `Game` has no clock, so whoever is away comes
    back. Raises `UnreadableGame`, `IllegalGame`, or `InvalidInput` if the text has unknown cards.
    """
    games = examine(text, load_packs(packs))
    if game is None and len(games) > 1 and deciding(games).report.legal:
        raise InvalidInput(f"The text has {len(games)} games: choose one, as in game=1.")
    reading = (deciding(games) if game is None else numbered(games, game)).reading
    _require_legal_and_known(reading, reading.rounds)
    log, last, chance = reading.log, reading.rounds[-1], chance_from(seed_bytes(seed))
    dealing = [] if last.next_deal is None else last.next_deal.by(chance)
    state = replay(dealing, last.state)
    returns = _everyone_comes_back(state)
    return resume(replay(returns, state), Log([*log, *dealing, *returns], start=0), chance)


def stopping_state(reading: Reading) -> State:
    """The state after the last move, with whoever was away back in their seat.

    Raises as `read` does, but earlier rounds may be unknown.
    """
    _require_legal_and_known(reading, reading.rounds[-1:])
    state = reading.rounds[-1].state
    return replay(_everyone_comes_back(state), state)


def examine(
    text: str | bytes,
    packs: Sequence[Pack] = (),
    pause: Pause = lambda: None,
    most_games: int = MAX_BLOCKS,
) -> list[CheckedGame]:
    """`packs` are loaded already. `pause` is called after each small step of the work."""
    try:
        sittings = sittings_in(text, pause)
    except FaultyGame as fault:
        return [CheckedGame.of_fault(fault)]
    if len(sittings) <= most_games:
        found = (game for sitting in sittings for game in _games_in(sitting, packs, pause))
        if len(games := list(islice(found, most_games + 1))) <= most_games:
            return games
    detail = f"This text has over {most_games} games, the most for one check here: split it."
    return [CheckedGame.of_fault(unreadable(1, detail))]


def deciding(games: Sequence[CheckedGame]) -> CheckedGame:
    """The game whose verdict is that of the whole text."""
    at = min(range(len(games)), key=lambda at: _WORST_FIRST.index(games[at].report.verdict))
    report, reading = games[at]
    if len(games) > 1:
        others = "All are legal, and this" if report.legal else "This"
        note = f"The text has {len(games)} games. {others} is the report on game {at + 1}."
        report = replace(report, notes=(note, *report.notes))
    return CheckedGame(report, reading)


def report_json(games: Sequence[CheckedGame]) -> dict[str, Any]:
    """The deciding report, with all of them as `games` if there are several."""
    each = {"games": [game.report.to_json() for game in games]} if len(games) > 1 else {}
    return deciding(games).report.to_json() | each


def numbered(games: Sequence[CheckedGame], number: int) -> CheckedGame:
    if plain_int(number, "a game's number") in range(1, len(games) + 1):
        return games[number - 1]
    if (fault := games[-1].reading.fault) is not None:  # it may have hidden the games after it
        raise fault
    raise InvalidInput(f"The text has no game {number}: its last is game {len(games)}.")


def _games_in(sitting: Sitting, packs: Sequence[Pack], pause: Pause) -> Iterator[CheckedGame]:
    cards = CardReader(pause)
    try:
        for reading in readings_of(parse(sitting, cards, pause), packs, pause):
            yield _checked(_with_confusions(reading, cards), sitting.players.names)
    except FaultyGame as fault:
        yield _checked(_with_confusions(Reading([], None, [], fault), cards), sitting.players.names)


def _with_confusions(reading: Reading, cards: CardReader) -> Reading:
    confusions = cards.confusions(None if reading.fault is None else reading.fault.fault.line)
    return reading._replace(notes=(*confusions, *reading.notes))


def _checked(reading: Reading, names: tuple[str, ...]) -> CheckedGame:
    verdict: Verdict = "illegal" if isinstance(reading.fault, IllegalGame) else "unreadable"
    fault = None if reading.fault is None else reading.fault.fault
    report = Report(
        "legal" if fault is None else verdict,
        fault,
        names,
        tuple(map(_round_report, reading.rounds)),
        reading.rounds[-1].state.winners if reading.rounds else None,
        () if fault else tuple(each for round in reading.rounds for each in round.unchecked),
        (*reading.notes, *_notes_of_voids(reading)),
    )
    return CheckedGame(report, reading)


def _notes_of_voids(reading: Reading) -> Iterator[str]:
    """A voided round would otherwise look like a draw."""
    for round in reading.rounds:
        result = round.state.last_result
        if round.state.open_round is None and result is not None and result.voided:
            yield f"Round {result.round} is voided, by the rule {result.rule}."


def _require_legal_and_known(reading: Reading, needed: Iterable[PlayedRound]) -> None:
    if reading.fault is not None:
        raise reading.fault
    if unknown := sum(len(round.unknown) for round in needed):
        raise InvalidInput(f"{unknown} cards are unknown: give every hand and the pile.")


def _everyone_comes_back(state: State) -> list[e.Event]:
    if state.winners is not None:
        return []
    returns = (Act(seat, Action(COME_BACK)) for seat in state.away)
    return [event for act in returns for event in decide(state, act, StatedChance({}, {}))]


def _round_report(played: PlayedRound) -> RoundReport:
    def as_written(cards: e.Cards) -> e.Cards:
        return tuple(UNKNOWN if card in played.unknown else card for card in cards)

    state = played.state
    start = state.setup.position or played.events[1]
    assert isinstance(start, e.Position | e.CardsDealt) and state.round is not None
    result = state.last_result if state.open_round is None else None
    return RoundReport(
        state.round.deal.number,
        tuple(map(as_written, start.hands)),
        as_written(start.pile),
        played.trump,
        ended=result is not None,
        losers=() if result is None else result.losers,
        scores=state.scores,
    )
