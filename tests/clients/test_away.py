"""The Python client at tables where the server keeps the time."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from durak import make_bot
from durak_api import Client
from tests.support.api import KNOWN_DEAL
from tests.support.together import eventually

pytestmark = pytest.mark.timeout(120)
SHORT = {"preset": "podkidnoy", "points_to_win": 1}
KEY = "1" * 64


@pytest.fixture
def client(sandbox):
    with Client(sandbox.url, patience=30) as client:
        yield client


def is_away(client, id, seat):
    return client.view(id)["players"][seat]["away"]


@pytest.mark.parametrize("key", [None, KEY], ids=["unsigned", "signed"])
def test_a_seat_comes_back_and_plays_on_from_the_moves_made_for_it(client, sandbox, key):
    id = client.create_game(
        SHORT, deals=KNOWN_DEAL, seconds_per_move=60, on_timeout="autoplay", signatures=True
    )["id"]
    absent, present = client.join(id, "Absent", signing_key=key), client.join(id, "Present")
    sandbox.advance(61)
    with ThreadPoolExecutor() as threads:
        playing = threads.submit(absent.play, make_bot("steady", seed=1))
        eventually(lambda: playing.done() or not is_away(client, id, 0), 30)
        present.play(make_bot("steady", seed=2))
        assert playing.result(60)["status"] == "finished"

    own = [event for event in absent.events() if event["data"].get("seat") == 0]
    assert next(e["rule"] for e in own if e["type"] == "attacked") == "bot-plays-for-away-player"
    assert any(e["type"] in ("attacked", "defended") and e["rule"] is None for e in own)
    signed = [e["data"]["action"] for e in own if e["type"] == "action_signed"]
    assert signed[:1] == (["come_back"] if key else [])


@pytest.mark.parametrize("key", [None, KEY], ids=["unsigned", "signed"])
def test_a_bot_that_is_slower_than_the_clock_still_gets_its_move_played(client, sandbox, key):
    id = client.create_game(
        deals=KNOWN_DEAL, seconds_per_move=60, on_timeout="autoplay", signatures=True
    )["id"]
    seat = client.join(id, "Slow", signing_key=key)
    client.add_bot(id)

    def bot(view, events):
        if any(event["type"] == "attacked" for event in events):
            return "resign"
        sandbox.advance(61)
        return "attack 6C"

    seat.play(bot)
    kinds = [e["type"] for e in seat.events(after=7) if e["type"] != "action_signed"]
    assert kinds[:4] == ["deadline_passed", "went_away", "came_back", "attacked"]


def test_a_bot_that_has_lost_on_time_gets_the_last_view(client, sandbox):
    id = client.create_game(deals=KNOWN_DEAL, seconds_per_move=60, on_timeout="lose")["id"]
    seat = client.join(id, "Slow")
    client.add_bot(id)

    def bot(view, events):
        sandbox.advance(61)
        return "attack 6C"

    assert seat.play(bot)["winners"] == [1]
