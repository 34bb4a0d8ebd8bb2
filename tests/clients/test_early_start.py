"""A `Seat` stays with its player when an early start changes the seats' numbers."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from durak import make_bot
from durak_api import ApiError, Client, InconsistentReply

pytestmark = pytest.mark.timeout(120)
SIX = {"preset": "podkidnoy", "points_to_win": 1, "players": 6}
# Anna's old number becomes Boris's, Boris's becomes Vera's, and Vera's is gone.
INVITED = {"Anna": 1, "Boris": 2, "Vera": 5}
KEYS = {"Anna": "1" * 64, "Boris": "2" * 64, "Vera": "3" * 64}


class Network(httpx.HTTPTransport):
    """It can let something else happen just before a request arrives."""

    def __init__(self):
        super().__init__()
        self.before, self.paths = {}, []

    def handle_request(self, request):
        self.paths.append(request.url.path)
        self.before.pop(request.url.path.rpartition("/")[2], lambda: None)()
        return super().handle_request(request)


class Table:
    def __init__(self, client, joiner, keys=None):
        self.client = client
        game = client.create_game(SIX, hosted=True, min_players=2, signatures=bool(keys))
        self.id, self.host, self.invitations = game["id"], game["host_token"], game["invitations"]
        self.seats = [
            joiner.join(
                self.id, name, invitation=self.invitations[n], signing_key=(keys or {}).get(name)
            )
            for name, n in INVITED.items()
        ]

    def start(self):
        return self.client.start(self.id, self.host)


@pytest.fixture
def network():
    return Network()


@pytest.fixture
def client(shared_server, network):
    with Client(shared_server.url, patience=30, transport=network) as client:
        yield client


@pytest.fixture
def ring(client):
    return client.keyring()


@pytest.fixture(params=["own tokens", "one keyring"])
def joiner(request, client):
    return client if request.param == "own tokens" else client.keyring()


def name_in(view):
    return next(each["name"] for each in view["players"] if each["seat"] == view["you"]["seat"])


def actors(table, kind):
    events = table.client.record(table.id)["events"]
    return [event["data"]["seat"] for event in events if event["type"] == kind]


def test_each_seat_is_shown_its_own_players_view(client, joiner):
    table = Table(client, joiner)
    waiting = table.seats[2].view()["version"]
    assert [seat.number for seat in table.seats] == [1, 2, 5]
    assert table.start()["rules"]["players"] == 3
    assert name_in(table.seats[0].view(waiting)) == "Anna"
    assert [name_in(seat.view()) for seat in table.seats] == ["Anna", "Boris", "Vera"]
    assert [seat.number for seat in table.seats] == [0, 1, 2]


def test_each_seat_is_dealt_only_its_own_cards(client, joiner):
    table = Table(client, joiner)
    table.start()
    for number, seat in enumerate(table.seats):
        [dealt] = (event for event in seat.events() if event["type"] == "cards_dealt")
        assert [hand["seat"] for hand in dealt["private"]["hands"]] == [number] == [seat.number]


@pytest.mark.parametrize("keys", [None, KEYS], ids=["unsigned", "signed"])
def test_a_seat_that_has_not_looked_resigns_for_its_own_player(client, joiner, keys):
    table = Table(client, joiner, keys)
    table.start()
    table.seats[0].act("resign")
    assert actors(table, "resigned") == [0]
    assert actors(table, "action_signed") == ([0] if keys else [])


def test_signing_seats_that_wait_for_the_start_play_to_the_end_and_sit_down_again(client, joiner):
    table = Table(client, joiner, KEYS)
    for seat in table.seats:
        seat.events()
    with ThreadPoolExecutor(3) as threads:
        playing = [threads.submit(seat.play, make_bot("steady", seed=1)) for seat in table.seats]
        table.start()
        assert [name_in(each.result(90)) for each in playing] == ["Anna", "Boris", "Vera"]
    assert set(actors(table, "action_signed")) == {0, 1, 2}
    assert [name_in(seat.rematch().view()) for seat in table.seats] == ["Anna", "Boris", "Vera"]


def test_an_action_that_the_start_overtakes_lands_on_nobody(client, ring, network):
    table = Table(client, ring)
    network.before["actions"] = table.start
    with pytest.raises(ApiError, match="stale_version"):
        table.seats[0].act("resign")
    assert client.view(table.id)["status"] == "playing"


def test_a_new_token_that_the_start_overtakes_is_the_players_own(client, ring, network):
    table = Table(client, ring)
    network.before["token"] = table.start
    token = table.seats[0].replace_token()
    assert name_in(client.seat(table.id, token).view()) == name_in(table.seats[0].view()) == "Anna"


def test_a_keyrings_seat_by_number_means_the_version_that_was_seen_or_first_used(client, ring):
    table = Table(client, ring)
    [entry] = (each for each in ring.games() if each["seat"] == 1)
    seen = ring.seat(table.id, 1, seen_version=entry["version"])
    looked, listened = ring.seat(table.id, 1), ring.seat(table.id, 1)
    looked.view()
    listened.events()
    table.start()
    assert [name_in(seat.view()) for seat in (seen, looked, listened)] == ["Anna"] * 3
    assert name_in(ring.seat(table.id, 1).view()) == "Boris"


def test_a_removed_players_seat_does_not_act_for_the_next_person(client, ring):
    table = Table(client, ring)
    ring.join(table.id, "Next", invitation=client.free_seat(table.id, 1, table.host))
    anna = table.seats[0]
    for call in (anna.leave, anna.view, anna.replace_token):
        with pytest.raises(ApiError, match="unauthorized"):
            call()
    assert table.start()["players"][0]["name"] == "Next"
    with pytest.raises(ApiError, match="unauthorized"):
        anna.act("resign")


def test_a_seat_leaves_before_the_start_and_not_after_it(client, joiner):
    table = Table(client, joiner)
    table.seats[1].leave()
    table.start()
    with pytest.raises(ApiError) as refused:
        table.seats[2].leave()
    assert refused.value.code == "rule_violation"
    assert [each["name"] for each in client.view(table.id)["players"]] == ["Anna", "Vera"]


def test_too_few_players_are_refused_by_a_rule(client):
    game = client.create_game(SIX, hosted=True, min_players=2)
    with pytest.raises(ApiError, match="host-starts-with-enough-players"):
        client.start(game["id"], game["host_token"])


def test_revoking_misses_no_token_when_the_host_starts_meanwhile(client, ring, network):
    table = Table(client, ring)
    tokens = [seat.replace_token() for seat in table.seats]
    network.before["token"] = table.start
    ring.revoke_seat_tokens()
    for token in tokens:
        with pytest.raises(ApiError, match="unauthorized"):
            client.seat(table.id, token)


def test_after_the_start_a_move_is_one_request(client, ring, network):
    table = Table(client, ring)
    leader = table.seats[table.start()["round"]["turn"]]
    move = leader.view()["you"]["legal_actions"][0]
    network.paths.clear()
    defender = leader.act(move)["round"]["turn"]
    ring.seat(table.id, defender).act("take")
    assert network.paths == [f"/v1/games/{table.id}/actions"] * 2


def test_nothing_is_signed_when_the_server_shows_another_persons_seat(shared_server, client, ring):
    class ShowsSeatOne(Network):
        def handle_request(self, request):
            if "seat" in request.url.params:
                request.url = request.url.copy_set_param("seat", 1)
            return super().handle_request(request)

    table, liar = Table(client, ring, KEYS), ShowsSeatOne()
    waiting = client.view(table.id)["version"]
    table.start()
    with Client(shared_server.url, transport=liar) as misled:
        anna = misled.keyring(ring.token).seat(
            table.id, 1, signing_key=KEYS["Anna"], seen_version=waiting
        )
        with pytest.raises(InconsistentReply):
            anna.act("resign")
    assert not any(path.endswith("/actions") for path in liar.paths)
