"""Whole games of every kind that a release could play."""

from scripts.generate import ROOT
from tests.compatibility import second_games
from tests.support.api import KNOWN_DEAL
from tests.support.bounded import as_long_as

RELEASES = sorted((ROOT / "tests" / "fixtures").glob("release-*"))
assert RELEASES
_SHORT = {"points_to_win": 1}
RULE_SETS = [
    {"preset": "basic", "deck_size": 24, "points_to_win": 2},
    {"preset": "podkidnoy", **_SHORT},
    {"preset": "perevodnoy", "deck_size": 24, "points_to_win": 2},
    {"preset": "podkidnoy", "players": 3, "deck_size": 52, **_SHORT},
    {"preset": "perevodnoy", "players": 4, "teams": True, "deck_size": 24, **_SHORT},
    {"preset": "perevodnoy", "players": 6, **_SHORT},
]


def played_out(api, rules):
    table = api.table(rules=rules, visibility="public")
    assert table.play()["status"] == "finished"
    return table


def against_bots(api):
    table = api.create(rules={"players": 4, "deck_size": 24, **_SHORT}, visibility="public")
    table.join("Зоя", commitment=table.created["commitment"])
    for bot in ("random", "steady", "expert"):
        table.join(bot=bot)
    for view in as_long_as(lambda: (now := table.view(0))["status"] == "playing" and now):
        if legal := view["you"]["legal_actions"]:
            table.act(0, legal[0])
        else:
            table.events(0, after=view["version"], wait=30)
    return table


def lost_on_time(api):
    table = api.table(deals=KNOWN_DEAL, seconds_per_move=60, visibility="public")
    api.skip(61)
    table.act(1, table.view(1)["you"]["legal_actions"][0])
    return table


def resigned(api):
    table = api.table(visibility="public")
    table.play(9)
    table.act(1, "resign")
    return table


def cancelled(api):
    table = api.create(visibility="public")
    table.join("Alone")
    table.act(0, "resign")
    return table


def finished_games(api, release):
    """The first is played to its end under revision 1."""
    cut_short = (lost_on_time, resigned, cancelled)
    if release == RELEASES[0]:
        whole = [*(played_out(api, rules) for rules in RULE_SETS), against_bots(api)]
    else:  # the first release's stricter contract has covered the other rule sets
        whole = [played_out(api, second_games.SHORT), *second_games.finished_games(api)]
    return [*whole, *(play(api) for play in cut_short)]


def unfinished_games(api):
    playing = api.table(visibility="public", seconds_per_move=600)
    playing.play(12)
    return [api.create(visibility="public"), playing]
