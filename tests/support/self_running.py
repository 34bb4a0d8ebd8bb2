"""One game of each kind that only revision 3 has. The comments give the events' versions."""

from durak.model.commands import FreeSeat, Start
from tests.support.api import KNOWN_DEAL
from tests.support.dated_games import DatedGame


def table(on_timeout, rules=None, signed=False):
    """Ann leads from 6C 8C 10C QC AC 6D against Bob's 7C 9C JC KC 7D 8D, after version 7."""
    game = DatedGame(
        rules, KNOWN_DEAL, seconds_per_move=30, on_timeout=on_timeout, signatures=signed
    )
    return game.join("Ann", key=0 if signed else None).join("Bob", key=1 if signed else None)


def lost_on_time(signed=False):
    return table("lose", signed=signed).deadline()  # 8, timed_out 9, the endings 10 and 11


def passed_when_late():
    game = table("lose", {"preset": "podkidnoy", "leaving": "plays_on"})
    return game.act(0, "attack 6C").act(1, "defend 7C").deadline()  # 10, attack_ended 11


def away(signed=False):
    return table("autoplay", signed=signed).deadline()  # 8, went_away 9


def came_back(signed=False):
    """With no signatures, the moves are 10 and 11, `came_back` 12, and Ann's own move 13."""
    game = away(signed).stand_in(0, "attack 6C").act(1, "defend 7C")
    return game.act(0, "come_back").act(0, "end_attack")


def deserted():
    return away().stand_in(0, "attack 6C").deadline()  # 11, went_away 12


def abandoned():
    return deserted().deadline(after=301)  # 13, the endings 14 and 15


def waiting_for_host(signed=False, **options):
    """Seats 1, 3 and 5 of six are taken, out of order, and seat 0 was freed. It ends at 6."""
    game = DatedGame({"players": 6}, hosted=True, min_players=3, signatures=signed, **options)
    ann, bob, cat = (0, 1, 2) if signed else (None, None, None)
    game.join("Cat", 5, cat).join("Gone", 0).join("Ann", 1, ann)
    return game.do(FreeSeat(0, by_host=True)).join("Bob", 3, bob)


def started_early(signed=False, **options):
    return waiting_for_host(signed, **options).do(Start())  # 7, the deal 8 to 11


def started_early_and_ended(signed=False):
    return started_early(signed).move(min).act(1, "resign")
