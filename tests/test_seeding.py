"""The tests' own luck is repeatable, and the product's is not."""

import re

from durak import make_bot
from durak_api import Client
from scripts.harness.seeding import reseed, seeded_processes
from scripts.harness.seeding.sitecustomize import FOLDER_VARIABLE
from scripts.harness.server import Server
from tests.support.cli import durak_process


def test_a_game_on_a_real_server_follows_from_its_seed_whatever_came_before(tmp_path_factory):
    def moves_after(earlier_games):
        folder = tmp_path_factory.mktemp("seeded")
        with (
            seeded_processes(folder),
            Server(str(folder / "durak.db"), folder) as server,
            Client(server.url) as client,
        ):
            for _ in range(earlier_games):
                game = client.create_game()["id"]
                for _ in range(2):
                    client.add_bot(game, "random")
            reseed("this game")
            game = client.create_game({"deck_size": 24, "points_to_win": 1})["id"]
            seat = client.join(game, "Person")
            client.add_bot(game, "random")
            seat.play(make_bot("steady"))
            return [(event["type"], event["data"]) for event in client.record(game)["events"]]

    assert moves_after(0) == moves_after(1)


def test_outside_the_tests_each_game_has_a_deal_of_its_own(tmp_path_factory, monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE)

    def first_cards():
        home = tmp_path_factory.mktemp("home")
        played = durak_process("play", cwd=home, env={"DURAK_HOME": str(home)}, input="q\n")
        return re.findall("(?:10|[6-9JQKA])[♣♦♥♠]", played.stdout)

    one, other = first_cards(), first_cards()
    assert len(one) >= 7 and one != other
