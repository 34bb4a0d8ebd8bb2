"""Deadlines, away moves and early starts in a replay and in the exported tables."""

import io
import json

import pytest
from rich.console import Console

from durak_api.audit.tables.columns import GameRow, MoveRow, PlayerRow, RoundRow
from durak_api.audit.tables.rows import rows_of
from durak_api.cli.display.painter import Painter
from durak_api.cli.display.story import Story
from tests.support import self_running as games
from tests.support.cli import durak
from tests.support.dated_games import DatedGame


def replay(game, *options):
    result = durak("replay", "-", *options, input=json.dumps(game.record()))
    assert result.exit_code == 0, result.output
    return result.output


def lines(game, first, last):
    """What a replay says of these versions."""
    numbered = (line.split(maxsplit=1) for line in replay(game).splitlines() if line[:5].strip())
    return [words for v, words in numbered if v.isdigit() and first <= int(v) <= last]


def rows(game, kind, *names):
    found = (row for row in rows_of(game.entries) if isinstance(row, kind))
    return [tuple(getattr(row, name) for name in names) for row in found]


def test_a_replay_says_who_was_away_and_which_moves_the_bot_made():
    assert "a bot plays for a late player" in lines(games.came_back(), 1, 1)[0]
    assert lines(games.came_back(), 8, 13) == [
        "The deadline passes",
        "Ann is away",
        "Ann attacks with 6♣ (away, so the bot moved)",
        "Bob beats it with 7♣",
        "Ann comes back",
        "Ann ends the attack",
    ]
    assert "Ann (away, attacks," in replay(games.came_back(), "--at", 11)
    assert "away" not in replay(games.came_back(), "--at", 12)


def test_a_replay_tells_each_outcome_of_a_deadline():
    assert lines(games.lost_on_time(), 8, 9) == ["The deadline passes", "Ann loses on time"]
    assert lines(games.passed_when_late(), 11, 11) == ["Ann is late, and passes"]
    ending = "The game is abandoned. Everyone was away, so nobody wins."
    assert lines(games.abandoned(), 15, 15) == [ending]


def test_names_follow_their_players_through_an_early_start():
    start = "The host starts early, with Ann in seat 0, Bob in seat 1, Cat in seat 2"
    game = games.started_early_and_ended()
    assert lines(game, 7, 7) == [start]
    assert lines(game, 13, 13) == ["Bob resigns"]

    # `durak play` learns the names from a page of events, and then tells the same page.
    text, events = io.StringIO(), game.record()["events"]
    story = Story(Painter(Console(file=text, width=200)))
    story.learn_names(events)
    for event in events:
        story.tell(event)
    assert start in text.getvalue() and "Bob resigns" in text.getvalue()


@pytest.mark.parametrize("make", [games.abandoned, games.started_early_and_ended])
def test_a_replay_shows_every_version(make):
    game = make()
    for version in range(1, len(game.entries) + 1):
        assert f"ersion {version}:" in replay(game, "--at", version, "--seat", 1, "--analyze")


def test_the_moves_table_tells_a_bots_move_from_a_signed_one():
    assert MoveRow._fields[10:12] == ("signed", "for_away")
    assert rows(games.came_back(signed=True), MoveRow, "seat", "event", "signed", "for_away") == [
        (0, "deadline_passed", False, False),
        (0, "went_away", False, False),
        (0, "attacked", False, True),
        (1, "defended", True, False),
        (0, "came_back", True, False),
        (0, "attack_ended", True, False),
    ]
    assert rows(games.passed_when_late(), MoveRow, "event", "claimed_by", "for_away")[2:] == [
        ("deadline_passed", None, False),
        ("attack_ended", None, False),
    ]


def test_a_round_that_a_deadline_ended_is_not_played_out():
    assert rows(games.lost_on_time(), RoundRow, "played_out") == [(False,)]
    abandoned = games.abandoned()
    ending = rows(abandoned, RoundRow, "played_out", "end_rule")
    assert ending == [(False, "deserted-game-is-abandoned")]
    assert rows(abandoned, PlayerRow, "won", "has_left") == [(False, False)] * 2
    assert rows(abandoned, GameRow, "status", "cancelled") == [("finished", False)]


def test_the_tables_of_a_game_that_started_early_have_the_new_seats():
    game = games.started_early_and_ended()
    assert rows(game, PlayerRow, "seat", "name") == [(0, "Ann"), (1, "Bob"), (2, "Cat")]
    assert rows(game, GameRow, "players") == [(3,)]


def test_only_a_game_of_revision_3_exports_its_options():
    [(new,)], [(old,)] = rows(games.away(), GameRow, "rules"), rows(DatedGame(), GameRow, "rules")
    assert json.loads(new) == json.loads(old) | {"on_timeout": "autoplay", "early_start": False}
    assert not json.loads(old).keys() & {"on_timeout", "early_start"}
