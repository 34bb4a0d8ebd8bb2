"""One script and one seed give the same bytes."""

from durak_api.testing import Sandbox
from tests.support.api import Http
from tests.support.hosting import bearer


def transcript(sandbox):
    """Every reply to a script with all three bots, two clocks, a keyring, a fault and a record."""
    replies = []

    def keep(reply):
        replies.append((reply.status_code, reply.headers.raw, reply.read()))

    with Http(sandbox.url, event_hooks={"response": [keep]}) as http:
        ring = bearer(http.post("/v1/keyrings").json()["token"])
        rules = {"preset": "classic", "players": 4, "deck_size": 24, "points_to_win": 1}
        tables = [
            http.create(rules=rules, visibility="public", seconds_per_move=30, on_timeout=ending)
            for ending in ("autoplay", "lose")
        ]
        for table in tables:
            joined = http.post(f"{table.url}/players", json={"name": "Me"}, headers=ring)
            table.tokens[0] = joined.json()["token"]
            for bot in ("random", "steady", "expert"):
                table.join(bot=bot)
        for table in tables:
            table.act(0, table.view(0)["you"]["legal_actions"][0])
        sandbox.fault("get_game", "lose_events")
        tables[1].view(0)
        http.post("/sandbox/scenarios/signer-must-sign.another-keys").raise_for_status()
        sandbox.advance(400)
        for table in tables:
            assert table.view()["status"] == "finished"
            table.get("/record"), table.get("/stream", 0), table.get("/receipt")
        for path in ("/v1/events", "/v1/keyring/events", "/v1/games?revision=3", "/v1/keys"):
            http.get(path, headers=ring)
        http.get("/sandbox/report")
    return replies


def test_a_reset_and_another_process_give_the_same_bytes_and_another_seed_does_not(sandbox):
    with Sandbox(seed=7) as fresh:
        first = transcript(fresh)
    assert len(first) == 30 and b'"bot":"expert"' in first[-5][2]

    sandbox.reset(seed=8)
    other = transcript(sandbox)
    assert all(a[2] != b[2] for a, b in zip(first[:10], other, strict=False))
    assert sandbox.reset(seed=7) == {"seed": 7, "now": "2026-01-01T00:00:00.000Z"}
    assert transcript(sandbox) == first


def test_a_bot_has_answered_before_the_next_request_and_not_within_the_reply(table_in):
    table = table_in("against-a-bot")
    assert [event["type"] for event in table.act(0, "attack 7S")["events"]] == ["attacked"]
    assert table.view()["round"]["table"] == [{"attack": "7S", "defense": "8S"}]


def test_bots_alone_play_their_game_out(http):
    table = http.create(rules={"points_to_win": 1})
    table.join(bot="steady"), table.join(bot="random")
    assert table.view()["status"] == "finished"
