"""From a game's events to text."""

from collections.abc import Iterable, Iterator, Sequence

from durak.errors import InvalidInput
from durak.library.game import Game, log_of
from durak.model import events as e
from durak.model.actions import CLAIM_TIMEOUT, RESIGN, move_in
from durak.model.cards import Card
from durak.notation.names import spellings
from durak.notation.rules_line import written_rules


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
    setup, gap = next(events), ""
    assert setup.type == "game_created"
    joined, names, left, bouts = dict[int, str](), list[str](), list[int](), list[str]()
    bout: list[e.ActionEvent] = []
    for event in events:
        if event.type == "player_joined":
            joined[event.seat] = event.name
            names = spellings([joined[seat] for seat in sorted(joined)])
        elif event.type == "cards_dealt":
            dealt, left_before, bouts, bout = event, tuple(left), [], []
        elif event.type == "trump_revealed":
            trump = event.card
        elif isinstance(event, e.ActionEvent):
            bout.append(event)
            if event.type in ("resigned", "timed_out"):
                left.append(event.seat)
        if event.type in ("bout_ended", "round_ended") and bout:
            bouts.append(_bout(bout, names, has_packs=bool(setup.packs)))
            bout = []
        if event.type == "round_ended":
            table = _table(setup, names, event, left_before)
            losers = " and ".join(names[seat] for seat in event.losers) or "nobody"
            result = f"# Durak: {losers}. Score: {_listed(event.scores)}."
            yield gap + "\n".join([*table, *_deal(dealt, trump, names), "", *bouts, result, ""])
            gap = "\n"


def _table(
    setup: e.GameCreated, names: Sequence[str], ended: e.RoundEnded, left: e.Seats
) -> Iterator[str]:
    yield f"Rules: {written_rules(setup.rules)}"
    yield f"Players: {_listed(names)}"
    if ended.round > 1:
        yield f"Round: {ended.round}"
    before = [score - (seat in ended.scorers) for seat, score in enumerate(ended.scores)]
    if any(before):
        yield f"Score: {_listed(before)}"
    if left:
        yield f"Left: {_listed(names[seat] for seat in left)}"


def _deal(dealt: e.CardsDealt, trump: Card, names: Sequence[str]) -> Iterator[str]:
    yield f"Dealer: {names[dealt.dealer]}"
    yield f"Trump: {trump}"
    for name, hand in zip(names, dealt.hands, strict=True):
        yield f"Hand {name}: {' '.join(hand)}"
    if dealt.pile:
        yield f"Pile: {' '.join(dealt.pile)}"


def _bout(events: Sequence[e.ActionEvent], names: Sequence[str], has_packs: bool) -> str:
    # Passes decide whose time has run out, and a pack may give them any meaning.
    with_passes = has_packs or any(event.type == "timed_out" for event in events)
    moves = []
    for event in events:
        if event.type == "timed_out":
            moves.append(f"{names[event.claimed_by]} {CLAIM_TIMEOUT}")
        elif event.type == "resigned":
            moves.append(f"{names[event.seat]} {RESIGN}")
        elif with_passes or event.type != "attack_ended":
            moves.append(f"{names[event.seat]} {move_in(event)}")
    return _listed(moves)


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
