"""The heaviest games that a stranger can leave in a store, to aim requests at."""

import random
from typing import Any, NamedTuple

import orjson

from durak.model.cards import ordered_deck
from durak_api import Client
from durak_api.application.events import DurakEvent
from durak_api.http.inputs import MAX_BODY_BYTES
from scripts.benchmark.run import Run
from scripts.harness.long_games import stalled_game, store_events, store_game, token_of

WIDE_NAME = "\ufdfa" * 64  # each of these letters becomes eighteen when it is normalised
_DEALS = 256


class Seated(NamedTuple):
    path: str
    token: str


class HeavyGames(NamedTuple):
    keyring: str  # with a seat in each of the arranged and ended games
    arranged: list[Seated]  # public and in play, with as many arranged deals as a body holds
    ended: list[Seated]  # the same, but given up
    waiting: list[Seated]  # the same, but hosted and empty. The token is the host's
    long: Seated
    retokened: Seated  # its seat's token has been replaced over and over


def largest_game(**more: object) -> dict[str, Any]:
    deck, rng = ordered_deck(52), random.Random(0)
    deals = [{"deck": rng.sample(deck, len(deck))} for _ in range(_DEALS)]
    body = {"rules": {"deck_size": 52, "points_to_win": 25}, "deals": deals, **more}
    while len(orjson.dumps(body)) > MAX_BODY_BYTES - 200:  # a client adds its defaults
        deals.pop()
    return body


def store_heavy_games(run: Run, db: str) -> HeavyGames:
    with run.server(db) as server, Client(server.url) as client:
        ring = client.keyring()

        def in_play(is_given_up: bool) -> Seated:
            game = client.create_game(**largest_game(visibility="public"))["id"]
            rival = client.join(game, WIDE_NAME)
            ring.join(game, WIDE_NAME)
            if is_given_up:
                rival.act("resign")
            return Seated(f"/v1/games/{game}", ring.token)

        def hosted() -> Seated:
            view = client.create_game(**largest_game(visibility="public", hosted=True))
            return Seated(f"/v1/games/{view['id']}", view["host_token"])

        arranged = [in_play(False) for _ in range(run.sized(100))]
        ended = [in_play(True) for _ in range(run.sized(30))]
        waiting = [hosted() for _ in range(run.sized(30))]
        retokened = client.create_game()["id"]
        ring.join(retokened, WIDE_NAME)

    long = store_game(db, stalled_game(run.sized(40_000)))
    replacement = {"since": 2, "token_hash": "0" * 64, "at": ""}
    versions = range(1, run.sized(100_000) + 1)
    store_events(
        db, (DurakEvent(f"{retokened}/tokens", n, "token_replaced", replacement) for n in versions)
    )
    return HeavyGames(
        ring.token,
        arranged,
        ended,
        waiting,
        Seated(f"/v1/games/{long}", token_of(0)),
        Seated(f"/v1/games/{retokened}", ring.token),
    )
