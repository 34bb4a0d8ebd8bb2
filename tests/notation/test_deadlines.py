"""Reading and checking games at which the server keeps the time."""

import json

import pytest

from durak.notation import check, read
from tests.support.api import on_one_store
from tests.support.cli import durak
from tests.support.written import changed, example_with

EXAMPLE = example_with("on_timeout")
LOSE, AUTOPLAY = "on_timeout=lose", "on_timeout=autoplay"
PLAYS_ON = "leaving=plays_on"
DEAL = """\
Hand A: 9S 9C 9D 10C JC QC
Hand B: 10S 10D JD QD KC AC
Hand C: 9H 10H JH QH KD AD
Pile: KH AH JS QS KS AS"""


def written(rules, bouts, header=""):
    """Spades are trumps, and A leads against B. The header is line 7, and the bouts follow."""
    return f"Rules: podkidnoy deck_size=24 {rules}\nPlayers: A, B, C\n{DEAL}\n{header}\n{bouts}"


def played(rules, bouts, header=""):
    """The events after the deal, each as its type and seat. A star marks a bot's move."""
    events = read(written(rules, bouts, header)).round_events()[4:]
    return [
        f"{'ABC'[event['data']['seat']]} {event['type']}"
        + "*" * (event["rule"] == "bot-plays-for-away-player")
        for event in events
        if "seat" in event["data"] and event["type"] != "cards_drawn"
    ]


def test_the_documented_example_is_legal_and_the_report_trusts_the_clock():
    report = check(EXAMPLE)
    assert (report.fault, report.winners) == (None, None)
    assert "taken on trust that a player was late" in report.unchecked[-1]


def test_a_late_player_loses():
    bout = "A attack 9C, B timeout"
    assert played(LOSE, bout) == ["A attacked", "B deadline_passed", "B timed_out"]
    assert check(written(LOSE, bout, "Score: 0, 2, 1")).winners == (2,)


def test_a_player_who_is_late_in_adding_a_card_only_passes_where_play_goes_on():
    rules, bout = f"{LOSE} {PLAYS_ON}", "A attack 9C, B take, A timeout, C attack 9H"
    assert played(rules, bout)[2:] == ["A deadline_passed", "A attack_ended", "C attacked"]


def test_the_game_ends_with_its_last_person():
    rules, score = f"{LOSE} {PLAYS_ON}", "Score: 0, 2, 1"
    assert check(written(rules, "A timeout", f"{score}\nBots: B, C")).winners == (1,)
    assert check(written(rules, "A timeout", f"{score}\nBots: B")).winners is None


def test_a_bot_moves_for_a_late_player_until_they_come_back():
    bout = "A timeout, A attack 9C, A come_back, B take, A attack 9D"
    assert played(AUTOPLAY, bout) == [
        *("A deadline_passed", "A went_away", "A attacked*"),
        *("A came_back", "B taken", "A attacked"),
    ]


def test_passes_are_filled_in_up_to_the_late_player():
    assert played(AUTOPLAY, "A attack 9C, B take, C timeout, C attack 9H", "Away: A")[:6] == [
        *("A attacked*", "B taken", "A attack_ended*"),
        *("C deadline_passed", "C went_away", "C attacked*"),
    ]


def test_a_timeout_on_the_next_line_comes_after_the_bout_has_closed():
    def table_after(bouts):
        return read(written(AUTOPLAY, bouts)).view()["round"]["table"]

    assert [pair["attack"] for pair in table_after("A attack 9C, B take, C timeout")] == ["9C"]
    assert table_after("A attack 9C, B take\nC timeout") == []


def test_a_timeout_at_a_deserted_table_abandons_the_game():
    bots = "Bots: B, C\nScore: 0, 2, 1"
    assert check(written(AUTOPLAY, "A timeout", bots)).winners is None
    report = check(written(AUTOPLAY, "A timeout, A timeout", bots))
    assert (report.fault, report.winners, report.rounds[0].ended) == (None, (), True)


