"""Texts with more than one game."""

import json
import re

import pytest

from durak import Game, InvalidInput
from durak.notation import IllegalGame, check, check_all, read, write
from durak_api.http.schemas.notation import CheckReport
from durak_api.service.notation import MOST_GAMES
from tests.support.api import on_one_store
from tests.support.bounded import as_long_as
from tests.support.cli import durak
from tests.support.written import blanked, example_with

TABLE = "Rules: basic\nPlayers: A, B\n"
FINISHED, UNFINISHED = "Trump: AS\nA attack 7C, B resign\n", "Trump: AH\nB attack 7C\n"
ILLEGAL = "Trump: AS\nA attack 7C, B defend 6C\n"
POSITIONS = example_with("Game: 2")


def one_round(seed):
    """The first round of a game that goes on."""
    game = Game({"deck_size": 24, "defense": "any_card"}, seed=seed, names=["A", "B"])
    for _ in as_long_as(lambda: not game.rounds_ended):
        game.play(game.legal_actions[0])
    return blanked(write(game), "Dealer")


@pytest.mark.parametrize(
    "text",
    [
        TABLE + FINISHED + UNFINISHED,
        TABLE + FINISHED + TABLE + UNFINISHED,
        TABLE + UNFINISHED + TABLE + UNFINISHED,
        TABLE + UNFINISHED + "Game: 2\n" + UNFINISHED,
        TABLE + UNFINISHED + "Round: 1\n" + UNFINISHED,
        TABLE + UNFINISHED + "Players: B, C\n" + UNFINISHED,
        TABLE + UNFINISHED + "Rules: podkidnoy\n" + UNFINISHED,
        TABLE + FINISHED + TABLE + "Round: 5\nScore: 1, 3\n" + UNFINISHED,
        POSITIONS,
        re.sub("Game.*", "", POSITIONS),
        POSITIONS.replace("\n\n", "\n"),
    ],
    ids=lambda text: "",
)
def test_two_games_are_told_apart(text):
    assert [(report.verdict, len(report.rounds)) for report in check_all(text)] == [
        ("legal", 1)
    ] * 2


def test_a_whole_header_is_the_next_round_if_it_can_be_and_a_note_says_which():
    first = one_round(0)
    notes = {
        len(reports): reports[-1].notes
        for seed in range(1, 7)
        for reports in [check_all(first + one_round(seed))]
    }
    assert "is read as the next round" in notes[1][0] and "Game: 2" in notes[1][0]
    assert "is read as the start of a game" in notes[2][0] and "add Round" in notes[2][0]


def test_a_round_that_claims_to_follow_is_held_to_that():
    verdicts = {check(f"{one_round(0)}Round: 2\n{one_round(seed)}").verdict for seed in range(1, 7)}
    assert verdicts == {"legal", "illegal"}
    assert check(f"{TABLE}{FINISHED}Round: 2\n{UNFINISHED}").fault.rule == "game-must-not-be-over"
    assert check(f"{TABLE}{UNFINISHED}{TABLE}Round: 2\n{UNFINISHED}").verdict == "unreadable"


def test_single_rounds_by_the_same_players_are_never_illegal():
    text = "\n".join(map(one_round, range(8)))
    for each in (text, blanked(text)):
        reports = check_all(each)
        assert all(report.legal for report in reports)
        assert sum(len(report.rounds) for report in reports) == 8


def test_the_verdict_on_a_text_is_that_on_its_worst_game():
    text = TABLE + "Game:\n".join([FINISHED, "Trump: AS\nnonsense\n", ILLEGAL, FINISHED])
    assert [r.verdict for r in check_all(text)] == ["legal", "unreadable", "illegal", "legal"]
    assert (check(text).fault.line, check(text).fault.rule) == (10, "defense-must-beat")
    assert check(text).notes == ("The text has 4 games. This is the report on game 3.",)
    done = durak("check", "-", input=text)
    assert done.exit_code == 1 and "ILLEGAL  -, game 3\n" in done.output
    report = json.loads(durak("check", "-", "--json", input=text).output)
    assert (report["verdict"], len(report["games"])) == ("illegal", 4)
    with pytest.raises(IllegalGame):
        read(text)


def test_reading_and_replaying_one_of_them_needs_its_number():
    with pytest.raises(InvalidInput, match="has 2 games"):
        read(POSITIONS)
    with pytest.raises(InvalidInput, match="no game 3"):
        read(POSITIONS, game=3)
    assert [read(POSITIONS, game=number).turn for number in (1, 2)] == [0, 1]
    assert re.findall("(?m)^Game .", durak("replay", "-", input=POSITIONS).output) == [
        "Game 1",
        "Game 2",
    ]
    assert "--game" in durak("replay", "-", "--at", 4, input=POSITIONS).output
    assert "> South" in durak("replay", "-", "--at", 4, "--game", 2, input=POSITIONS).output


def test_solve_answers_for_each():
    lines = durak("solve", "-", "--json", input=POSITIONS).output.splitlines()
    assert [(each["game"], each["seat"]) for each in map(json.loads, lines)] == [(1, 0), (2, 1)]
    assert (
        json.loads(durak("solve", "-", "--json", "--game", 2, input=POSITIONS).output)["seat"] == 1
    )


@on_one_store
@pytest.mark.parametrize("between", ["", "Game:\n"])
def test_the_route_reports_on_each_game_up_to_its_limit(api, between):
    def checked(games):
        text, query = TABLE + between.join(games), {"replay": "true", "lang": "ru"}
        reply = api.post(
            "/v1/check", content=text, headers={"Content-Type": "text/plain"}, params=query
        )
        assert CheckReport().validate(reply.json()) == {}
        return reply.json()

    report = checked([*[FINISHED] * (MOST_GAMES - 1), ILLEGAL])
    assert [game["verdict"] for game in report["games"]] == ["legal"] * 49 + ["illegal"]
    assert (
        report["fault"] == report["games"][-1]["fault"]
        and not report["fault"]["sentence"].isascii()
    )
    assert report["moments"][-1]["event"]["type"] == "attacked"
    assert "over 50 games" in checked([FINISHED] * (MOST_GAMES + 1))["fault"]["detail"]
