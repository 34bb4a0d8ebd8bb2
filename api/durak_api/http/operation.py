"""An operation is declared once. Its route, its input checks and its contract come from that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from flask import Request, Response
from marshmallow import Schema, fields

from durak_api.http import inputs
from durak_api.http.client_keys import ClientKeys
from durak_api.http.limits import Limits, client_of
from durak_api.http.observing import Metrics
from durak_api.http.schemas.fields import Input
from durak_api.service.access.callers import Authorization, Caller
from durak_api.service.assembly import Service
from durak_api.service.commands.idempotency import IdempotentRequest
from durak_api.service.pacing import give_way
from durak_api.service.problems import Problem
from durak_api.service.state.cache import CachedGame
from durak_api.service.state.history import History
from durak_api.store.errors import Diverged
from durak_api.util.quoted_string import unquoted

# Given a request's WSGI environment and whom to tell, it returns the way to stop watching.
WatchForHangUp: TypeAlias = Callable[[dict[str, Any], Callable[[], None]], Callable[[], None]]
# A seat's token or its keyring's is "optional" or "required". For the others the handler decides
# what the token is worth: a creator may send a keyring's, and a joiner that or the host's. A
# "named seat" is the one in the path.
Token: TypeAlias = Literal[
    "optional", "required", "creator", "joiner", "host", "host or seat", "named seat", "keyring"
]
COMMAND_PROBLEMS = ("rule_violation", "idempotency_key_reused", "rate_limited", "rule_pack_fault")
GAME_COMMAND_PROBLEMS = (*COMMAND_PROBLEMS, "game_closed")


@dataclass(frozen=True)
class RouteDependencies:
    service: Service
    limits: Limits
    client_keys: ClientKeys
    metrics: Metrics
    watch_for_hang_up: WatchForHangUp | None


@dataclass(slots=True)
class Call:
    """A request whose inputs have been checked."""

    parts: RouteDependencies
    request: Request
    path: Mapping[str, str]
    is_trusted: bool  # it has a client key
    game: CachedGame = field(init=False)
    token: str | None = field(default=None, repr=False)
    caller: Caller | None = field(default=None, repr=False)
    history: History = field(init=False)  # the one in which the token holds `seat`
    seat: int | None = None
    query: Any = None
    headers: Any = None
    body: Any = None

    @property
    def service(self) -> Service:
        return self.parts.service

    @property
    def limits(self) -> Limits:
        return self.parts.limits

    @property
    def client(self) -> str | None:
        """Whose limits it counts against."""
        return None if self.is_trusted else client_of(self.request.remote_addr)

    @property
    def idempotent_request(self) -> IdempotentRequest | None:
        if "idempotency_key" not in self.headers:
            return None

        def count_refusal() -> None:
            seat = [] if self.seat is None else [f"{self.game.id} {self.seat}"]
            self.limits.count("refusal", self.client, *seat)

        key, is_erasable = self.headers["idempotency_key"], self.service.settings.has_erasable_names
        return IdempotentRequest(key, self.body, count_refusal, is_erasable)

    @property
    def nonce(self) -> bytes:
        """For deriving a secret, which a repeat with the same idempotency key gets again."""
        if "idempotency_key" in self.headers:
            return unquoted(self.headers["idempotency_key"]).encode()
        return self.service.clock_and_luck.random_bytes(32)

    @property
    def authorization(self) -> Authorization:
        """For a command that was sent with a token."""
        assert self.caller is not None
        return self.service.access.authorization(self.game, self.caller, self.seat)

    def may_create(self, visibility: str) -> bool:
        return self.is_trusted or self.parts.client_keys.is_open_to_all(visibility)

    def admit_new_game(self, visibility: str) -> None:
        """Raise if the caller may not create such a game, or has created too many."""
        if not self.may_create(visibility):
            what = "public games. Make it unlisted" if self.may_create("unlisted") else "games"
            raise Problem("creation_barred", f"Only this server's own backends may create {what}.")
        self.limits.count("create", self.client)

    def visible_game(self, game_id: str, *, fresh: bool) -> CachedGame:
        """Raises if it is hidden from the caller, even on a route that takes no token otherwise."""
        cache = self.service.cache
        game = cache.get(game_id, fresh=fresh)
        if game.history.moderation.is_hidden:
            game = game if fresh else cache.get(game_id, fresh=True)
            token = inputs.bearer_token(self.request, strict=False)
            self.service.access.require_visible(game, token)
        return game

    def look_up_caller(self) -> Caller | None:
        if self.token is None:
            return None
        return self.service.access.caller(self.token, self.query.get("seat"))


Handler = Callable[[Call], Response]


@dataclass(frozen=True)
class Operation:
    """The handler's name is the operation's id, and its docstring the summary and description."""

    handler: Handler
    tag: str
    method: str
    path: str
    returns: type[Schema] | str  # a schema, or the media type of a text
    status: int = 200
    token: Token | None = None
    checks_token_itself: bool = False
    ignores_hiding: bool = False  # it shows nothing of its game
    query: type[Schema] = Input
    headers: type[Schema] = Input
    body: fields.Field[Any] | None = None
    body_required: bool = True
    takes_text: bool = False  # a `text/plain` body, which the handler gets as bytes
    may_return_text: bool = False  # in place of `returns`, if the query asks for it
    problems: tuple[str, ...] = ()  # beyond those that the inputs imply
    uses_store: bool = True
    gives_way: bool = False  # to moves: it costs several of them, or comes a hundred at once

    @property
    def about_a_game(self) -> bool:
        return "{game_id}" in self.path

    def view(self, current_parts: Callable[[], RouteDependencies]) -> Callable[..., Response]:
        query, headers = self.query(), self.headers()
        no_query = query.load({})
        about_a_game, is_read = self.about_a_game, self.method == "GET"

        def identify(call: Call) -> None:
            is_newcomer = self.token in ("creator", "joiner")
            call.token = inputs.bearer_token(call.request, strict=not is_newcomer)
            if call.token is None and self.token != "optional" and not is_newcomer:
                raise Problem("unauthorized", "Send Authorization: Bearer and a token.")
            if self.checks_token_itself:
                return
            token, stated_seat = call.token, call.query.get("seat")
            if self.token == "optional":
                reader = call.service.access.reader(call.game, token, stated_seat)
                call.history, call.caller, call.seat = reader
            elif self.token == "required" and token is not None:
                player = call.service.access.player(call.game, token, stated_seat)
                call.history, call.caller, call.seat = player
            else:
                call.caller = call.look_up_caller()

        def answer(call: Call) -> Response:
            sent = call.request
            if about_a_game:
                load = call.service.cache.get if self.ignores_hiding else call.visible_game
                call.game = load(call.path["game_id"], fresh=is_read)
            call.query = inputs.load_query(sent, query) if sent.query_string else no_query
            if self.token is not None:
                identify(call)
            if call.headers is None:  # a body can be read only once
                call.headers = inputs.load_headers(sent, headers)
                if self.body is not None:
                    call.body = inputs.load_body(sent, self.body, self.body_required)
                elif self.takes_text:
                    call.body = inputs.load_text(sent)
            return self.handler(call)

        def view(**path: str) -> Response:
            parts, sent = current_parts(), inputs.current_request()
            call = Call(parts, sent, path, parts.client_keys.is_trusted(sent))
            if self.gives_way:
                give_way()
            try:
                return answer(call)
            except Diverged:  # the store has lost what the cache knew, so nothing was done
                if not hasattr(call, "game"):
                    raise
                call.service.cache.drop(call.game)
                return answer(call)

        return view


class Routes:
    """The operations of one module, under one tag."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.operations: list[Operation] = []

    def __call__(self, method: str, path: str, **facts: Any) -> Callable[[Handler], Handler]:
        def declare(handler: Handler) -> Handler:
            self.operations.append(Operation(handler, self.tag, method, path, **facts))
            return handler

        return declare