def test_a_timeout_before_the_first_card_tells_who_leads():
    text = f"Rules: podkidnoy {AUTOPLAY}\nPlayers: A, B\nTrump: AS\nB timeout"
    assert "some deal gives B the first lead" in check(text).unchecked[1]
    assert check(f"{text}, A attack 7C").fault.rule == "wait-your-turn"


def test_whoever_is_away_where_the_text_stops_comes_back_to_play_on():
    game = read(written(AUTOPLAY, "A timeout", "Away: B"))
    returns = [(event["type"], event["data"]["seat"]) for event in game.events()[-2:]]
    assert returns == [("came_back", 1), ("came_back", 0)]
    game.play("attack 9C")
    assert [str(move) for move in game.legal_actions] == [
        *("defend KC", "defend AC", "defend 10S", "take")
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("North timeout", "NORTH Time Out"),
        ("North timeout", "North time-out"),
        ("come_back", "come back"),
        ("come_back", "Comeback"),
        ("on_timeout=autoplay", "On_Timeout = Autoplay"),
        ("Bots: West", "bots : west,"),
    ],
)
def test_spelling_makes_no_difference(old, new):
    assert check(changed(old, new, EXAMPLE)) == check(EXAMPLE)


def test_the_table_decides_whose_move_claim_timeout_in_two_words_is():
    text = "Rules: basic {}\nPlayers: A, A claim\nTrump: AS\n{}A claim timeout"
    assert check(text.format("", "A claim attack 7C, A defend 8C, ")).winners == (0,)
    assert check(text.format(AUTOPLAY, "A attack 7C, ")).legal


@pytest.mark.parametrize(
    ("rules", "header", "bouts", "line", "rule", "cause"),
    [
        (LOSE, "", "B timeout", 8, "lowest-trump-leads", "A has the first lead"),
        (LOSE, "", "A attack 9C, C timeout", 8, "deadline-must-have-passed", "waits for B"),
        (LOSE, "Bots: A", "A timeout", 8, "deadline-must-have-passed", "being a bot"),
        (LOSE, "", "B claim_timeout", 8, "server-keeps-time", "Write timeout after the name"),
        (LOSE, "", "A timeout, B timeout", 8, "game-must-not-be-over", "is over"),
        (f"{LOSE} {PLAYS_ON}", "Left: A", "A timeout", 8, "deadline-must-have-passed", "has left"),
        (f"{LOSE} {PLAYS_ON}", "Left: A\nBots: B, C", "", 7, "game-ends-with-last-person", "ended"),
        (f"{LOSE} {PLAYS_ON}", "Left: A, B, C", "", 7, "game-outlives-leaver", "would have ended"),
        (AUTOPLAY, "", "A timeout, A timeout", 8, "deadline-must-have-passed", "away already"),
        (AUTOPLAY, "", "A come_back", 8, "only-away-player-comes-back", "A is not away"),
        (
            f"{AUTOPLAY} {PLAYS_ON}",
            "Away: A",
            "A resign, A come_back",
            8,
            "only-away-player-comes-back",
            "A has left for good",
        ),
        (AUTOPLAY, "Away: B, C", "A timeout, A attack 9C", 8, "deserted-table-waits", "come_back"),
        (
            AUTOPLAY,
            "Away: B, C",
            "A attack 9C, B take, A timeout\nC attack 9H",
            9,
            "turn-order",
            "Every person is away",
        ),
        (AUTOPLAY, "Away: A, B, C", "", 7, "deserted-table-waits", "would not have been dealt"),
        (AUTOPLAY, "Away: B\nBots: B", "", 7, "late-player-is-away", "cannot be away: B"),
    ],
)
def test_an_illegal_game_names_the_line_and_the_rule(rules, header, bouts, line, rule, cause):
    report = check(written(rules, bouts, header))
    assert (report.verdict, report.fault.line, report.fault.rule) == ("illegal", line, rule)
    assert cause in report.fault.detail


