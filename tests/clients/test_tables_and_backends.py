import re
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import httpx
import pytest

from durak import make_bot
from durak.errors import DurakError
from durak_api import ApiError, Client, verify
from scripts.harness.server import DURAK, clean_env
from tests.support.api import KNOWN_DEAL
from tests.support.cli import durak
from tests.support.together import eventually

SHORT = {"preset": "podkidnoy", "points_to_win": 1, "deck_size": 24}
KEYS = ["1" * 64, "2" * 64]


@pytest.fixture
def client(shared_server):
    with Client(shared_server.url, patience=60) as client:
        yield client


def test_a_host_invites_removes_seats_a_bot_and_cancels(client):
    game = client.create_game({"players": 4}, hosted=True)
    id, host, invitations = game["id"], game["host_token"], game["invitations"]
    leaver, removed = (client.join(id, "Guest", invitation=invitations[n]) for n in (3, 1))
    assert (leaver.number, client.add_bot(id, host_token=host, seat=2)) == (3, 2)
    leaver.leave()
    assert client.join(id, "Next", invitation=client.free_seat(id, 1, host)).number == 1
    with pytest.raises(ApiError, match="unauthorized"):
        removed.view()
    client.cancel(id, host)
    assert client.view(id)["status"] == "finished"


def test_signing_seats_play_an_open_game_and_its_rematch_from_one_keyring(client):
    ring = client.keyring()
    game = client.create_game({**SHORT, "preset": "classic"}, signatures=True)
    seats = [ring.join(game["id"], "Bot", signing_key=key) for key in KEYS]
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda seat: seat.play(make_bot("steady", seed=1)), seats))
    record = client.record(game["id"])
    signers = {e["data"]["seat"] for e in record["events"] if e["type"] == "action_signed"}
    assert signers == {0, 1} and verify(record).valid

    again = [seat.rematch() for seat in seats]
    ring.replace_token()
    assert [each["id"] for each in ring.games(status="playing")] == [again[0].game_id] * 2
    with pytest.raises(DurakError, match="does not list this signing key"):
        client.seat(again[0].game_id, again[0].token, signing_key=KEYS[1])
    old = again[1].token
    assert again[1].replace_token() != old and again[1].act("resign")["winners"] == [0]


def test_a_seat_signs_nothing_for_a_position_that_it_did_not_expect(client):
    game = client.create_game(signatures=True, deals=KNOWN_DEAL)
    first, second = (client.join(game["id"], "Player", signing_key=key) for key in KEYS)
    first.act("attack 6C")
    for version in (7, 8):
        with pytest.raises(ApiError, match="stale_version"):
            second.act("take", expected_version=version)
    assert second.act("take", expected_version=9)["round"]["table"] == []


def test_the_public_feed_is_followed_from_a_cursor(client):
    ids = [client.create_game(visibility="public")["id"] for _ in range(2)]
    first = next(event for event in client.follow_all() if event["game"] == ids[0])
    assert [event["game"] for event in islice(client.follow_all(first["cursor"]), 1)] == ids[1:]


@pytest.mark.parametrize("auto_pass", [False, True])
def test_a_bot_is_spared_forced_passes_only_if_it_asks(client, auto_pass):
    game = client.create_game(SHORT)
    seat, steady, choices = client.join(game["id"], "Me"), make_bot("steady", seed=1), []
    client.add_bot(game["id"])

    def bot(view, events):
        choices.append(view["you"]["legal_actions"])
        return steady(view, events)

    assert seat.play(bot, auto_pass=auto_pass)["status"] == "finished"
    assert ([{"type": "end_attack"}] in choices) != auto_pass


class Silence(httpx.HTTPTransport):
    """Swallows one request of each kind, as a network does that sends no reset.

    It notes how long the client would have waited, and spares the test that wait.
    """

    def __init__(self):
        super().__init__()
        self.seconds_lost = {}

    def handle_request(self, request):
        kind = request.url.path.rpartition("/")[2], float(request.url.params.get("wait", 0)) > 0
        if kind in {("actions", False), ("events", True)} - self.seconds_lost.keys():
            self.seconds_lost[kind] = request.extensions["timeout"]["read"]
            raise httpx.ReadTimeout("no answer")
        return super().handle_request(request)


