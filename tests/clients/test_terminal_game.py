import re
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from durak import make_bot
from durak_api import Client, verify
from tests.support.api import KNOWN_DEAL, Http
from tests.support.cli import durak
from tests.support.together import eventually


@pytest.fixture
def play(tmp_path):
    def run(*arguments, typed):
        result = durak("play", *arguments, input=typed, env={"DURAK_HOME": str(tmp_path)})
        assert result.exit_code == 0, result.output
        return result.output

    return run


def test_a_game_against_a_bot_needs_no_server_and_resumes_after_being_closed(play, tmp_path):
    before = play("--rule", "points_to_win=1", "--rule", "players=3", typed="1\n1\nq\n")
    [saved] = (tmp_path / "seats").iterdir()
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600

    def last_position(text):
        return text[text.rindex("Round 1, version") :]

    assert last_position(play(typed="")) == last_position(before)
    end = play(typed="1\n" * 2000)
    assert "The game is over" in end and not saved.exists()
    assert verify(re.search("durak replay '(.*)'", end)[1]).valid


def test_a_person_joins_by_link_types_cards_and_is_told_the_rules(play, shared_server):
    with Http(shared_server.url) as http:
        deck = " ".join(KNOWN_DEAL[0]["deck"]).replace("7D 6D", "6D 7D").split()
        table = http.create(
            rules={"preset": "perevodnoy", "defense": "any_card"},
            deals=[{"dealer": 1, "deck": deck}],
        )
        table.join("[red]North")
        link = f"{shared_server.url}/#/game/{table.id}"

        def leads():
            eventually(lambda: table.view()["round"])
            table.act(0, "attack 6C")

        with ThreadPoolExecutor() as threads:
            threads.submit(leads)
            output = play(link, "--name", "South", typed="as\nwhat\nrules\nresign\nn\nq\n")
        for said in ("[red]North attacks with 6♣", "[card-must-be-held]", "- Any card beats any"):
            assert said in output
        # The six could defend or transfer, so the game asks.
        with ThreadPoolExecutor() as threads:
            threads.submit(lambda: table.events(after=8, wait=30) and table.act(0, "resign"))
            assert "(d)efend or (t)ransfer?" in play(link, typed="6d\nt\n")
        assert table.events(after=8)[0]["data"] == {"seat": 1, "card": "6D", "defender": 0}


def test_a_game_started_on_a_server_gives_a_link_and_waits(play, shared_server, tmp_path):
    def guest():
        [saved] = eventually(lambda: list(tmp_path.glob("seats/*.json")))
        with Client(shared_server.url) as client:
            game_id = re.search("[0-9a-f]{32}", saved.read_text())[0]
            next(client.follow(game_id, after=1))
            return client.join(game_id, "Guest").play(make_bot("steady"))

    with ThreadPoolExecutor() as threads:
        joined = threads.submit(guest)
        output = play(
            shared_server.url,
            "--rule",
            "points_to_win=1",
            "--rule",
            "deck_size=24",
            typed="1\n" * 2000,
        )
    assert f"{shared_server.url}/#/game/{joined.result()['id']}" in output
    assert "The game is over" in output


def test_a_seat_survives_a_server_that_was_started_on_the_wrong_database(
    play, start_server, tmp_path
):
    server = start_server(str(tmp_path / "right.db"))
    link = re.search("durak play '(.*)'", play(server.url, "--bot", "steady", typed="q\n"))[1]

    def restart_on(name):
        server.kill()
        server.command[server.command.index("serve") + 1] = f"--db={tmp_path / name}"
        server.start()

    restart_on("wrong.db")
    assert "game_not_found" in durak("play", link, env={"DURAK_HOME": str(tmp_path)}).output
    restart_on("right.db")
    assert "Resuming as Player, in seat 0" in play(link, typed="q\n")


def test_a_cut_off_link_or_an_undecodable_name_starts_nothing(shared_server, tmp_path):
    for arguments in ([f"{shared_server.url}/#/game/{'a' * 31}"], ["--name", "\udcff"]):
        assert durak("play", *arguments, env={"DURAK_HOME": str(tmp_path)}).exit_code == 2
    assert list(tmp_path.iterdir()) == []
