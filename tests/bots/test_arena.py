import json
import random

import pytest

from durak_api.audit.verifier.verify import verify_record
from durak_api.cli.arena.standings import paired_interval
from tests.support.arena import FIRST_LEGAL, arena, events_of, records, standings, write_bot


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_bot_against_itself_wins_each_deal_from_one_seat():
    result = standings("steady steady --rounds 20")
    assert [bot["wins"] for bot in result["bots"]] == [10, 10]


def test_the_summary_shows_wins_draws_and_the_interval():
    arguments = "steady random --rounds 10 --preset podkidnoy"
    steady, lines = standings(arguments)["bots"][0], arena(arguments).stdout.splitlines()
    low, high = steady["interval"]
    assert lines[0] == "10 rounds of podkidnoy, seed 0"
    expected = f"A steady {steady['wins']} {steady['win_rate']:.1%} {low:.1%} to {high:.1%} 0"
    assert lines[2].split() == expected.split()
    assert lines[4].startswith("Draws")


def test_results_depend_on_the_seed_and_not_on_the_workers(folder):
    write_bot(folder, FIRST_LEGAL)

    def moves(arguments):
        standings(f"random mine:bot --rounds 6 {arguments} --save {arguments[-1]}")
        return [[e["data"] for e in record["events"]] for record in records(folder / arguments[-1])]

    assert moves("--workers 1") == moves("--workers 2") != moves("--seed 3")


def test_each_deal_is_played_from_both_seats_under_the_chosen_rules(folder):
    standings(
        "expert steady --rounds 4 --nodes 50 --rule deck_size=24 --rule defense=any_suit --save out"
    )
    saved = records(folder / "out")
    deals = [events_of(record, "cards_dealt")[0]["private"] for record in saved]
    assert deals[0] == deals[1] != deals[2] == deals[3]
    in_seat_0 = [events_of(record, "player_joined")[0]["data"]["name"] for record in saved]
    assert in_seat_0 == ["A: expert", "B: steady"] * 2
    rules = saved[0]["events"][0]["data"]["rules"]
    assert (rules["deck_size"], rules["defense"]) == (24, "any_suit")


def test_saved_records_verify_and_drawn_rounds_are_counted(folder):
    result = standings("steady steady --rounds 30 --preset podkidnoy --save out")
    saved = records(folder / "out")
    duraks = [events_of(record, "round_ended")[0]["data"]["durak"] for record in saved]
    assert len(saved) == 30
    assert result["draws"] == duraks.count(None) > 0
    assert all(verify_record(record).valid for record in saved)


@pytest.mark.parametrize(
    ("misdeed", "reason"),
    [
        ("1 / 0", "raised ZeroDivisionError: division by zero (mine.py, line 5)"),
        ("sys.exit(3)", "raised SystemExit: 3"),
        ("input()", "raised EOFError"),
        ("os._exit(7)", "ended its process (exit status 7)"),
        ("return None", "returned no action: None is not an action."),
        ("return 'attack 1X'", "returned no action: '1X' is not a card"),
        ("return 'claim_timeout'", "tried to claim_timeout, which is illegal"),
        ("return 'resign'", "resigned"),
        (
            "return ('defend' if view['round']['table'] else 'attack') + ' 2C'",
            "[card-must-be-held]",
        ),
    ],
)
def test_a_misbehaving_bot_forfeits_that_round_and_plays_the_next(folder, misdeed, reason):
    once = f"if not os.path.exists('done'):\n    open('done', 'w').close()\n    {misdeed}"
    write_bot(folder, f"{once}\n{FIRST_LEGAL}")

    result = arena("mine:bot steady --rounds 2 --json --save out")

    [forfeit] = json.loads(result.stdout)["forfeits"]
    assert (forfeit["round"], forfeit["side"]) == (1, "A")
    assert reason in forfeit["reason"]
    assert f"Round 1: A (mine:bot) forfeits: it {forfeit['reason']}" in result.stderr
    forfeited, next_round = records(folder / "out")
    assert events_of(forfeited, "game_ended")[0]["data"]["winners"] == [1]
    assert verify_record(forfeited).valid
    assert not events_of(next_round, "resigned")


