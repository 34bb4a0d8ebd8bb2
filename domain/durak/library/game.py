"""A whole game in memory, for programs that need no server."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self, SupportsIndex, TypeAlias

from durak.bots import STAND_IN, make_bot
from durak.engine.play import Outcome, advance, legal_moves
from durak.engine.referee import Referee, book_of, decide
from durak.engine.rounds import end_round
from durak.engine.views import View, view_of
from durak.errors import InvalidInput
from durak.library.event_log import Log
from durak.library.seeds import Seed, arranged_deals, chance_from, seed_bytes
from durak.model import events as e
from durak.model.actions import Action, parse_action, parse_actions
from durak.model.chance import SeedChain
from durak.model.commands import Act, CreateGame, Join
from durak.model.evolve import replay
from durak.model.integers import plain_int
from durak.model.position_input import options_and_position
from durak.model.state import Round, State
from durak.model.wire import EventJson, event_json
from durak.packs.loading import PackSource, chosen_packs, load_packs, module_of
from durak.rules import new_games_revision
from durak.rules.packs import LOADED

CardsGiven: TypeAlias = str | Iterable[str]


class Game:
    """A dealt game. The same `seed` and the same moves always give the same game.

    `rules` is a preset's name, or a mapping of `preset` and options to override. `packs` are rule
    packs, as modules or their names. All are in force, unless `rules` has a list of `packs`.
    `position` is as in a request to a server: `from_position` takes the same parts by name.
    The game gets the corrections of rules up to `revision`.
    """

    _round: Round | None  # moves change only this, so they leave the rest of the state alone
    _turn: int | None
    _legal: tuple[Action, ...]

    def __init__(
        self,
        rules: str | Mapping[str, Any] = "basic",
        *,
        seed: Seed,
        names: Sequence[str] | None = None,
        deals: Iterable[Mapping[str, Any]] = (),
        packs: Iterable[PackSource] = (),
        position: Mapping[str, Any] | None = None,
        revision: int = 1,
    ) -> None:
        (options, laid_out), offered = options_and_position(rules, position), load_packs(packs)
        if not isinstance(rules, Mapping) or "packs" not in rules:
            options = options._replace(packs=tuple(dict.fromkeys(pack.name for pack in offered)))
        if names is None:
            names = [f"Player {seat}" for seat in range(options.players)]
        if len(names) != options.players:
            raise InvalidInput(f"{options.players} players need as many names, not {len(names)}.")
        material = seed_bytes(seed)
        chance = chance_from(material)
        game_id = hashlib.sha256(b"id " + material).hexdigest()[:32]
        chosen = chosen_packs(options.packs, offered)
        create = CreateGame(
            game_id,
            options,
            chance.commitment,
            deals=arranged_deals(deals),
            packs=chosen,
            position=laid_out,
            rules_revision=new_games_revision(options, revision, chosen),
        )
        created = decide(None, create, chance)
        self._take_up(replay(created), Log(created, start=0), chance, round_start=0)
        for name in names:
            self._record(decide(self._state, Join(name), self._chance))

    @classmethod
    def from_position(
        cls,
        rules: str | Mapping[str, Any] = "basic",
        *,
        hands: Iterable[CardsGiven],
        pile: CardsGiven = (),
        trump: str | None = None,
        attacker: SupportsIndex = 0,
        table: str | Iterable[str | Mapping[str, Any]] = (),
        taking: bool = False,
        discard: CardsGiven = (),
        scores: Iterable[SupportsIndex] = (),
        names: Sequence[str] | None = None,
        packs: Iterable[PackSource] = (),
    ) -> Self:
        """A game of one round that starts here. Cards that are named nowhere are discarded.

        `pile` is in drawing order and ends with the trump card. `trump` is a suit or that card.
        `table` is written as `"7C/9C 7D"`. Raises `InvalidInput` for what is no position, and
        `Refusal` for one that the rules do not allow.
        """
        cards = {"hands": hands, "pile": pile, "trump": trump, "table": table, "discard": discard}
        position = {**cards, "attacker": attacker, "taking": taking, "scores": scores}
        return cls(rules, seed=0, names=names, packs=packs, position=position)

    def copy(self) -> Self:
        """An independent game at the same point, with the same luck to come."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self), _log=self._log.copy())  # all else is immutable
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """Rules are code, so they are left out, and each pack is named by its module."""
        modules = {pack: module_of(pack) for pack in self._settled.setup.packs}
        return {**vars(self), "_referee": None, "pack_modules": modules}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        modules = saved.pop("pack_modules")
        load_packs(name for pack, name in modules.items() if name and pack not in LOADED)
        vars(self).update(saved)
        self._referee = Referee(book_of(self._settled))

    @property
    def turn(self) -> int | None:
        """The seat that must move, or `None` when the game is over."""
        return self._turn

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """All that the seat with the turn may do, apart from resigning.

        In open play, or with house moves, other seats may have moves too: see
        `view(seat)["you"]["legal_actions"]`.
        """
        if self._has_packs and self._turn is not None:  # asked only now, since a pack may fail
            return tuple(self._referee.legal_actions(self._state, self._turn))
        return self._legal

    @property
    def over(self) -> bool:
        return self._settled.winners is not None

    @property
    def scores(self) -> tuple[int, ...]:
        return self._settled.scores

    @property
    def winners(self) -> tuple[int, ...]:
        return self._settled.winners or ()

    @property
    def rounds_ended(self) -> int:
        return self._settled.rounds_ended

    def play(
        self, action: Action | str | Mapping[str, Any], seat: SupportsIndex | None = None
    ) -> None:
        """Act for `seat`, by default the one with the turn.

        Raises `InvalidInput` for what is no action, and `Refusal` for one that a rule forbids.
        """
        round, turn = self._round, self._turn
        # A listed action has been through the rules already.
        if seat is None and type(action) is Action and action in self._legal:
            assert round is not None and turn is not None
            book = self._referee.book
            self._round, result = advance(book, round, turn, action, self._log.own)
            if isinstance(result, Outcome):
                self._record(end_round(book, self._state, result, self._chance))
            elif result in self._settled.left:
                self._record([])
            else:
                self._turn, self._legal = result, legal_moves(book, self._round, result)
        else:
            first, *further = parse_actions(action)
            actor = (turn or 0) if seat is None else self._seat(seat)
            command = Act(actor, first, further=tuple(further))
            self._record(decide(self._state, command, self._chance))

    def view(self, seat: SupportsIndex | None = None) -> View:
        """What `seat`, or with `None` a spectator, sees now."""
        return view_of(self._state, self._reader(seat))

    def events(self, seat: SupportsIndex | None = None, *, after: int = 0) -> list[EventJson]:
        """The events after version `after`, with the hidden cards that `seat` may see."""
        reader, last, events = self._reader(seat), self._log.version, self._log.after(after)
        revealed = last if self.over else self._round_start
        return [
            event_json(event, version, reader, version <= revealed)
            for version, event in enumerate(events, last - len(events) + 1)
        ]

    def round_events(self, seat: SupportsIndex | None = None) -> list[EventJson]:
        """The events of the latest round alone, which is what a bot is given."""
        return self.events(seat, after=self._round_start)

    @property
    def _state(self) -> State:
        if self._round is None:
            return self._settled
        return self._settled.with_round(self._round, self._log.version - self._settled.version)

    def _take_up(self, state: State, log: Log, chance: SeedChain, round_start: int) -> None:
        self._settled, self._log, self._chance, self._round_start = state, log, chance, round_start
        self._round = None
        self._referee = Referee(book_of(state))
        self._turn = None
        self._legal = ()
        self._has_packs = bool(state.setup.packs)
        self._record([])

    def _seat(self, given: object) -> int:
        if isinstance(given, SupportsIndex) and not isinstance(given, bool):
            seat = plain_int(given, "a seat")
            if seat in range(len(self._settled.players)):
                return seat
        raise InvalidInput(f"Nobody sits in seat {given!a:.40}.")

    def _reader(self, given: object) -> int | None:
        if given is None or (type(given) is int and 0 <= given < len(self._settled.players)):
            return given
        return self._seat(int(given) if isinstance(given, bool) else given)

    def _record(self, events: list[e.Event]) -> None:
        """Log the events, and then the moves of the bot that plays for anyone who has left."""
        self._append(events)
        while (seat := self._turn) is not None and seat in self._settled.left:
            state = self._settled
            move = make_bot(STAND_IN)(view_of(state, seat, by_stand_in=True), ())
            self._append(
                decide(state, Act(seat, parse_action(move), by_stand_in=True), self._chance)
            )
        if self._turn is None or self._has_packs:
            self._legal = ()
        else:
            self._legal = tuple(self._referee.legal_actions(self._settled, self._turn))

    def _append(self, events: list[e.Event]) -> None:
        self._settled = state = replay(events, self._state)
        self._round = state.round
        for event in events:
            if event.type in e.ROUND_OPENINGS:
                self._round_start = self._log.version
            self._log.own.append(event)
        self._turn = self._referee.turn(state)


def resume(state: State, log: Log, chance: SeedChain) -> Game:
    """A game at this state. Its log may begin as late as the latest round does."""
    starts = (v for v, event in enumerate(log.own, log.start) if event.type in e.ROUND_OPENINGS)
    game = Game.__new__(Game)
    game._take_up(state, log, chance, round_start=max(starts, default=log.start))
    return game


def log_of(game: Game) -> Sequence[e.Event]:
    """The whole log, hidden cards included. For the project's own tools."""
    return game._log.after(0) if game._log.start else game._log.own


def secret_of(game: Game) -> bytes:
    """What the seeds come from. For the project's own tools."""
    return game._chance.secret


def state_of(game: Game) -> State:
    """The whole state, hidden cards included. For the project's own tools."""
    return game._state
