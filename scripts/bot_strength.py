"""Checks that each bot beats the one below it: `python -m scripts.bot_strength`.

Each seeded deal is played twice, with the bots in either seat. The expert does not search here.
"""

import sys
from itertools import product

from durak import Game, make_bot

_MOST_MOVES_IN_A_ROUND = 20_000
# The bot, its opponent, the preset, the rounds to play and the fewest that it must win.
MATCHES = [
    ("steady", "random", "basic", 2000, 1800),
    ("expert", "steady", "basic", 120, 76),
    ("expert", "steady", "podkidnoy", 120, 76),
]


def wins(name: str, opponent: str, preset: str, rounds: int) -> int:
    won = 0
    for deal, seat in product(range(rounds // 2), (0, 1)):
        bots = {seat: make_bot(name, deal, nodes=0), 1 - seat: make_bot(opponent, deal)}
        game = Game(preset, seed=f"test {deal}")
        for _ in range(_MOST_MOVES_IN_A_ROUND):
            if game.rounds_ended or (turn := game.turn) is None:
                break
            if len(game.legal_actions) == 1:
                game.play(game.legal_actions[0])
            else:
                reads_events = turn == seat and name == "expert"
                events = game.round_events(turn) if reads_events else []
                game.play(bots[turn](game.view(turn), events))
        else:
            raise RuntimeError(f"Deal {deal} does not end.")
        won += game.scores[seat]
    return won


def main() -> int:
    all_held = True
    for name, opponent, preset, rounds, fewest in MATCHES:
        won = wins(name, opponent, preset, rounds)
        all_held &= won >= fewest
        print(f"{name} against {opponent}, {preset}: {won} of {rounds} won, and {fewest} needed")
    return int(not all_held)


if __name__ == "__main__":
    sys.exit(main())
