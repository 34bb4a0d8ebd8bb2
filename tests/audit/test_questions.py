"""The SQL in docs/archives.md, against answers worked out from the games' own events."""

import re
from collections import defaultdict
from math import comb, sqrt
from statistics import mean

import duckdb
import pytest

from durak_api.audit.format.record import record_of_game
from scripts.generate import ROOT
from tests.support.api import KNOWN_DEAL
from tests.support.archives import export, store_games
from tests.support.records import SIGNER, first, played

WINS, LEADING, TRUMPS = re.findall(
    r"```sql\n(.*?)```", (ROOT / "docs/archives.md").read_text("utf-8"), re.DOTALL
)
NAMES = ["Ann", "Борис", "Chen, Li", "Dev"]
RULES = [
    {"preset": "podkidnoy", "deck_size": 24, "points_to_win": 2},
    {"preset": "perevodnoy", "deck_size": 24, "points_to_win": 1, "players": 3},
    {"preset": "podkidnoy", "deck_size": 24, "points_to_win": 1, "players": 4, "teams": True},
    {"preset": "basic", "points_to_win": 1},
]


@pytest.fixture(scope="module")
def games():
    """With some that the queries must leave out: unfinished, resigned and arranged."""
    found = []
    for seed, rules in enumerate(RULES * 3):
        names = (NAMES * 2)[seed % 3 :][: rules.get("players", 2)]
        found.append(played(rules, seed, names=names))
    found += [played(seed=seed, moves=4, names=NAMES[:2]) for seed in (20, 21)]
    found[-1].play("resign")
    return [*found, played(RULES[3], 22, deals=KNOWN_DEAL, names=NAMES[2:])]


@pytest.fixture(scope="module")
def logs(games):
    return [record_of_game(game, SIGNER)["events"] for game in games]


@pytest.fixture(scope="module", params=["parquet", "csv"])
def ask(request, games, tmp_path_factory):
    folder, form = tmp_path_factory.mktemp("questions"), request.param
    store_games(folder / "durak.db", *games)
    assert export(folder / "durak.db", "--format", form, "-o", folder / "tables").exit_code == 0

    def answer(query):
        query = query.replace("'tables/", f"'{folder}/tables/").replace(".parquet'", f".{form}'")
        return {key: values for key, *values in connection.sql(query).fetchall()}

    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        yield answer


def names_in(log):
    return {e["data"]["seat"]: e["data"]["name"] for e in log if e["type"] == "player_joined"}


def shuffled_rounds(logs):
    """Each log, with the events of one of its ended rounds."""
    for log in logs:
        starts = [n for n, event in enumerate(log) if event["type"] == "cards_dealt"]
        ends = [n for n, event in enumerate(log) if event["type"] == "round_ended"]
        for start, end in list(zip(starts, ends, strict=False))[len(log[0]["data"]["deals"]) :]:
            yield log, log[start : end + 1]


def test_win_rates_by_player(ask, games, logs):
    results = defaultdict(list)
    for game, log in zip(games, logs, strict=True):
        for seat, name in names_in(log).items() if game.over else ():
            results[name].append(seat in game.winners)
    assert set(results) == set(NAMES)
    assert ask(WINS) == {
        name: pytest.approx([len(won), sum(won), mean(won)]) for name, won in results.items()
    }


def test_whether_leading_first_helps(ask, logs):
    by_rule = defaultdict(list)
    for log, events in shuffled_rounds(logs):
        if all(event["type"] != "resigned" for event in events):
            rule = first(events, "first_attacker_chosen")["rule"]
            leader, losers = first(events, "attacked")["data"]["seat"], events[-1]["data"]["losers"]
            by_rule[rule].append((leader in losers, len(losers) / len(names_in(log))))
    assert len(by_rule) > 1
    assert ask(LEADING) == {
        rule: pytest.approx([len(rounds), *map(mean, zip(*rounds, strict=True))])
        for rule, rounds in by_rule.items()
    }


def chances(deck_size, has_the_shown_trump):
    """The probability of each number of trumps in a hand, by counting hands."""
    drawn, trumps, plain = 6 - has_the_shown_trump, deck_size // 4 - 1, deck_size * 3 // 4
    hands = {k: comb(trumps, k) * comb(plain, drawn - k) for k in range(drawn + 1)}
    return {k + has_the_shown_trump: count / sum(hands.values()) for k, count in hands.items()}


def test_trumps_dealt_against_chance(ask, logs):
    by_name, shown_in_a_hand = defaultdict(list), 0
    for log, events in shuffled_rounds(logs):
        shown = first(events, "trump_revealed")["data"]["card"]
        for hand in events[0]["private"]["hands"]:
            odds = chances(log[0]["data"]["rules"]["deck_size"], shown in hand["cards"])
            expected = sum(k * p for k, p in odds.items())
            variance = sum((k - expected) ** 2 * p for k, p in odds.items())
            got = sum(card[-1] == shown[-1] for card in hand["cards"])
            by_name[names_in(log)[hand["seat"]]].append((1, got, expected, variance))
            shown_in_a_hand += shown in hand["cards"]
    assert shown_in_a_hand
    totals = {name: map(sum, zip(*hands, strict=True)) for name, hands in by_name.items()}
    assert ask(TRUMPS) == {
        name: pytest.approx([hands, got, expected, (got - expected) / sqrt(variance)])
        for name, (hands, got, expected, variance) in totals.items()
    }
