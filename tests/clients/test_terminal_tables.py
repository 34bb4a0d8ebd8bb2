"""`durak play` with a clock, and at a table that its host starts early."""

import os
import re
import subprocess
from contextlib import contextmanager

import pytest

from durak_api import Client
from scripts.harness.server import DURAK, clean_env
from tests.clients.screen import Screen
from tests.support.api import KNOWN_DEAL
from tests.support.cli import durak
from tests.support.together import eventually

pytestmark = pytest.mark.timeout(120)


@pytest.fixture
def client(sandbox):
    with Client(sandbox.url, patience=30) as client:
        yield client


@pytest.fixture
def play(tmp_path):
    def run(*arguments, typed="", code=0):
        result = durak("play", *arguments, input=typed, env={"DURAK_HOME": str(tmp_path)})
        assert result.exit_code == code, result.output
        return result.output

    return run


@contextmanager
def terminal(home, *arguments):
    ours, theirs = os.openpty()
    env = clean_env() | {"DURAK_HOME": str(home), "TERM": "dumb", "PYTHONUTF8": "1"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([*DURAK, "play", *arguments], env=env, **streams) as process:
        try:
            yield Screen(ours)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def autoplay_table(client, **more):
    """Whoever joins next leads, against a bot."""
    game = client.create_game(
        deals=KNOWN_DEAL, seconds_per_move=60, on_timeout="autoplay", hosted=True, **more
    )
    client.add_bot(game["id"], host_token=game["host_token"], seat=1)
    return game["id"], f"#/game/{game['id']}/invitation/{game['invitations'][0]}"


def test_a_host_is_offered_the_start_once_enough_have_come(client, sandbox, tmp_path):
    flags = ["--rule=players=4", "--min-players=2", "--clock=60", "--on-timeout=lose"]
    with terminal(tmp_path, sandbox.url, *flags) as host:
        said = host.shows("You can start once 2 players are seated.")
        links = re.findall("/game/([0-9a-f]{32})/invitation/([a-z0-9]+)", said)
        id = links[0][0]
        client.join(id, "Anna", invitation=links[0][1])
        host.shows("2 of 4 seats are taken. Type start")
        boris = client.join(id, "Boris", invitation=links[2][1])
        host.answer("3 of 4 seats are taken. Type start", "start")
        eventually(lambda: client.view(id)["status"] == "playing", 30)
    view = boris.view()
    assert [each["name"] for each in view["players"]] == ["Player", "Anna", "Boris"]
    assert (view["seconds_per_move"], view["on_timeout"]) == (60, "lose")


def test_a_guest_resumes_in_the_seat_that_the_start_has_given(client, sandbox, tmp_path, play):
    game = client.create_game(
        {"players": 4}, hosted=True, min_players=2, signatures=True, deals=KNOWN_DEAL
    )
    id, invitations = game["id"], game["invitations"]
    client.join(id, "Gone", invitation=invitations[0]).leave()
    client.join(id, "Gone", invitation=invitations[1]).leave()
    link = f"{sandbox.url}/#/game/{id}/invitation/{invitations[2]}"
    with terminal(tmp_path, link) as guest:
        guest.shows("Player takes seat 2")
    client.join(id, "Other", invitation=invitations[3])
    client.start(id, game["host_token"])
    output = play(link, typed="resign\ny\n")
    assert "Resuming as Player, in seat 0." in output and "--player-key 0=" in output
    assert client.view(id)["winners"] == [1]


def test_a_late_player_is_told_so_and_comes_back_with_enter(client, sandbox, tmp_path):
    id, link = autoplay_table(client, signatures=True)
    with terminal(tmp_path, f"{sandbox.url}/{link}") as player:
        player.shows("Your move (")
        sandbox.advance(61)
        player.answer("You are away. Press Enter to come back> ", "")
        player.shows("Your move (")
    assert "came_back" in (event["type"] for event in client.follow(id))


def test_a_move_typed_too_late_leads_to_the_same_prompt(client, sandbox, play, monkeypatch):
    def answer(prompt):
        asked.append(prompt[:9])
        if len(asked) == 1:
            sandbox.advance(61)
        return ["6c", "", "q"][len(asked) - 1]

    asked, (id, link) = [], autoplay_table(client)
    monkeypatch.setattr("builtins.input", answer)
    output = play(f"{sandbox.url}/{link}")
    assert asked == ["Your move", "You are a", "Your move"]
    assert "a bot plays your cards until you come back" in output
    assert "The clock does not stop" in output and client.view(id)["round"]["table"] == []


def test_a_game_with_no_server_keeps_the_time_too(tmp_path):
    with terminal(tmp_path, "--clock=1", "--on-timeout=lose") as player:
        player.shows("Player loses on time")
        player.shows("durak replay")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--on-timeout=lose"], "add --clock"),
        (["--min-players=2"], "give a server's URL"),
        (["URL", "--min-players=2", "--bot=steady"], "no --bot"),
        ([f"URL/#/game/{'a' * 32}", "--clock=5"], "exists already"),
    ],
)
def test_flags_that_cannot_work_start_nothing(play, sandbox, tmp_path, arguments, advice):
    assert advice in play(*(each.replace("URL", sandbox.url) for each in arguments), code=2)
    assert list(tmp_path.iterdir()) == []
