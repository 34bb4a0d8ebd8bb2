"""A keyring that hosts its tables, and keeps its own ids for them and for their players."""

import httpx
import pytest

from durak_api import ApiError, Client

pytestmark = pytest.mark.timeout(120)
# Seat 0 leads its only card and is out, so seat 1 is the durak.
ONE_MOVE = {"hands": ["AH", "6C 7C"], "trump": "H"}


@pytest.fixture
def client(shared_server):
    with Client(shared_server.url, patience=30) as client:
        yield client


@pytest.fixture
def ring(client):
    return client.keyring()


def played(ring, chat, winner, durak):
    game = ring.create_game({"points_to_win": 1}, position=ONE_MOVE, reference=chat)
    seats = [ring.join(game["id"], "Player", reference=person) for person in (winner, durak)]
    if seats[0].act("attack AH")["status"] != "finished":
        assert seats[1].act("take")["status"] == "finished"
    return seats


def test_a_keyring_hosts_a_table_and_finds_it_by_its_references(client, ring):
    ring.create_game(hosted=True, reference="another chat")
    id = ring.create_game({"players": 4}, hosted=True, min_players=2, reference="chat")["id"]
    assert [(each["id"], each["seat"]) for each in ring.games(reference="chat")] == [(id, None)]
    ring.revoke_seat_tokens()

    ring.join(id, "Anna", reference="user 1")
    client.add_bot(id, host_token=ring.token, seat=3)
    assert [each["name"] for each in ring.start(id)["players"]] == ["Anna", "steady"]
    [entry] = ring.games(reference="user 1")
    assert (entry["seat"], entry["table_reference"], entry["status"]) == (0, "chat", "playing")


def test_a_page_of_the_feed_has_what_the_next_move_needs(ring):
    id = ring.create_game(hosted=True, reference="chat")["id"]
    first = ring.feed_page()
    assert [event["type"] for event in first["events"]] == ["game_created"]
    assert (first["views"], first["rematches"]) == ([], [])

    seats = [ring.join(id, name, reference=name) for name in ("Anna", "Boris")]
    page = ring.feed_page(first["cursor"])
    assert {view["reference"]: view["you"] for view in page["views"]} == {
        "Anna": seats[0].view()["you"],
        "Boris": seats[1].view()["you"],
    }
    assert ring.events(first["cursor"]) == (page["events"], page["cursor"])
    assert ring.feed_page(first["cursor"], views=False) == {**page, "views": []}
    assert ring.feed_page("now", wait=0.05) == {**page, "events": [], "views": []}


def test_the_feed_tells_of_a_rematch_and_of_its_cancelling(ring):
    anna, boris = played(ring, "chat", "anna", "boris")
    _, cursor = ring.events("now")
    left = anna.rematch()
    left.leave()
    again = anna.rematch(reference="anna again")
    notices = ring.feed_page(cursor)["rematches"]
    assert [(n["id"], n["status"]) for n in notices if n["reference"] == "boris"] == [
        (left.game_id, "waiting"),
        (left.game_id, "cancelled"),
        (again.game_id, "waiting"),
    ]
    assert boris.rematch().game_id == again.game_id != left.game_id
    assert {each["reference"] for each in ring.games(status="playing")} == {"anna again", "boris"}


def test_statistics_say_who_is_the_durak_most_often(ring):
    for chat, winner, durak in (("a", "anna", "boris"),) * 2 + (("b", "boris", "anna"),):
        played(ring, chat, winner, durak)
    boris = {"reference": "boris", "games": 3, "wins": 1, "rounds": 3, "rounds_as_durak": 2}
    anna = {"reference": "anna", "games": 3, "wins": 2, "rounds": 3, "rounds_as_durak": 1}
    totals = {"games": 6, "wins": 3, "rounds": 6, "rounds_as_durak": 3}
    assert ring.stats() == {**totals, "players": [boris, anna]}
    assert ring.stats(reference="anna")["players"] == [anna]
    assert [p["reference"] for p in ring.stats(table_reference="b")["players"]] == ["anna", "boris"]


def test_statistics_are_read_through_every_page(shared_server, ring):
    class OneAtATime(httpx.HTTPTransport):
        def handle_request(self, request):
            request.url = request.url.copy_set_param("limit", 1)
            return super().handle_request(request)

    played(ring, "chat", "anna", "boris")
    with Client(shared_server.url, transport=OneAtATime()) as client:
        players = client.keyring(ring.token).stats()["players"]
    assert [each["reference"] for each in players] == ["boris", "anna"]


def test_a_late_removal_spares_whoever_has_taken_the_seat_since(client, ring):
    id = ring.create_game({"players": 3}, hosted=True, visibility="public")["id"]
    anna = ring.join(id, "Anna")
    seen = client.view(id)["version"]
    anna.leave()
    client.join(id, "Next")
    for remove in (lambda: client.free_seat(id, 0, ring.token, seen_version=seen), anna.leave):
        with pytest.raises(ApiError, match="stale_version"):
            remove()
    view = client.view(id)
    assert [each["name"] for each in view["players"]] == ["Next"]
    client.free_seat(id, 0, ring.token, seen_version=view["version"])
    assert client.view(id)["players"] == []


def test_a_keyrings_seat_leaves_at_a_server_that_does_not_know_seen_version(shared_server, client):
    class OlderServer(httpx.HTTPTransport):
        def handle_request(self, request):
            if "seen_version" in request.url.params:
                errors = [{"field": "seen_version", "message": "Unknown field."}]
                return httpx.Response(422, json={"code": "invalid_field", "errors": errors})
            return super().handle_request(request)

    game = client.create_game(hosted=True)
    with Client(shared_server.url, transport=OlderServer()) as older:
        older.keyring().join(game["id"], "Anna", invitation=game["invitations"][0]).leave()
    assert client.view(game["id"])["players"] == []
