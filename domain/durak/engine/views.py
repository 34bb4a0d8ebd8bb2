"""What one reader may see of a game, built from a list of what may be shown."""

from typing import Any, NamedTuple, NotRequired, TypedDict

from durak.engine.referee import Referee, book_of, built_in_book
from durak.errors import PackError
from durak.model.actions import ActionJson
from durak.model.cards import NO_CARD, cards_in, size_of
from durak.model.options import recorded_options
from durak.model.state import Round, State, Status
from durak.rules.book import Rulebook
from durak.rules.chapters.transferring import limit_after_transfer


class PlayerView(TypedDict):
    seat: int
    name: str
    bot: str | None
    team: int | None
    score: int
    card_count: int
    left: NotRequired[bool]
    away: NotRequired[bool]
    public_key: NotRequired[str]


class PairView(TypedDict):
    attack: str
    defense: str | None


class ShownView(TypedDict):
    seat: int
    card: str


class RoundView(TypedDict):
    number: int
    dealer: int
    trump_card: str | None
    pile_count: int
    discard_count: int
    attacker: int | None
    defender: int | None
    turn: int | None
    table: list[PairView]
    attack_limit: int | None
    taking: bool
    passed: list[int]
    out: list[int]
    bout: NotRequired[int]
    shown: NotRequired[list[ShownView]]
    transfer_limit: NotRequired[int]


class ResultView(TypedDict):
    round: int
    rule: str
    durak: int | None
    scorers: list[int]
    voided: NotRequired[bool]


class HouseMoveView(TypedDict):
    move: str
    button: str


class SeatView(TypedDict):
    seat: int
    hand: list[str]
    legal_actions: list[ActionJson]
    pack_fault: NotRequired[str]  # why no actions can be listed


class RevealedView(TypedDict):
    hands: list[list[str]]
    pile: list[str]
    discard: list[str]


class View(TypedDict):
    """A game as one reader sees it. `hash` and the fields after it are added by a server.

    A game has none of the fields that came with a later revision of the rules than its own.
    """

    id: str
    version: int
    status: Status
    commitment: str
    rules: dict[str, Any]
    visibility: str
    arranged: bool
    seconds_per_move: int | None
    players: list[PlayerView]
    round: RoundView | None
    last_result: ResultView | None
    you: SeatView | None
    winners: list[int]
    rules_revision: NotRequired[int]
    packs: NotRequired[list[dict[str, str]]]
    hosted: NotRequired[bool]
    signatures: NotRequired[bool]
    on_timeout: NotRequired[str]
    min_players: NotRequired[int | None]
    house_moves: NotRequired[list[HouseMoveView]]
    revealed: NotRequired[RevealedView]
    hash: NotRequired[str]
    deadline: NotRequired[str | None]
    host_token: NotRequired[str]
    invitations: NotRequired[list[str]]
    hidden: NotRequired[bool]
    closed: NotRequired[bool]


class _Moving(NamedTuple):
    waited_ms: int
    by_stand_in: bool


def view_of(
    state: State,
    seat: int | None,
    *,
    waited_ms: int = 0,
    settled: bool = True,
    by_stand_in: bool = False,
) -> View:
    """`settled` is false between an action and its last consequence, when nobody has the turn.

    `by_stand_in` gives the view of the bot that plays for someone who has left or is away.
    """
    moving = _Moving(waited_ms, by_stand_in) if settled else None
    try:
        return _view(state, book_of(state), seat, moving)
    except PackError as fault:
        # The cards can still be shown. What the pack would decide is left unsaid.
        view = _view(state, built_in_book(state), seat, None)
        if view["you"] is not None:
            view["you"]["pack_fault"] = str(fault)
        return view


