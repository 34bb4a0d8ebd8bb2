"""Checking a whole written game."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from durak.engine.referee import book_of, decide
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
from durak.model.state import State
from durak.notation.faults import FaultyGame, IllegalGame, UnreadableGame, illegal, unreadable
from durak.notation.judging.dealing import rule_named, seated
from durak.notation.judging.rounds import PlayedRound, RoundCheck
from durak.notation.report import Report, RoundReport, Verdict
from durak.notation.syntax.card_words import CardReader
from durak.notation.syntax.parsing import WrittenGame, WrittenRound, parse
from durak.notation.words import Pause
from durak.packs import Pack
from durak.packs.loading import PackSource, chosen_packs, load_packs
from durak.rules import questions as q
from durak.rules import rulebook


class Reading(NamedTuple):
    """A written game as far as it is legal."""

    opening: list[e.Event]
    undealt: State | None  # after the opening, with the score that the text starts from
    rounds: list[PlayedRound]
    fault: FaultyGame | None

    @property
    def log(self) -> list[e.Event]:
        return [*self.opening, *(event for round in self.rounds for event in round.events)]


def check(text: str | bytes, *, packs: Iterable[PackSource] = ()) -> Report:
    """Judge a written game, given as text or as a file's bytes. No text makes this raise.

    `packs` are the rule packs that its `Rules` line may name.
    """
    return examine(text, load_packs(packs))[0]


def read(text: str | bytes, *, packs: Iterable[PackSource] = (), seed: Seed = 0) -> Game:
    """The game where the text stops, ready to play on. Later rounds are dealt from `seed`.

    A `Game` has no clock, so whoever is away at that point comes back.
    Raises `UnreadableGame`, `IllegalGame`, or `InvalidInput` if the text has unknown cards.
    """
    reading, chance = _legal_reading(text, load_packs(packs)), chance_from(seed_bytes(seed))
    _require_known(reading.rounds)
    log, last = reading.log, reading.rounds[-1]
    dealing = [] if last.next_deal is None else last.next_deal.by(chance)
    state = replay(dealing, last.state)
    returns = _everyone_comes_back(state)
    return resume(replay(returns, state), Log([*log, *dealing, *returns], start=0), chance)


def stopping_state(text: str | bytes, packs: Sequence[Pack] = ()) -> State:
    """The state after the last move, with whoever was away back in their seat.

    Raises as `read` does, but earlier rounds may be unknown.
    """
    last = _legal_reading(text, packs).rounds[-1]
    _require_known([last])
    return replay(_everyone_comes_back(last.state), last.state)


def examine(
    text: str | bytes, packs: Sequence[Pack] = (), pause: Pause = lambda: None
) -> tuple[Report, Reading]:
    """`packs` are loaded already. `pause` is called after each small step of the work."""
    reader, names = CardReader(pause), tuple[str, ...]()
    try:
        game = parse(text, reader, pause)
        names = game.names
        reading = _best_reading(game, _pack_ids(game, packs), pause)
    except FaultyGame as error:
        reading = Reading([], None, [], error)
    verdict: Verdict = "illegal" if isinstance(reading.fault, IllegalGame) else "unreadable"
    fault = None if reading.fault is None else reading.fault.fault
    report = Report(
        "legal" if fault is None else verdict,
        fault,
        names,
        tuple(map(_round_report, reading.rounds)),
        reading.rounds[-1].state.winners if reading.rounds else None,
        () if fault else tuple(each for round in reading.rounds for each in round.unchecked),
        (*reader.confusions(None if fault is None else fault.line), *_notes_of_voids(reading)),
    )
    return report, reading


def _notes_of_voids(reading: Reading) -> Iterator[str]:
    """A voided round would otherwise look like a draw."""
    for round in reading.rounds:
        result = round.state.last_result
        if round.state.open_round is None and result is not None and result.voided:
            yield f"Round {result.round} is voided, by the rule {result.rule}."


def _legal_reading(text: str | bytes, packs: Sequence[Pack]) -> Reading:
    _, reading = examine(text, packs)
    if reading.fault is not None:
        raise reading.fault
    return reading


def _require_known(rounds: Iterable[PlayedRound]) -> None:
    if unknown := sum(len(round.unknown) for round in rounds):
        raise InvalidInput(f"{unknown} cards are unknown: give every hand and the pile.")


def _everyone_comes_back(state: State) -> list[e.Event]:
    if state.winners is not None:
        return []
    returns = (Act(seat, Action(COME_BACK)) for seat in state.away)
    return [event for act in returns for event in decide(state, act, StatedChance({}, {}))]


def _pack_ids(game: WrittenGame, packs: Sequence[Pack]) -> tuple[e.PackId, ...]:
    try:
        return chosen_packs(game.rules.value.packs, packs)
    except InvalidInput as error:
        raise unreadable(game.rules.line, f"{error} Load it with --rule-pack.") from None


def _best_reading(game: WrittenGame, packs: tuple[e.PackId, ...], pause: Pause) -> Reading:
    """If the first dealer is not named, anyone may have been. The one that gets furthest counts."""
    stated, readings = game.rounds[0].dealer, []
    for dealer in range(len(game.names)) if stated is None else [stated.value]:
        reading = _reading(game, packs, dealer, pause)
        if reading.fault is None or not _may_depend_on_dealer(reading.fault, game, packs):
            return reading
        moves = sum(round.moves_made for round in reading.rounds)
        readings.append(((moves, reading.fault.fault.line), reading))
    return max(readings, key=lambda ranked: ranked[0])[1]


def _may_depend_on_dealer(
    fault: FaultyGame, game: WrittenGame, packs: tuple[e.PackId, ...]
) -> bool:
    if isinstance(fault, UnreadableGame):
        return False
    book = rulebook(game.rules.value, None, packs)
    about_the_deal = [rule.id for rule in book.about(q.DEALER)]
    about_the_deal += (rule.id for rule in book.about(q.FIRST_ATTACKER))
    dealer_may_hold_trump = book.only(q.TRUMP).id != "turn-up-trump"
    return dealer_may_hold_trump or fault.fault.rule in about_the_deal


def _reading(game: WrittenGame, packs: tuple[e.PackId, ...], dealer: int, pause: Pause) -> Reading:
    opening, deal = seated(game, packs, dealer)
    reading = Reading(opening, deal.undealt, [], None)
    try:
        for written in game.rounds:
            if reading.rounds:
                last = reading.rounds[-1]
                if last.next_deal is None:
                    raise _no_next_round(written, last.state)
                deal = last.next_deal
            reading.rounds.append(played := RoundCheck(written, deal, pause).played())
            if played.fault is not None:
                raise played.fault
    except FaultyGame as fault:
        return reading._replace(fault=fault)
    return reading


def _no_next_round(written: WrittenRound, state: State) -> IllegalGame:
    book = book_of(state)
    if state.winners is not None:
        detail = "This header starts another round, but the game is over."
        return illegal(written.line, detail, rule_named(book, "game-must-not-be-over"))
    detail = "This header starts another round, but the last has not ended: write its other bouts."
    return illegal(written.line, detail, book.about(q.LOSERS)[0])


def _round_report(played: PlayedRound) -> RoundReport:
    def as_written(cards: e.Cards) -> e.Cards:
        return tuple(UNKNOWN if card in played.unknown else card for card in cards)

    state, (_, dealt, trump) = played.state, played.events[:3]
    assert dealt.type == "cards_dealt" and trump.type == "trump_revealed"
    result = state.last_result if state.open_round is None else None
    return RoundReport(
        dealt.round,
        tuple(map(as_written, dealt.hands)),
        as_written(dealt.pile),
        trump.card,
        ended=result is not None,
        losers=() if result is None else result.losers,
        scores=state.scores,
    )