@pytest.mark.parametrize(
    ("rules", "header", "bouts", "line", "fix"),
    [
        ("on_timeout=auto_play", "", "", 1, "Did you mean autoplay?"),
        ("on_timeout", "", "", 1, "needs a value. Use one of: claim, lose, autoplay."),
        ("ontimeout=lose", "", "", 1, "Did you mean on_timeout?"),
        ("autoplay", "", "", 1, "Did you mean on_timeout=autoplay?"),
        (f"{LOSE} {AUTOPLAY}", "", "", 1, "on_timeout is given twice"),
        (f"{LOSE} seconds_per_move=30", "", "", 1, "A text has no times"),
        ("min_players=2", "", "", 1, "The Players line names those who played"),
        (LOSE, "Away: A", "", 7, "Away needs on_timeout=autoplay"),
        (LOSE, "Bots: D", "", 7, "'D' is not a player"),
        (LOSE, "Bot: B", "", 7, "Did you mean Bots?"),
        ("", "", "A timeout", 8, "timeout needs on_timeout=lose or on_timeout=autoplay"),
        ("", "", "A come_back", 8, "come_back needs on_timeout=autoplay"),
        (AUTOPLAY, "", "A timeout 9C", 8, "timeout takes no card"),
        (AUTOPLAY, "", "A timeout A attack 9C", 8, "Put a comma"),
        (AUTOPLAY, "", "A away", 8, "Did you mean timeout?"),
        (AUTOPLAY, "", "A timeout, A returns", 8, "Did you mean come_back?"),
        (AUTOPLAY, "", "timeout", 8, "A name is missing"),
        (LOSE, "", "A attack 9C\nBots: B\nTrump: AS", 9, "These bots differ"),
    ],
)
def test_a_mistake_names_the_line_and_suggests_the_fix(rules, header, bouts, line, fix):
    report = check(written(rules, bouts, header))
    assert (report.verdict, report.fault.line) == ("unreadable", line)
    assert fix in report.fault.detail


def test_replay_names_the_kind_of_table_and_shows_a_position_with_someone_away():
    text = written(AUTOPLAY, "A timeout, A attack 9C, B come_back, B take", "Away: B")
    told = durak("replay", "-", input=text)
    assert told.exit_code == 0 and "A attacks with 9♣" in told.output
    assert "A written game: podkidnoy, 3 players, on_timeout=autoplay" in told.output
    shown = durak("replay", "-", "--at", 11, input=text)
    assert shown.exit_code == 0 and "9♣ 10♣ J♣ Q♣ 9♦ 9♠" in shown.output


def test_a_position_is_solved_the_same_whether_or_not_its_player_is_away():
    deal = "Hand A: 9S 9C 9D 10C JC QC\nHand B: 10S 10D JD QD KC AC\n"
    deal += "Pile: 9H 10H JH QH KD AD KH AH JS QS KS AS\n"
    text = f"Rules: basic deck_size=24 {AUTOPLAY}\nPlayers: A, B\n{deal}A attack 9C"
    present, away = (
        json.loads(durak("solve", "-", "--json", "--nodes", 50, input=each).output)
        for each in (text, f"{text}, B timeout")
    )
    assert away == present


@on_one_store
def test_the_route_steps_through_the_new_events(api):
    text = written(AUTOPLAY, "A timeout, B come_back, C come_back", "Away: B")
    headers, query = {"Content-Type": "text/plain"}, {"replay": "true", "lang": "ru"}
    report = api.post("/v1/check", content=text, headers=headers, params=query).json()
    last = [moment["event"]["type"] for moment in report["moments"][-3:]]
    assert last == ["deadline_passed", "went_away", "came_back"]
    rule = api.get("/v1/rules/only-away-player-comes-back?lang=ru").json()
    assert report["fault"]["sentence"] == rule["sentence"]
