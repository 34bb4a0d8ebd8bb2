"""Creating, finding, joining, seeing and playing games."""

from flask import Response
from marshmallow import fields

from durak.engine.views import transfer_limit
from durak.errors import InvalidInput
from durak.model.actions import parse_actions
from durak.model.commands import Act, Join
from durak.model.options import CLAIM, PRESETS
from durak.model.position_input import options_and_position
from durak.model.wire import parse_deals
from durak.packs.loading import chosen_packs
from durak.rules import new_games_revision, rulebook
from durak_api.http.operation import COMMAND_PROBLEMS, GAME_COMMAND_PROBLEMS, Call, Routes
from durak_api.http.replies import json_reply
from durak_api.http.schemas import games, requests
from durak_api.service.access.callers import Caller
from durak_api.service.access.invitations import current_invitations
from durak_api.service.access.tokens import KEYRING_PREFIX
from durak_api.service.commands.games import ExpectedPosition, Sender
from durak_api.service.commands.tables import Joined
from durak_api.service.lists.lobby import lobby_page
from durak_api.service.problems import Problem
from durak_api.store.read_models.lobby import LobbyQuery

route = Routes("Games")


@route(
    "POST",
    "/v1/games",
    returns=games.Game,
    status=201,
    token="creator",
    checks_token_itself=True,
    body=fields.Nested(requests.NewGame),
    body_required=False,
    query=requests.CreateQuery,
    headers=requests.SecretIdempotencyHeaders,
    problems=(*COMMAND_PROBLEMS, "not_applicable", "creation_barred"),
)
def create_game(call: Call) -> Response:
    """Create a game, then join it.

    The server commits to every deal now, before it knows any player's entropy. The creator gets
    no seat. Options that cannot go together are refused with the rule that forbids them. Only this
    reply has a hosted table's `host_token` and `invitations`. With a keyring as the bearer, the
    keyring lists a hosted table and acts as its host.
    """
    visibility = call.body.get("visibility", "unlisted")
    call.admit_new_game(visibility)
    kind = {name: call.body.get(name, False) for name in ("hosted", "signatures")}
    on_timeout, min_players = call.body.get("on_timeout", CLAIM), call.body.get("min_players")
    try:
        options, position = options_and_position(call.body.get("rules"), call.body.get("position"))
        options = options._replace(
            **kind, on_timeout=on_timeout, early_start=min_players is not None
        )
        packs = chosen_packs(options.packs, call.service.packs)
        rulebook(options, packs=packs)  # two packs may not go together
    except InvalidInput as reason:
        raise Problem("not_applicable", str(reason)) from None
    committed, host = call.service.tables.create(
        call.idempotent_request,
        _creating_keyring(call),
        call.body.get("reference"),
        rules=options,
        rules_revision=new_games_revision(options, call.query["revision"], packs),
        packs=packs,
        visibility=visibility,
        seconds_per_move=call.body.get("seconds_per_move"),
        deals=parse_deals(call.body.get("deals", ())),
        position=position,
        on_timeout=on_timeout,
        min_players=min_players,
        **kind,
    )
    location = f"{call.request.script_root}/v1/games/{committed.history.id}"
    secrets = {} if host is None else {k: v for k, v in host._asdict().items() if v}
    view = call.service.games.view_after(committed, None)
    return json_reply({**view, **secrets}, 201, {"Location": location})


def _creating_keyring(call: Call) -> Caller | None:
    """Any other bearer is ignored, and so is a keyring that would have nothing to keep."""
    is_wanted = call.body.get("hosted") or "reference" in call.body
    is_keyring = call.token is not None and call.token.startswith(KEYRING_PREFIX)
    return call.look_up_caller() if is_wanted and is_keyring else None


@route("GET", "/v1/games", returns=games.GameList, query=requests.LobbyQuery, gives_way=True)
def list_games(call: Call) -> Response:
    """Find public games to join, watch or replay.

    Newest first. New games never shift the later pages of a cursor. A table that is still waiting
    a day after it was created is left out, though its id still works. So are closed games.
    """
    given = call.query
    preset = PRESETS[given.get("preset", "basic")]  # whoever names one understands it
    query = LobbyQuery(
        limit=given["limit"],
        now_ms=call.service.clock_and_luck.now_ms(),
        status=given.get("status"),
        preset=given.get("preset"),
        player=given.get("player"),
        since_ms=given.get("since"),
        until_ms=given.get("until"),
        revision=max(requests.revision_in(given), preset.since_revision),
    )
    return json_reply(lobby_page(call.service.store, query, given.get("cursor")))


