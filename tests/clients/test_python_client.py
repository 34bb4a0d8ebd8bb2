import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from durak import InvalidInput, make_bot
from durak.model.cards import ordered_deck
from durak_api import ApiError, Client, Unreachable, verify
from scripts.harness.server import free_port
from tests.clients.flaky_proxy import FAULTS, flaky_proxy
from tests.support.api import KNOWN_DEAL, Http
from tests.support.sizes import sized
from tests.support.streams import open_streams
from tests.support.together import eventually, together

SHORT = {"points_to_win": 1, "deck_size": 24}
_ACTION_OF = {
    "attacked": "attack",
    "defended": "defend",
    "transferred": "transfer",
    "taken": "take",
    "attack_ended": "end_attack",
}


@pytest.fixture
def client(shared_server):
    with Client(shared_server.url) as connected:
        yield connected


@pytest.mark.bulk
def test_two_clients_finish_games_through_a_bad_network_with_no_action_lost_or_doubled(
    sqlite_db, start_server
):
    games = sized(4, full=50)

    def play(seat, seed):
        rng, chosen = random.Random(seed), []

        def bot(view, events):
            # A drawn round is followed by another, and a bot gets only that one's events.
            start = 4 if view["round"]["number"] == 1 else events[0]["version"]
            assert events[0]["type"] == "dealer_chosen"
            assert events[1]["data"]["round"] == view["round"]["number"]
            assert [e["version"] for e in events] == list(range(start, view["version"] + 1))
            chosen.append((view["version"] + 1, rng.choice(view["you"]["legal_actions"])))
            return chosen[-1][1]

        assert seat.play(bot)["status"] == "finished"
        return [(version, seat.number, a["type"], a.get("card")) for version, a in chosen]

    def game(number):
        rules = {"preset": ["basic", "perevodnoy"][number % 2], **SHORT}
        deck = random.Random(number).sample(ordered_deck(24), 24)
        deals = [{"dealer": 0, "deck": deck}]
        game_id = one.create_game(rules, visibility="public", deals=deals)["id"]
        seated = [one.join(game_id, "One"), two.join(game_id, "Two")]
        with ThreadPoolExecutor(2) as seats:
            mine, theirs = seats.map(play, seated, (number, 100 + number))
        record = one.record(game_id)
        assert verify(record).valid
        assert sorted(mine + theirs) == [
            (e["version"], e["data"]["seat"], _ACTION_OF[e["type"]], e["data"].get("card"))
            for e in record["events"]
            if e["type"] in _ACTION_OF
        ]
        return game_id

    with (
        flaky_proxy(start_server(sqlite_db).port) as (url, caused),
        ThreadPoolExecutor(5) as tables,  # joined after the clients close, which ends any wait
        Client(url) as one,
        Client(url) as two,
    ):
        played = sorted(tables.map(game, range(games)))
        assert sorted(listed["id"] for listed in one.games()) == played
    assert all(caused[fault] > games // 5 for fault in FAULTS)


def test_a_bot_and_a_spectator_carry_on_through_a_server_restart(db, start_server):
    server, steady, moves = start_server(db), make_bot("steady"), []

    def bot(view, events):
        moves.append(view["version"])
        if len(moves) == 4:
            server.kill()
            server.launch()
        return steady(view, events)

    with ThreadPoolExecutor() as threads, Client(server.url) as client:
        game_id = client.create_game(SHORT)["id"]
        watched = threads.submit(lambda: [event["version"] for event in client.follow(game_id)])
        token = client.join(game_id, "Mine").token
        client.add_bot(game_id, "random")
        end = client.seat(game_id, token).play(bot)
        assert len(moves) > 4 and watched.result(60) == list(range(1, end["version"] + 1))


def test_a_playing_bot_claims_the_win_when_its_opponent_walks_away(sandbox):
    with Client(sandbox.url) as client, Http(sandbox.url) as http:
        game_id = client.create_game(seconds_per_move=600, deals=KNOWN_DEAL)["id"]
        client.join(game_id, "Gone")
        end, _ = together(
            lambda: client.join(game_id, "Here").play(make_bot("steady")),
            lambda: eventually(lambda: open_streams(http)) and sandbox.advance(601),
        )
    assert end["winners"] == [1]


def test_a_refusal_is_an_error_with_its_rule(client):
    game_id = client.create_game(deals=KNOWN_DEAL)["id"]
    seat = client.join(game_id, "A")
    client.join(game_id, "B")
    with pytest.raises(ApiError, match="own hand") as refused:
        seat.act("attack 7C")
    assert (refused.value.status, refused.value.rule) == (409, "card-must-be-held")
    assert seat.act("attack 6c")["version"] == 8


def test_a_wrong_address_is_reported_and_not_waited_on_for_ever():
    with (
        Client(f"http://127.0.0.1:{free_port()}", patience=0.1) as client,
        pytest.raises(Unreachable),
    ):
        client.create_game()
    with pytest.raises(InvalidInput, match="not a URL"):
        Client("localhost:8000")
