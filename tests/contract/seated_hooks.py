"""Gives schemathesis real games and seats, so that it gets past 401 and 404 to accepted moves."""

import os
import re
from itertools import count

import schemathesis

from tests.support.api import Http

http = Http(os.environ["SERVER_UNDER_TEST"])
tables, calls, keys = [], count(), count()
tokens = {}  # by game, then seat
PLACEHOLDER = "Bearer the-seat-with-the-turn"


def game_in_play():
    if not tables or tables[-1].view()["status"] != "playing":
        tables.append(http.table(rules={"preset": "perevodnoy"}, visibility="public"))
        tokens[tables[-1].id] = tables[-1].tokens
    return tables[-1].id


@schemathesis.auth(refresh_interval=None)
class AnySeat:
    def get(self, case, ctx):
        return PLACEHOLDER

    def set(self, case, data, ctx):
        case.headers = {**(case.headers or {}), "Authorization": data}


@schemathesis.hook
def before_call(ctx, case, kwargs):
    game = (case.path_parameters or {}).get("game_id")
    if not isinstance(game, str) or not re.fullmatch("[0-9a-f]{32}", game):
        return
    if http.get(f"/v1/games/{game}").status_code == 404:
        if game.endswith("f"):  # some ids stay unknown
            return
        game = case.path_parameters["game_id"] = game_in_play()
    if (case.headers or {}).get("Authorization") != PLACEHOLDER:
        return
    if not tokens.get(game):  # a link led to a game that nobody has joined
        game = case.path_parameters["game_id"] = game_in_play()
    turn = (http.get(f"/v1/games/{game}").json()["round"] or {}).get("turn")
    seat = {"Authorization": f"Bearer {tokens[game].get(turn) or min(tokens[game].values())}"}
    case.headers.update(seat)
    # A random card is rarely legal, so every other well-formed action becomes one that is.
    if case.path.endswith("/actions") and case.meta.generation.mode.is_positive and next(calls) % 2:
        legal = http.get(f"/v1/games/{game}", headers=seat).json()["you"]["legal_actions"]
        if legal:
            case.body = legal[0]
            case.headers["Idempotency-Key"] = f"key-{next(keys)}"


@schemathesis.hook
def after_call(ctx, case, response):
    if response.status_code == 201 and "token" in (joined := response.json()):
        tokens.setdefault(joined["game"]["id"], {})[joined["seat"]] = joined["token"]