@route(
    "POST",
    "/v1/games/{game_id}/players",
    returns=games.Joined,
    status=201,
    token="joiner",
    body=requests.JOINER,
    query=requests.LanguageQuery,
    headers=requests.SecretIdempotencyHeaders,
    problems=(*GAME_COMMAND_PROBLEMS, "stale_version", "forbidden", "not_applicable"),
)
def join_game(call: Call) -> Response:
    """Take the next seat, or give it to a bot.

    Keep the token: it acts for the seat, and the server stores just its hash. With a keyring as
    the bearer, the keyring acts for the seat too. Seats fill in order, and the last one starts the
    deal. At a hosted table an `invitation` takes its own seat, and a bot needs the host's token.
    A keyring that is the host needs no invitation.
    """
    call.limits.count("join", call.client)
    given = {"name": call.body.get("bot"), **call.body}
    invitation, reference = given.pop("invitation", None), given.pop("reference", None)
    authorization = None if call.caller is None else call.authorization
    joined = call.service.tables.join(
        call.game, Join(**given), invitation, authorization, call.idempotent_request, reference
    )
    return joined_reply(call, joined)


def joined_reply(call: Call, joined: Joined) -> Response:
    committed, seat, token = joined
    view = call.service.games.view_after(committed, None if token is None else seat)
    return json_reply({"seat": seat, **({"token": token} if token else {}), "game": view}, 201)


@route(
    "GET",
    "/v1/games/{game_id}",
    returns=games.Game,
    token="optional",
    query=requests.ViewQuery,
    problems=("not_found", "round_not_ended", "forbidden", "not_applicable"),
)
def get_game(call: Call) -> Response:
    """See the game, now or at any past version.

    With a seat's token, `you` has that seat's hand and legal actions. Without, it is null. With an
    invitation as the bearer, `invited_seat` says which seat it is for, and 401 that it is no good.
    """
    history = call.history
    state = history.state_at(call.query.get("version", history.version))
    seating = history.metadata.seating
    seat = None if call.seat is None else seating.number_at(call.seat, state.version)
    if call.query["reveal"]:
        view = history.revealed_view(state, seat)
    elif "version" in call.query:
        view = history.view(state, seat)
    else:
        view = call.service.games.view_now(history, seat)
    if call.query["revision"] > 1:
        view = {**view, **history.moderation.flags()}
    if (
        call.query["revision"] > 2
        and view["round"]
        and (limit := transfer_limit(state)) is not None
    ):
        view["round"]["transfer_limit"] = limit
    return json_reply({**view, **_about_the_table(call)})


def _about_the_table(call: Call) -> dict[str, object]:
    """What is kept beside the log, for a caller who asks and may know it."""
    history, caller = call.history, call.caller or call.look_up_caller()
    facts: dict[str, object] = {}
    if caller and (seat := caller.invited_seat(history)) is not None:
        facts["invited_seat"] = seat
    if call.query["invitations"]:
        if caller is None or not caller.is_host_of(history):
            raise Problem("forbidden", "Only the host may read the invitations.")
        facts["invitations"] = current_invitations(history)
    earlier = history.metadata.seating.rematch_of
    if earlier is not None and call.query["revision"] > 2:
        # The id would let a spectator watch a game that may be unlisted.
        facts["rematch_of"] = None if call.seat is None else earlier
    return facts


@route(
    "POST",
    "/v1/games/{game_id}/actions",
    returns=games.Acted,
    token="required",
    body=requests.ACTION_REQUEST,
    query=requests.SeatCommandQuery,
    headers=requests.ActionHeaders,
    problems=(*GAME_COMMAND_PROBLEMS, "stale_version", "not_applicable"),
)
def act(call: Call) -> Response:
    """Make a move: post any entry of `you.legal_actions`.

    A 200 means that the action and its consequences are on disk. Add `expected_version` so that
    a late request cannot act on a later position or, in open play, `expected_bout`, which another
    seat's throw-in does not spoil. A legal move is never rate limited.
    """
    seat, body = call.seat, call.body
    assert seat is not None
    action, *further = parse_actions(body)
    expected = ExpectedPosition(body.get("expected_version"), body.get("expected_bout"))
    command = Act(seat, action, further=tuple(further))
    holder = call.history.metadata.seating.holders[seat]
    seen_version = body.get("seen_version", expected.version)
    sender = Sender(
        call.authorization, holder, call.idempotent_request, body.get("signature"), seen_version
    )
    committed = call.service.games.act(call.game, command, expected, sender)
    events = committed.history.events(
        committed.state, seat, committed.first - 1, committed.state.version
    )
    return json_reply({"events": events, "game": call.service.games.view_after(committed, seat)})
