"""Leaving, starting and cancelling hosted tables, a seat's token and name, and rematches."""

from flask import Response
from marshmallow import fields

from durak_api.http.operation import GAME_COMMAND_PROBLEMS, Call, Routes
from durak_api.http.replies import json_reply
from durak_api.http.routes.games import joined_reply
from durak_api.http.schemas import games, requests, tables
from durak_api.service.commands.idempotency import IdempotentRequest
from durak_api.service.problems import Problem

route = Routes("Tables")
_COMMAND_PROBLEMS = (*GAME_COMMAND_PROBLEMS, "stale_version", "forbidden", "not_applicable")


@route(
    "DELETE",
    "/v1/games/{game_id}/players/{seat}",
    returns=tables.Freed,
    token="host or seat",
    query=tables.FreeSeatQuery,
    headers=requests.SecretIdempotencyHeaders,
    problems=(*_COMMAND_PROBLEMS, "not_found"),
)
def free_seat(call: Call) -> Response:
    """Leave a hosted table before the deal or, as its host, remove a player or a bot.

    The seat's token stops working. A player who leaves may come back with the same invitation.
    When the host frees a seat, its invitation is replaced by the one in the reply. Add
    `seen_version` so that a late request cannot remove someone who has taken the seat since. When
    the last person leaves a rematch, it is cancelled.
    """
    seat = _seat_in_the_path(call)
    call.limits.count("join", call.client)
    seen_version = call.query.get("seen_version")
    committed, invitation = call.service.tables.free_seat(
        seat, call.authorization, _request_about(call, seen_version), seen_version
    )
    view = call.service.games.view_after(committed, None)
    return json_reply({"game": view, **({"invitation": invitation} if invitation else {})})


@route(
    "DELETE",
    "/v1/games/{game_id}/players/{seat}/name",
    returns=games.Game,
    token="named seat",
    query=tables.EraseQuery,
    headers=requests.ActionHeaders,
    problems=(
        "forbidden",
        "not_found",
        "name_not_erasable",
        "stale_version",
        "idempotency_key_reused",
        "rate_limited",
    ),
)
def erase_name(call: Call) -> Response:
    """Erase your seat's name and its `reference`, for good.

    Views and lists then show the pseudonym that the log has, and the record does not change. That
    needs a name which was given while the server had `erasable_names`. Other games keep theirs,
    rematches included. The reply is the seat's view.
    With a keyring, send `seen_version` or an `Idempotency-Key`, so that a late repeat cannot erase
    whoever has the seat by then. With `seen_version` it can also erase the reference of someone
    who has left, and then gets a spectator's view.
    """
    assert call.caller is not None
    seat, seen_version = _seat_in_the_path(call), call.query.get("seen_version")
    call.limits.count("join", call.client)
    service, game = call.service, call.game
    service.cache.refresh(game)
    stated_at = min(seen_version or game.version, game.version)
    call.caller = call.caller._replace(stated_seat=seat, stated_at=stated_at)
    since = service.moderator.erase_own(call.authorization, _request_about(call, seen_version))
    history = game.history
    if not history.has_pseudonym(since):
        detail = "This name is in the game's log for good. Only a reference could be erased."
        raise Problem("name_not_erasable", detail)
    call.authorization.confirm()  # so that no token is shown what came after it was replaced
    seat_now = history.seat_of(since)
    is_own = seat_now in call.caller.seats_in(game, history)
    return json_reply(service.games.view_now(history, seat_now if is_own else None))


def _request_about(call: Call, seen_version: int | None) -> IdempotentRequest | None:
    """A repeat must mean the same person."""
    request = call.idempotent_request
    return None if request is None else request._replace(body=seen_version)


def _seat_in_the_path(call: Call) -> int:
    if call.path["seat"] not in set("012345"):
        raise Problem("not_found", "A seat is a number from 0 to 5.")
    return int(call.path["seat"])


@route(
    "POST",
    "/v1/games/{game_id}/start",
    returns=games.Game,
    token="host",
    query=requests.LanguageQuery,
    headers=requests.ActionHeaders,
    problems=_COMMAND_PROBLEMS,
)
def start_game(call: Call) -> Response:
    """As its host, start a table that has `min_players` with those who are seated.

    The id and all tokens stay. The seats keep their order and are numbered from 0 again, as
    `game_started` records. The reply is a spectator's view.
    """
    call.limits.count("join", call.client)
    committed = call.service.tables.start(call.authorization, call.idempotent_request)
    return json_reply(call.service.games.view_after(committed, None))


@route(
    "DELETE",
    "/v1/games/{game_id}",
    returns=games.Game,
    token="host",
    query=requests.LanguageQuery,
    headers=requests.ActionHeaders,
    problems=_COMMAND_PROBLEMS,
)
def cancel_game(call: Call) -> Response:
    """As its host, cancel a table before the deal.

    The log keeps the game, with no winner and no loser. If the last seat is taken first, the
    request is refused and the game goes on.
    """
    committed = call.service.tables.cancel(call.authorization, call.idempotent_request)
    return json_reply(call.service.games.view_after(committed, None))


@route(
    "POST",
    "/v1/games/{game_id}/token",
    returns=tables.SeatToken,
    token="required",
    checks_token_itself=True,
    ignores_hiding=True,  # a repeat comes with a token that is no player's any more
    query=requests.SeatQuery,
    headers=requests.SecretIdempotencyHeaders,
    problems=("rate_limited",),
)
def replace_token(call: Call) -> Response:
    """Replace a seat's token.

    The old one stops working on every server, and its streams get no more events. A keyring keeps
    the seat. Send an `Idempotency-Key`: if the reply is lost, only a repeat gets the new token.
    """
    call.limits.count("join", call.client)
    caller = call.look_up_caller()
    assert caller is not None and call.token is not None
    seat, token = call.service.access.replace_token(call.game, caller, call.token, call.nonce)
    return json_reply({"seat": seat, "token": token})


@route(
    "GET",
    "/v1/games/{game_id}/rematch",
    returns=tables.Rematch,
    token="required",
    query=requests.SeatQuery,
    problems=("not_applicable",),
)
def get_rematch(call: Call) -> Response:
    """See a finished game's rematch: its commitment, and who has sat down so far."""
    plan, game = call.service.rematches.current(call.history)
    view = None if game is None else call.service.games.view_now(game.history, None)
    return json_reply({"id": plan.id, "commitment": plan.commitment, "game": view})


@route(
    "POST",
    "/v1/games/{game_id}/rematch",
    returns=games.Joined,
    status=201,
    token="required",
    body=fields.Nested(tables.RematchPlayer),
    body_required=False,
    query=requests.SeatCommandQuery,
    headers=requests.SecretIdempotencyHeaders,
    problems=(*_COMMAND_PROBLEMS, "creation_barred"),
)
def join_rematch(call: Call) -> Response:
    """Take your own seat in a finished game's rematch.

    All its players get the same new table, with the same rules, clock and bots, and nobody else
    can sit there. It is dealt once they all have asked. With a keyring as the bearer, the new seat
    is added to that keyring, and keeps its `reference`. The other seats' keyrings learn of it
    from their feeds. If everyone has left the rematch, this makes a new one with a new id.
    """
    call.limits.count("join", call.client)
    joined = call.service.rematches.join(
        call.authorization,
        call.idempotent_request,
        call.may_create("public"),
        lambda: call.admit_new_game("unlisted"),
        **call.body,
    )
    return joined_reply(call, joined)