def test_a_swallowed_poll_and_a_swallowed_move_together_do_not_cost_a_seat_its_clock(
    client, shared_server
):
    game, network = client.create_game(deals=KNOWN_DEAL, seconds_per_move=30)["id"], Silence()
    with ThreadPoolExecutor() as threads, Client(shared_server.url, transport=network) as unlucky:
        leader, defender = client.join(game, "Leader"), unlucky.join(game, "Defender")
        playing = threads.submit(defender.play, make_bot("steady"))
        eventually(lambda: network.seconds_lost)
        leader.act("attack 6C")
        eventually(lambda: leader.view()["version"] == 9)
        leader.act("resign")
        assert playing.result(60)["winners"] == [1]
    assert len(network.seconds_lost) == 2 and sum(network.seconds_lost.values()) < 30


@pytest.fixture
def play(tmp_path):
    def run(*arguments, typed="", code=0):
        result = durak("play", *arguments, input=typed, env={"DURAK_HOME": str(tmp_path)})
        assert result.exit_code == code, result.output
        return result.output

    return run


def test_a_terminal_signs_passes_by_itself_and_plays_a_rematch(play, tmp_path, monkeypatch):
    def answer(prompt):
        asked.append(prompt)
        return "y" if "Play again" in prompt and not any("again" in p for p in asked[:-1]) else "1"

    asked = []
    monkeypatch.setattr("builtins.input", answer)
    flags = ["--preset=podkidnoy", "--rule=points_to_win=1", "--rule=deck_size=24"]
    output = play(*flags, "--hosted", "--sign", "--auto-pass", "--rematch")
    records = re.findall("durak replay '(.*)'", output)
    assert len(set(records)) == 2 and all(verify(path).valid for path in records)
    assert "--player-key 0=" in output and not re.search(r"^1\) end attack$", output, re.MULTILINE)
    assert not list((tmp_path / "seats").iterdir())


def waiting_terminal(tmp_path, home, *arguments):
    """Starts `durak play`, and stops it as soon as it waits for other players."""
    env = clean_env() | {"DURAK_HOME": str(tmp_path / home), "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(
        [*DURAK, "play", *arguments], env=env, stdout=subprocess.PIPE, encoding="utf-8"
    ) as terminal:
        timer = threading.Timer(60, terminal.kill)
        timer.start()
        said = ""
        for line in terminal.stdout:
            said += line
            if "takes seat" in line:
                terminal.terminate()
        timer.cancel()
    return said


def test_a_terminal_hosts_a_table_at_which_a_guest_sits_changes_token_and_leaves(
    client, shared_server, tmp_path
):
    said = waiting_terminal(tmp_path, "host", shared_server.url, "--hosted", "--rule=players=3")
    _, invitation, watch = re.findall(r"http\S+", said)[:3]
    game = watch.rpartition("/")[2]

    def play(home, *arguments):
        return durak("play", *arguments, input="", env={"DURAK_HOME": str(tmp_path / home)})

    assert "by invitation" in play("stranger", watch).output
    waiting_terminal(tmp_path, "guest", invitation, "--name=Guest")
    assert [each["seat"] for each in client.view(game)["players"]] == [0, 2]
    left = play("guest", watch, "--new-token", "--leave").output
    assert "new token" in left and "You have left" in left
    assert [each["seat"] for each in client.view(game)["players"]] == [0]
    assert "cancelled" in play("host", watch, "--leave").output
    assert (client.view(game)["status"], client.view(game)["winners"]) == ("finished", [])


def test_the_owner_of_a_leaked_keyring_revokes_every_token_that_it_gave(client):
    ring, games = client.keyring(), [client.create_game(hosted=True) for _ in range(3)]
    for game in games:
        ring.join(game["id"], "Owner", invitation=game["invitations"][0])
    client.add_bot(games[0]["id"], host_token=games[0]["host_token"])
    ring.seat(games[0]["id"], 0).act(
        "resign"
    )  # an ended game's token could still ask for a rematch
    stolen = [client.keyring(ring.token).seat(game["id"], 0) for game in games]
    for seat in stolen:
        seat.replace_token()
    ring.replace_token()
    assert stolen[1].view()["you"]["seat"] == 0

    listed = list(ring.games())
    stolen[2].leave()
    ring.games = lambda: listed  # as if that seat were freed just after the list was read
    ring.revoke_seat_tokens()
    for seat in stolen:
        with pytest.raises(ApiError, match="unauthorized"):
            seat.view()
    assert ring.seat(games[1]["id"], 0).view()["you"]["seat"] == 0
