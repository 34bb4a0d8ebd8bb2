from dataclasses import replace

from durak.engine.examples import options_of, play_out, run
from durak.engine.referee import Referee
from durak.engine.views import view_of
from durak.rules import rulebook
from durak.rules.example import Example


class position:
    """Hearts are trumps, and seat 0 attacks. A move is the turn's, unless it starts with a seat."""

    def __init__(self, preset, attacker, defender, *others, pile="", round=1, scores=(), **options):
        rules, hands = {"preset": preset, **options}, [attacker, defender, *others]
        self._example = Example("", "", {}, rules, hands, pile, round=round, scores=scores)
        self._book = rulebook(options_of(self._example))

    def _after(self, move, seat=None):
        step = move if move[0].isdigit() else f"{self['turn'] if seat is None else seat} {move}"
        return replace(self._example, play=f"{self._example.play}, {step}")

    def __getitem__(self, fact):
        return run(self._example, self._book)[fact]

    def view(self, seat=None):
        return view_of(play_out(self._example, Referee(self._book)).state, seat)

    def play(self, *moves):
        for move in moves:
            self._example = self._after(move)
            assert self["refused"] is None

    def legal(self):
        return self["legal"].split(", ")

    def refusal(self, move, seat=None):
        return run(self._after(move, seat), self._book)["refused"]
