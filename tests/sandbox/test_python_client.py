"""Our Python client plays a whole game under every fault, and the report has nothing to say."""

import pytest

from durak import make_bot
from durak_api import Client, verify
from durak_api.sandbox.faults import FAULTS
from tests.support.faults import EVERY_CALL, PLAYING, assert_clean, order

SHORT = {"preset": "podkidnoy", "deck_size": 24, "points_to_win": 1}
AUDITING = ["get_record", "get_receipt"]


@pytest.mark.parametrize("signing_key", [None, "1" * 64], ids=["unsigned", "signed"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_seat(sandbox, fault, signing_key):
    # No client can carry on in a game that is gone.
    for operation in PLAYING if fault == "lose_events" else [*EVERY_CALL, *AUDITING]:
        order(sandbox, fault, operation)
    with Client(sandbox.url, timeout=0.3 if fault == "stall" else 30, patience=30) as client:
        game = client.create_game(SHORT, signatures=bool(signing_key))["id"]
        seat = client.join(game, "Me", entropy="", signing_key=signing_key)
        client.add_bot(game)
        assert seat.play(make_bot("steady", seed=1))["status"] == "finished"
        assert verify(client.record(game), receipts=[client.receipt(game, 7)]).valid
    assert_clean(sandbox)


@pytest.mark.parametrize("fault", sorted(FAULTS.keys() - {"lose_events"}))
def test_a_keyring_that_hosts(sandbox, fault):
    operations = ["create_keyring", "free_seat", "start_game", "list_keyring_events"]
    for operation in [*operations, "replace_keyring_token", "join_rematch"]:
        order(sandbox, fault, operation)
    with Client(sandbox.url, timeout=0.3 if fault == "stall" else 30, patience=30) as client:
        ring = client.keyring()
        game = ring.create_game({"players": 4}, hosted=True, min_players=2)["id"]
        ring.join(game, "Gone").leave()
        seats = [ring.join(game, name) for name in ("Ann", "Bob")]
        assert len(ring.start(game)["players"]) == 2
        assert ring.events()[0][0]["type"] == "game_created"
        seats[0].act("resign")
        assert seats[0].rematch().view()["status"] == "waiting"
        ring.replace_token()
        assert len(list(ring.games())) == 3
    assert_clean(sandbox)
