"""Games with dates, deadlines and signatures, played by the rules with no server."""

from durak.engine.referee import Referee, book_of, decide
from durak.model.actions import MOVES, parse_action
from durak.model.chance import SeedChain
from durak.model.commands import Act, CreateGame, EnforceDeadline, Join
from durak.model.evolve import replay
from durak.model.options import resolve_options
from durak.model.wire import parse_deals
from durak_api.audit.format.chain import chained
from durak_api.audit.format.record import make_record
from durak_api.audit.format.signed_moves import with_signature
from durak_api.util.times import format_time, parse_time
from tests.support.records import SIGNER
from tests.support.signing import public_key, signature

GAME_ID = "00112233445566778899aabbccddeeff"


class DatedGame:
    """Time stands still between calls of `wait`. Commands that return the game can be chained."""

    def __init__(self, rules=None, deals=(), secret=bytes(range(32)), **table):
        self.entries, self.state = [], None
        self._chance, self._now_ms = SeedChain(secret), parse_time("2026-01-05T18:00:00.000Z")
        options, deals = resolve_options(rules or {}), parse_deals(list(deals))
        self.do(CreateGame(GAME_ID, options, self._chance.commitment, deals=deals, **table))

    def do(self, command):
        events = decide(self.state, command, self._chance)
        head = self.entries[-1] if self.entries else None
        self.entries += chained(events, format_time(self._now_ms), head)
        self.state = replay(events, self.state)
        return self

    def join(self, name, seat=None, key=None):
        """The entropy is the name in lower case. `key` is a number for `signing.public_key`."""
        key = None if key is None else public_key(key)
        return self.do(Join(name, name.lower(), seat=seat, public_key=key))

    def wait(self, seconds):
        self._now_ms += round(seconds * 1000)
        return self

    def deadline(self, after=31):
        self.wait(after)
        return self.do(EnforceDeadline(self._now_ms - parse_time(self.entries[-1].at)))

    def act(self, seat, words):
        """The player's own action. A seat with a key must have the one of its own number."""
        command = Act(seat, parse_action(words))
        if self.state.player_in(seat).public_key:
            head = self.entries[-1]
            seen = {"id": GAME_ID, "version": head.version, "hash": head.hash}
            command = with_signature(command, signature(seat, seen, words), self.state, [head])
        return self.do(command)

    def stand_in(self, seat, words):
        return self.do(Act(seat, parse_action(words), by_stand_in=True))

    @property
    def turn(self):
        return Referee(book_of(self.state)).turn(self.state)

    def move(self, choose):
        """One legal move for the seat with the turn, by whoever plays it."""
        seat, referee = self.turn, Referee(book_of(self.state))
        has_stand_in = self.state.has_stand_in(seat)
        legal = referee.legal_actions(self.state, seat, by_stand_in=has_stand_in)
        words = str(choose([action for action in legal if action.type in MOVES]))
        return self.stand_in(seat, words) if has_stand_in else self.act(seat, words)

    def record(self):
        return make_record(GAME_ID, self.entries, SIGNER)
