"""From a game's events to text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from durak.errors import InvalidInput
from durak.library.game import Game, log_of
from durak.model import events as e
from durak.model.actions import ACTION_OF_EVENT, CLAIM_TIMEOUT, move_in
from durak.model.cards import Card
from durak.model.evolve import evolve
from durak.model.options import CLAIM, Options
from durak.model.position_input import trump_card
from durak.model.state import State
from durak.notation.syntax.names import spellings
from durak.notation.syntax.rules_line import written_rules
from durak.notation.syntax.verbs import REDEAL, TIMEOUT

NOTHING_TO_WRITE = "No round of this game has ended, and only ended rounds are written."
_Written: TypeAlias = e.ActionEvent | e.DeadlinePassed
_ClockEvent: TypeAlias = e.TimedOut | e.DeadlinePassed | e.CameBack
# A header needs only who sits where, so the cards are not replayed.
_SeatChange: TypeAlias = e.SeatingEvent | e.Resigned | e.TimedOut | e.WentAway | e.CameBack


def write(game: Game) -> str:
    """The rounds of a game that have ended. A round in play is left out: its cards are secret.

    A position has no secret, so a game from one is written as far as it has gone.
    """
    if text := "".join(written_rounds(log_of(game))):
        return text
    raise InvalidInput(NOTHING_TO_WRITE)


def written_rounds(log: Iterable[e.Event]) -> Iterator[str]:
    """Each round once it has ended, with a whole header, so that it can also be read alone."""
    events = iter(log)
    seating, gap = evolve(None, next(events)), ""
    position = seating.setup.position
    # A pack may give a pass any meaning, and a position may start or stop just before one.
    with_passes = bool(seating.setup.packs) or position is not None
    header: list[str] = []
    bouts: list[str] = []
    bout: list[_Written] = []
    follows_deadline = False  # the event after a deadline is its outcome, which `timeout` implies
    for event in events:
        if isinstance(event, _SeatChange):
            seating = evolve(seating, event)
        if event.type in ("cards_dealt", "position_set"):
            at_the_deal, bouts, bout, given = seating, [], [], Counter[int]()
            names = spellings([player.name for player in seating.players])
        if event.type == "cards_dealt":
            dealt = event
        elif event.type == "trump_revealed":
            trump = event.card
        elif event.type == "position_set" and position is not None:
            header = [*_table(seating, names), *_position(position, names, seating.setup.rules)]
        elif event.type == "points_given":
            given[event.seat] += event.points
        elif isinstance(event, _Written) and not follows_deadline:
            bout.append(event)
        if event.type in ("bout_ended", "round_ended") and bout:
            bouts.append(_bout(bout, names, with_passes))
            bout = []
        if event.type == "round_ended":
            if position is None:
                given.update(event.scorers)
                before = [score - given[seat] for seat, score in enumerate(event.scores)]
                standing = _standing(at_the_deal, names, dealt, before)
                header = [*_table(at_the_deal, names), *standing, *_deal(dealt, trump, names)]
                bouts = bouts or [REDEAL] * event.voided
            yield gap + "\n".join(
                [*header, "", *bouts, _result(event, names, follows_deadline), ""]
            )
            gap, header = "\n", []
        follows_deadline = event.type == "deadline_passed"
    if header:  # of a position whose round goes on
        yield "\n".join([*header, "", *bouts, *filter(None, [_bout(bout, names, with_passes)]), ""])


def _result(ended: e.RoundEnded, names: Sequence[str], is_abandoned: bool) -> str:
    losers = " and ".join(names[seat] for seat in ended.losers) or "nobody"
    result = f"# Durak: {losers}. Score: {_listed(ended.scores)}."
    if ended.voided:
        result = f"# Voided by the rule {ended.rule}."
    return result + " Every person was away, so the game was abandoned." * is_abandoned


def _table(seating: State, names: Sequence[str]) -> Iterator[str]:
    yield f"Rules: {written_rules(seating.setup.rules)}"
    yield f"Players: {_listed(names)}"
    bots = [names[player.seat] for player in seating.players if player.bot is not None]
    # Elsewhere a bot plays by the same rules as a person.
    if bots and (seating.setup.on_timeout != CLAIM or seating.setup.rules.ends_with_last_person):
        yield f"Bots: {_listed(bots)}"


def _standing(
    seating: State, names: Sequence[str], dealt: e.CardsDealt, scores: Sequence[int]
) -> Iterator[str]:
    if dealt.round > 1:
        yield f"Round: {dealt.round}"
    if dealt.rounds_voided:
        yield f"Voided: {dealt.rounds_voided}"
    if any(scores):
        yield f"Score: {_listed(scores)}"
    if seating.left:
        yield f"Left: {_listed(names[seat] for seat in seating.left)}"
    if seating.away:
        yield f"Away: {_listed(names[seat] for seat in seating.away)}"


def _deal(dealt: e.CardsDealt, trump: Card, names: Sequence[str]) -> Iterator[str]:
    yield f"Dealer: {names[dealt.dealer]}"
    yield from _cards(dealt, trump, names)


def _position(position: e.Position, names: Sequence[str], rules: Options) -> Iterator[str]:
    if any(position.scores):
        yield f"Score: {_listed(position.scores)}"
    yield f"Lead: {names[position.attacker]}"
    suit = position.trump[-1]
    is_implied = not position.pile and position.trump == trump_card(suit, (), rules.deck_size)
    yield from _cards(position, suit if is_implied else position.trump, names)
    if position.table:
        yield f"Table: {' '.join('/'.join(filter(None, pair)) for pair in position.table)}"
    if position.taking:
        yield "Taking: yes"


def _cards(start: e.CardsDealt | e.Position, trump: str, names: Sequence[str]) -> Iterator[str]:
    yield f"Trump: {trump}"
    for name, hand in zip(names, start.hands, strict=True):
        yield " ".join([f"Hand {name}:", *hand])
    if start.pile:
        yield f"Pile: {' '.join(start.pile)}"


def _bout(events: Sequence[_Written], names: Sequence[str], with_passes: bool) -> str:
    # Passes decide whose time has run out and which of them a bot made for an away player.
    with_passes = with_passes or any(isinstance(event, _ClockEvent) for event in events)
    moves = []
    for event in events:
        if event.type == "timed_out":
            assert event.claimed_by is not None
            moves.append(f"{names[event.claimed_by]} {CLAIM_TIMEOUT}")
        elif event.type == "deadline_passed":
            moves.append(f"{names[event.seat]} {TIMEOUT}")
        elif not isinstance(event, e.AnyMoveEvent):
            moves.append(f"{names[event.seat]} {ACTION_OF_EVENT[event.type]}")
        elif with_passes or event.type != "attack_ended":
            moves.append(f"{names[event.seat]} {move_in(event)}")
    return _listed(moves)


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
