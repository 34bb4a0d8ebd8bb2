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
from durak.model.options import CLAIM
from durak.model.state import State
from durak.notation.syntax.names import spellings
from durak.notation.syntax.rules_line import written_rules
from durak.notation.syntax.verbs import REDEAL, TIMEOUT

_Written: TypeAlias = e.ActionEvent | e.DeadlinePassed
_ClockEvent: TypeAlias = e.TimedOut | e.DeadlinePassed | e.CameBack
# A header needs only who sits where, so the cards are not replayed.
_SeatChange: TypeAlias = e.SeatingEvent | e.Resigned | e.TimedOut | e.WentAway | e.CameBack


def write(game: Game) -> str:
    """The rounds of a game that have ended. A round in play is left out: its cards are secret."""
    log = log_of(game)
    require_writable(log[0], any(event.type == "round_ended" for event in log))
    return "".join(written_rounds(log))


def require_writable(first_event: e.Event, has_ended_round: bool) -> None:
    if first_event.type != "game_created" or first_event.position is not None:
        raise InvalidInput("This game starts from a position, and the notation only from a deal.")
    if not has_ended_round:
        raise InvalidInput("No round of this game has ended, and only ended rounds are written.")


def written_rounds(log: Iterable[e.Event]) -> Iterator[str]:
    """Each round once it has ended, with a whole header, so that it can also be read alone."""
    events = iter(log)
    seating, gap = evolve(None, next(events)), ""
    bouts: list[str] = []
    bout: list[_Written] = []
    follows_deadline = False  # the event after a deadline is its outcome, which `timeout` implies
    for event in events:
        if isinstance(event, _SeatChange):
            seating = evolve(seating, event)
        if event.type == "cards_dealt":
            dealt, at_the_deal, bouts, bout, given = event, seating, [], [], Counter[int]()
            names = spellings([player.name for player in seating.players])
        elif event.type == "trump_revealed":
            trump = event.card
        elif event.type == "points_given":
            given[event.seat] += event.points
        elif isinstance(event, _Written) and not follows_deadline:
            bout.append(event)
        if event.type in ("bout_ended", "round_ended") and bout:
            bouts.append(_bout(bout, names, has_packs=bool(seating.setup.packs)))
            bout = []
        if event.type == "round_ended":
            given.update(event.scorers)
            before = [score - given[seat] for seat, score in enumerate(event.scores)]
            table = _table(at_the_deal, names, dealt, before)
            losers = " and ".join(names[seat] for seat in event.losers) or "nobody"
            result = f"# Durak: {losers}. Score: {_listed(event.scores)}."
            if event.voided:
                bouts, result = bouts or [REDEAL], f"# Voided by the rule {event.rule}."
            if follows_deadline:
                result += " Every person was away, so the game was abandoned."
            yield gap + "\n".join([*table, *_deal(dealt, trump, names), "", *bouts, result, ""])
            gap = "\n"
        follows_deadline = event.type == "deadline_passed"


def _table(
    seating: State, names: Sequence[str], dealt: e.CardsDealt, scores: Sequence[int]
) -> Iterator[str]:
    yield f"Rules: {written_rules(seating.setup.rules)}"
    yield f"Players: {_listed(names)}"
    bots = [names[player.seat] for player in seating.players if player.bot is not None]
    if bots and seating.setup.on_timeout != CLAIM:  # elsewhere a bot plays by the same rules
        yield f"Bots: {_listed(bots)}"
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
    yield f"Trump: {trump}"
    for name, hand in zip(names, dealt.hands, strict=True):
        yield f"Hand {name}: {' '.join(hand)}"
    if dealt.pile:
        yield f"Pile: {' '.join(dealt.pile)}"


def _bout(events: Sequence[_Written], names: Sequence[str], has_packs: bool) -> str:
    # Passes decide whose time has run out and which of them a bot made for an away player.
    # A pack may give them any meaning.
    with_passes = has_packs or any(isinstance(event, _ClockEvent) for event in events)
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