def _view(state: State, book: Rulebook, seat: int | None, moving: _Moving | None) -> View:
    setup, round, result = state.setup, state.round, state.last_result
    referee = Referee(book)
    hands = round.hands if round else (NO_CARD,) * setup.rules.players
    you: SeatView | None = None
    if seat is not None and state.player_in(seat):
        actions = []
        if moving is not None:
            actions = referee.legal_actions(state, seat, moving.waited_ms, moving.by_stand_in)
        legal = [action.to_json() for action in actions]
        you = {"seat": seat, "hand": cards_in(hands[seat]), "legal_actions": legal}
    turn = None if moving is None else referee.turn(state)
    view: View = {
        "id": setup.id,
        "version": state.version,
        "status": state.status,
        "commitment": setup.commitment,
        "rules": recorded_options(setup.rules, setup.rules_revision),
        "visibility": setup.visibility,
        "arranged": setup.is_arranged,
        "seconds_per_move": setup.seconds_per_move,
        "players": [
            {
                "seat": player.seat,
                "name": player.name,
                "bot": player.bot,
                "team": book.sides[player.seat] if setup.rules.teams else None,
                "score": state.scores[player.seat],
                "card_count": size_of(hands[player.seat]),
            }
            for player in state.players
        ],
        "round": None if round is None else _round_view(book, round, turn),
        "last_result": None
        if result is None
        else {
            "round": result.round,
            "rule": result.rule,
            "durak": result.durak,
            "scorers": list(result.scorers),
        },
        "you": you,
        "winners": list(state.winners or ()),
    }
    if setup.rules_revision > 1:
        _add_second_revision(view, state)
    if setup.rules_revision > 2:
        _add_third_revision(view, state, book)
    return view


def _add_second_revision(view: View, state: State) -> None:
    view["rules_revision"] = state.setup.rules_revision
    view["packs"] = [{"name": pack.name, "version": pack.version} for pack in state.setup.packs]
    view["hosted"], view["signatures"] = state.setup.hosted, state.setup.signatures
    for player, joined in zip(view["players"], state.players, strict=True):
        player["left"] = joined.seat in state.left
        if joined.public_key is not None:
            player["public_key"] = joined.public_key
    if state.round is not None and view["round"] is not None:
        shown = (move for move in state.round.bout.moves if move.type == "shown")
        view["round"]["bout"] = state.round.bout_number
        view["round"]["shown"] = [{"seat": move.seat, "card": move.card} for move in shown]


def _add_third_revision(view: View, state: State, book: Rulebook) -> None:
    view["on_timeout"], view["min_players"] = state.setup.on_timeout, state.setup.min_players
    for player in view["players"]:
        player["away"] = player["seat"] in state.away
    if moves := book.house_moves.values():
        view["house_moves"] = [{"move": move.name, "button": move.button} for move in moves]
    if view["last_result"] and state.last_result and state.last_result.voided:
        view["last_result"]["voided"] = True


def transfer_limit(state: State) -> int | None:
    """The bout's limit if the defender passed it on, where more cards could go down with that."""
    round, options = state.round, state.setup.rules
    if not (options.transfer and options.order == "open" and round and round.bout.attacks):
        return None
    counts = tuple(map(size_of, round.hands))
    try:
        return limit_after_transfer(book_of(state), counts, round.bout.defender, round.tally)
    except PackError:  # the view reports it
        return None


def _round_view(book: Rulebook, round: Round, turn: int | None) -> RoundView:
    bout = round.bout
    opened = bout.has_players
    return {
        "number": round.deal.number,
        "dealer": round.deal.dealer,
        "trump_card": round.deal.trump_card,
        "pile_count": len(round.pile),
        "discard_count": size_of(round.discard),
        "attacker": bout.attacker if opened else None,
        "defender": bout.defender if opened else None,
        "turn": turn,
        "table": [{"attack": a, "defense": d} for a, d in bout.pairs()],
        "attack_limit": book.attack_limit(round) if opened else None,
        "taking": bout.taken,
        "passed": list(book.passed(bout)),
        "out": list(round.out.seats),
    }


def all_cards(round: Round) -> RevealedView:
    """Every hidden card. The caller must know that the round has ended."""
    hands = [cards_in(hand) for hand in round.hands]
    return {"hands": hands, "pile": list(round.pile), "discard": cards_in(round.discard)}
