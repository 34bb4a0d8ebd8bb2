"""An idempotency key is the same key in quotes, as the draft standard writes it, or bare."""

import pytest

from durak_api.service.commands import idempotency as retries
from tests.support.api import KNOWN_DEAL

BARE = "7d1f0c7e-5b1a-4c55-9d0e-0c6f3a1b2c3d"
QUOTED = f'"{BARE}"'


def keyed_requests(api):
    waiting, playing = api.create(), api.table(deals=KNOWN_DEAL)

    def send(key):
        headers = {"Idempotency-Key": key}
        replies = [
            api.post("/v1/games", headers=headers),
            api.post(f"{waiting.url}/players", json={"name": "A"}, headers=headers),
            playing.post(0, "attack 6C", key=key),
        ]
        assert [reply.status_code for reply in replies] == [201, 201, 200]
        return [reply.json() for reply in replies]

    return send


@pytest.mark.parametrize(
    ("first", "second"), [(BARE, QUOTED), (QUOTED, BARE), (f'{BARE}"\\', f'"{BARE}\\"\\\\"')]
)
def test_a_repeat_in_the_other_spelling_gets_the_first_reply(api, first, second):
    send = keyed_requests(api)
    assert send(first) == send(second)


def test_a_key_that_the_first_release_stored_with_its_quotes_is_still_known(api, monkeypatch):
    send = keyed_requests(api)
    with monkeypatch.context() as released:
        released.setattr(retries, "unquoted", lambda key: key)
        first = send(QUOTED)
    assert send(QUOTED) == first
