"""The commands before the deal: creating a table, taking and freeing seats, and starting."""

from durak.engine.positions import lay_out
from durak.engine.rounds import deal
from durak.errors import InvalidInput, Refusal
from durak.model import events as e
from durak.model.chance import Chance
from durak.model.commands import CreateGame, FreeSeat, Join
from durak.model.evolve import evolve
from durak.model.state import State
from durak.rules import questions as q
from durak.rules.book import Rulebook
from durak.rules.chapters.hosting import CANCEL_RULE
from durak.rules.questions import Standing


def create(book: Rulebook, command: CreateGame) -> list[e.Event]:
    _require_playable(book, command)
    if command.position is not None:
        lay_out(book, command.position)  # a bad one is refused before anyone joins
    created = e.GameCreated(
        id=command.id,
        rules=command.rules,
        rules_revision=book.revision,
        commitment=command.commitment,
        visibility=command.visibility,
        seconds_per_move=command.seconds_per_move,
        deals=command.deals,
        packs=command.packs,
        position=command.position,
        hosted=command.hosted,
        signatures=command.signatures,
        on_timeout=command.on_timeout,
        min_players=command.min_players,
    )
    return [created]


def join(book: Rulebook, state: State, command: Join, chance: Chance) -> list[e.Event]:
    if command.seat is not None:
        _require_hosted(state, command.seat)
    if command.public_key is not None and (command.bot or not state.setup.signatures):
        raise InvalidInput("Only a player at a table with signatures gives a public key.")
    free = state.free_seats
    seat = min(free, default=len(state.players)) if command.seat is None else command.seat
    differs = command.commitment not in (None, state.setup.commitment)
    standing = Standing(state.status, commitment_differs=differs, seat_is_taken=seat not in free)
    if rule := book.closed_gate(q.JOIN, standing):
        raise Refusal(rule.id, rule.sentence, "You cannot join this game.")
    joined = e.PlayerJoined(seat, command.name, command.entropy, command.bot, command.public_key)
    if free != (seat,):
        return [joined]
    if state.setup.position is not None:
        return [joined, lay_out(book, state.setup.position)]
    return [joined, *deal(book, evolve(state, joined), chance)]


def free_seat(book: Rulebook, state: State, command: FreeSeat) -> list[e.Event]:
    seat = command.seat
    _require_hosted(state, seat)
    standing = Standing(state.status, seat, seat_is_taken=seat not in state.free_seats)
    if rule := book.closed_gate(q.FREE_SEAT, standing):
        raise Refusal(rule.id, rule.sentence, f"Seat {seat} cannot be freed now.")
    return [e.PlayerLeft(seat, command.by_host)]


def cancel(book: Rulebook, state: State) -> list[e.Event]:
    _require_hosted(state)
    if rule := book.closed_gate(q.CANCEL, Standing(state.status)):
        raise Refusal(rule.id, rule.sentence, "This game cannot be cancelled now.")
    return [e.GameCancelled(), e.GameEnded(CANCEL_RULE, winners=())]


def start(book: Rulebook, state: State, chance: Chance) -> list[e.Event]:
    _require_hosted(state)
    fewest, seats = state.setup.min_players, tuple(player.seat for player in state.players)
    if fewest is None:
        raise InvalidInput(
            "This table has no min_players, so it starts when its last seat is taken."
        )
    standing = Standing(state.status, has_enough_players=len(seats) >= fewest)
    if rule := book.closed_gate(q.START, standing):
        seated = f"This table has {len(seats)} of the {fewest} players that it needs."
        detail = seated if state.status == "waiting" else "This game is not waiting for players."
        raise Refusal(rule.id, rule.sentence, detail)
    started = e.GameStarted(seats)
    state, book = evolve(state, started), book.for_players(len(seats))
    smaller = CreateGame(**{name: getattr(state.setup, name) for name in CreateGame._fields})
    _require_playable(book, smaller)
    return [started, *deal(book, state, chance)]


def _require_playable(book: Rulebook, table: CreateGame) -> None:
    for rule in book.about(q.CREATE):
        if objection := rule.code(table):
            raise Refusal(rule.id, rule.sentence, objection)


def _require_hosted(state: State, seat: int = 0) -> None:
    if not state.setup.hosted:
        raise InvalidInput("This table has no host: seats fill in order, and resigning cancels it.")
    # A seat that an early start removed is refused by a rule, like any other after the deal.
    started_early = state.setup.min_players is not None and state.round is not None
    if seat not in range(state.setup.rules.players) and not started_early:
        raise InvalidInput(f"This table has no seat {seat}.")
