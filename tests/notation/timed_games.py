"""Games at which the server keeps the time, played straight through `decide`."""

import random

from durak import Action
from durak.engine.referee import Referee, book_of, decide
from durak.library.seeds import chance_from
from durak.model.actions import COME_BACK, MOVES, RESIGN, parse_action
from durak.model.commands import Act, CreateGame, EnforceDeadline, FreeSeat, Join, Start
from durak.model.evolve import replay
from durak.model.options import resolve_options
from durak.notation.writing import written_rounds
from scripts.random_play import random_rules
from tests.support.bounded import as_long_as

DEADLINE = EnforceDeadline(waited_ms=10**9)


class TimedGame:
    """A hosted table with a clock, and its log. Nobody is seated yet."""

    def __init__(self, rules, on_timeout, seed=0, **table):
        self._chance, self.state, self.log = chance_from(str(seed).encode()), None, []
        table |= {"seconds_per_move": 30, "hosted": True, "on_timeout": on_timeout}
        self.do(CreateGame("0" * 32, resolve_options(rules), self._chance.commitment, **table))

    def do(self, *commands):
        for command in commands:
            events = decide(self.state, command, self._chance)
            self.state = replay(events, self.state)
            self.log += events

    def act(self, seat, action):
        """The stand-in makes the moves of a player who has left or is away."""
        action = parse_action(action)
        is_stand_in = action.type in MOVES and self.state.has_stand_in(seat)
        self.do(Act(seat, action, by_stand_in=is_stand_in))

    def legal_moves(self):
        state, referee = self.state, Referee(book_of(self.state))
        return [
            (seat, move)
            for seat in range(len(state.players))
            for move in referee.legal_actions(state, seat, by_stand_in=state.has_stand_in(seat))
        ]

    @property
    def text(self):
        return "".join(written_rounds(self.log))


def random_timed_game(seed, on_timeout):
    """A whole game under random rules, with bots, and with people who are late or leave."""
    rng = random.Random(seed)
    rules = random_rules(rng) | {"points_to_win": 2}
    rules["leaving"] = rng.choice(["plays_on", "plays_on", "ends_game"])
    count = rules["players"]
    rules["deck_size"] = 24 if count <= 4 else 36  # short rounds keep the tests quick
    rules["players"] = rng.choice([count, rules["deck_size"] // 6])
    game = TimedGame(rules, on_timeout, seed, min_players=count)
    game.do(Join("Passer-by"), FreeSeat(0))
    for number, seat in enumerate(rng.sample(range(rules["players"]), count)):
        is_bot = number > 0 and rng.random() < 0.3
        game.do(Join(f"P{seat}", bot="steady" if is_bot else None, seat=seat))
    if game.state.status == "waiting":
        game.do(Start())
    for _ in as_long_as(lambda: game.state.winners is None):
        _random_step(game, rng)
    return game


def _random_step(game, rng):
    state, referee = game.state, Referee(book_of(game.state))
    chance_of_delay = 0.05 if state.setup.on_timeout == "autoplay" else 0.015
    if rng.random() < 0.003 or state.rounds_ended > 2:
        game.act(rng.choice(state.people), Action(RESIGN))
    elif state.away and rng.random() < (0.9 if state.is_deserted else 0.04):
        game.act(rng.choice(state.away), Action(COME_BACK))
    elif state.is_deserted or (referee.seconds_allowed(state) and rng.random() < chance_of_delay):
        game.do(DEADLINE)
    else:
        game.act(*rng.choice(game.legal_moves()))