@pytest.mark.parametrize(
    "stall",
    [
        "time.sleep(600)",
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
    ],
    ids=["asleep", "busy and deaf"],
)
def test_a_stalled_bot_is_stopped_and_the_run_goes_on(folder, stall):
    write_bot(folder, stall)
    result = standings("steady mine:bot --rounds 2 --move-seconds 0.1")
    assert [f["reason"] for f in result["forfeits"]] == ["took more than 0.1 s to move"] * 2
    assert [(bot["wins"], bot["forfeits"]) for bot in result["bots"]] == [(2, 0), (0, 2)]


def test_a_bots_words_reach_the_terminal_as_plain_text_and_not_without_end(folder):
    write_bot(folder, r"raise ValueError('[/bold]\x1b[2J')")
    lines = arena("mine:bot steady --rounds 30").stderr.splitlines()
    assert r"ValueError: [/bold]\x1b[2J" in lines[0]
    assert lines[10:] == ["A (mine:bot) forfeits more rounds: --json lists them all."]


def test_a_users_bot_has_its_own_cards_and_no_game_within_reach(folder):
    checks = """\
import gc, durak
seat = view['you']['seat']
assert events[0]['type'] == 'dealer_chosen' and 'revealed' not in view
assert events[1]['private'].keys() == {'hands'}
assert [hand['seat'] for hand in events[1]['private']['hands']] == [seat]
assert all(e['data']['seat'] == seat for e in events[2:] if 'private' in e)
assert not any(type(found) is durak.Game for found in gc.get_objects())
os.write(1, b'a library talks\\n')
print('a note')
"""
    write_bot(folder, checks + FIRST_LEGAL)
    assert standings("mine:bot steady --rounds 2")["forfeits"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("steady", "Missing argument 'B'"),
        ("steady champion", "'champion' is not a bot: use random, steady, expert or module:"),
        ("steady absent:bot", "could not be loaded: ModuleNotFoundError"),
        ("steady mine:absent", "has no attribute 'absent'"),
        ("steady mine:os", "os is not callable"),
        ("steady random --rounds 3", "must be even"),
        ("steady random --rounds many", "Invalid value for '--rounds'"),
        ("steady random --move-seconds nan", "must be above 0"),
        ("steady random --preset poker", "'poker' is not a preset"),
        ("steady random --rule transfer", "write it as in deck_size=24"),
        ("steady random --rule deck_size=37", "deck_size cannot be 37"),
        ("steady random --rule points_to_win=3", "single rounds"),
        ("steady random champion", "'champion' is not a bot"),
        ("steady random expert --rounds 200", "must be a multiple of 6"),
        ("steady random --rounds 2 --deals 1", "not both"),
        ("steady random --deals 0", "Invalid value for '--deals'"),
        ("steady random --rule players=6 --rule deck_size=24", "deck"),
        pytest.param("steady " * 200 + "--rule players=6", "use fewer bots", id="200 bots"),
        ("steady random --rule teams=true", "four or six"),
        ("steady random --save .", "is not empty"),
        ("steady random --save mine.py/out", "Cannot save to"),
    ],
)
def test_a_bad_argument_gets_one_line(folder, arguments, message):
    write_bot(folder, FIRST_LEGAL)
    result = arena(arguments)
    [line] = result.stderr.splitlines()
    assert message in line
    assert (result.exit_code, result.stdout) == (2, "")


def test_deals_that_split_evenly_give_a_narrower_interval_than_deals_won_twice():
    split_low, split_high = paired_interval([1] * 100)
    swept_low, swept_high = paired_interval([0, 2] * 50)
    assert swept_low < split_low < 0.5 < split_high < swept_high
    assert (swept_low, swept_high) == pytest.approx((0.404, 0.596), abs=0.001)


def test_the_interval_covers_the_true_share_about_nineteen_times_in_twenty():
    rng = random.Random(0)
    matches = [rng.choices((0, 1, 2), (0.1, 0.4, 0.5), k=100) for _ in range(1000)]
    covered = sum(low <= 0.7 <= high for low, high in map(paired_interval, matches))
    assert 930 <= covered <= 975
