"""Keyrings: one secret for many seats."""

from flask import Response

from durak_api.http.operation import Call, Routes
from durak_api.http.replies import json_reply
from durak_api.http.schemas import keyrings, requests
from durak_api.service.access.tokens import token_hash
from durak_api.service.lists.keyring_games import keyring_page
from durak_api.service.lists.keyring_stats import stats_page

route = Routes("Keyrings")


def keyring_of(call: Call) -> str:
    """It is looked up anew each time, since its token may be replaced."""
    assert call.token is not None
    return call.service.keyrings.id_of(token_hash(call.token))


@route("POST", "/v1/keyrings", returns=keyrings.Keyring, status=201, problems=("rate_limited",))
def create_keyring(call: Call) -> Response:
    """Make a keyring, to hold many seats under one token.

    Send its token as the bearer of a join. It then acts for that seat, and lists and follows all of
    its games. It has no name or password, and the server stores just its hash.
    """
    call.limits.count("create", call.client)
    return json_reply({"token": call.service.keyrings.create()}, 201)


@route(
    "POST",
    "/v1/keyring/token",
    returns=keyrings.Keyring,
    token="keyring",
    checks_token_itself=True,
    headers=requests.SecretIdempotencyHeaders,
    problems=("rate_limited",),
)
def replace_keyring_token(call: Call) -> Response:
    """Replace a keyring's token. It keeps its seats and its cursors.

    The seats' own tokens go on working. If the keyring's token has leaked, replace those too: list
    `/v1/keyring/games`, and post to each seat's `/token` with the keyring's new token.
    Send an `Idempotency-Key`: if the reply is lost, only a repeat gets the new token.
    """
    assert call.token is not None
    call.limits.count("create", call.client)
    return json_reply({"token": call.service.keyrings.replace_token(call.token, call.nonce)})


@route(
    "GET",
    "/v1/keyring/games",
    returns=keyrings.KeyringGameList,
    token="keyring",
    checks_token_itself=True,
    query=keyrings.KeyringQuery,
    gives_way=True,
)
def list_keyring_games(call: Call) -> Response:
    """List a keyring's seats, or those that a table waits for.

    Newest game first. Two seats at one table are two entries. A table that the keyring created
    and has no seat at is one entry, whose `seat` is null.
    """
    service = call.service
    page = keyring_page(service.store, service.turn_clock, keyring_of(call), **call.query)
    keyring_of(call)  # again, so that no token is shown what came after it was replaced
    return json_reply(page)


@route(
    "GET",
    "/v1/keyring/stats",
    returns=keyrings.KeyringStats,
    token="keyring",
    checks_token_itself=True,
    query=keyrings.StatsQuery,
)
def get_keyring_stats(call: Call) -> Response:
    """Count a keyring's games, wins, rounds and rounds as the durak: in all, and for each person.

    A person is a `reference` that was given in a join. The cost does not grow with the games.
    """
    stats = stats_page(call.service.store, keyring_of(call), **call.query)
    keyring_of(call)  # again, so that no token is shown what came after it was replaced
    return json_reply(stats)
