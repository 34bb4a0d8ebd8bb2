"""The Python client, the terminal and `durak conform`, on a server with erasable names."""

import pytest

from durak_api import ApiError, Client, verify
from scripts.harness.server import Server
from tests.support.api import KNOWN_DEAL, Http
from tests.support.cli import durak, durak_process
from tests.support.moderation import moderate, names_in
from tests.support.streams import open_streams
from tests.support.together import eventually, together


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("erasable")
    with Server(str(folder / "durak.db"), folder, env={"DURAK_NAMES": "erasable"}) as running:
        yield running


@pytest.fixture
def client(server):
    with Client(server.url) as client:
        yield client


def first_move(view, events):
    return view["you"]["legal_actions"][0]


def test_a_signing_seat_erases_its_name_and_plays_a_hidden_game_to_its_end(server, client):
    rules = {"points_to_win": 1, "deck_size": 24, "players": 3}
    ring = client.keyring()
    game = ring.create_game(rules, hosted=True, signatures=True, min_players=2)
    seat = ring.join(game["id"], "Ann", invitation=game["invitations"][2], signing_key="07" * 32)
    moderate(server.db, "hide", game["id"])
    client.add_bot(game["id"], host_token=ring.token, seat=0)
    ring.start(game["id"])
    assert names_in(seat.view()) == ["steady", "Ann"]
    assert names_in(seat.erase_name())[1].startswith("Player ")
    last = seat.play(first_move)
    assert len(list(seat.follow())) == last["version"] and list(seat.follow(last["version"])) == []
    receipt = client.receipt(game["id"], token=seat.token)
    assert verify(client.record(game["id"], token=seat.token), receipts=[receipt]).valid
    assert client.rules(game["id"], token=seat.token)
    with pytest.raises(ApiError, match="game_hidden"):
        client.record(game["id"])
    assert "If the game is hidden" in durak("verify", f"{server.url}/#/game/{game['id']}").output


def test_a_keyrings_seats_follow_an_early_start_in_a_hidden_game(server, client):
    ring = client.keyring()
    game = ring.create_game({"players": 4}, hosted=True, min_players=2)["id"]
    first, *seats = (ring.join(game, name) for name in ("Ann", "Bo", "Cem"))
    first.leave()
    moderate(server.db, "hide", game)
    ring.start(game)
    assert [seat.view()["you"]["seat"] for seat in seats] == [0, 1]
    assert names_in(seats[1].erase_name())[0] == "Bo"


def test_a_signing_seat_does_not_take_a_closed_game_for_a_dishonest_server(server, client):
    game = client.create_game(deals=KNOWN_DEAL, signatures=True)["id"]
    seat = client.join(game, "Ann", signing_key="07" * 32)
    client.join(game, "Bo")
    moderate(server.db, "close", game)
    with pytest.raises(ApiError, match="game_closed"):
        seat.act("attack 6C")


def test_the_terminal_shows_given_names_and_gives_up_a_closed_game(server, client, tmp_path):
    def play(typed):
        link = f"{server.url}/#/game/{game}"
        return durak("play", link, "--name", "Bo", input=typed, env={"DURAK_HOME": str(tmp_path)})

    def close():
        with Http(server.url) as http:
            eventually(lambda: open_streams(http))
        saved = list(tmp_path.glob("seats/*"))
        durak_process("moderate", "close", game, "--db", server.db, cwd=tmp_path)
        return saved

    game = client.create_game(deals=KNOWN_DEAL)["id"]
    client.join(game, "Ann")
    told, saved = together(lambda: play(""), close)
    assert "Ann leads" in told.output and "Player " not in told.output, told.output
    assert told.exit_code == 1 and "The operator has closed this game." in told.output
    assert len(saved) == 1 and not saved[0].exists()


def test_the_server_conforms(server):
    result = durak("conform", server.url, "--no-pacing", "--only=hosted*", "--only=feeds")
    assert result.exit_code == 0 and result.output.count("ok ") > 5, result.output
