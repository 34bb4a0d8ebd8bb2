"""Gives schemathesis real games and seats, so that it gets past 401 and 404 to accepted moves.

    SCHEMATHESIS_HOOKS=durak_api.schemathesis_hooks schemathesis run URL/openapi.yaml

Operations that are not named here are left as schemathesis made them.
"""

import re
import secrets
import threading
import time
from collections import Counter, defaultdict
from itertools import count
from typing import Any

import requests
import schemathesis
from schemathesis import AuthContext, Case, HookContext, Response
from schemathesis.cli import EventHandler
from schemathesis.engine.events import EngineFinished

from durak.errors import DurakError

__all__: list[str] = []

_FOR_A_SEAT = ["get_game", "act", "list_events", "stream_events"]
_ABOUT_A_GAME = [*_FOR_A_SEAT, "join_game", "get_record", "get_receipt", "get_analysis"]
# These use up what they are given, so each is given something new.
_USING_UP = [
    "free_seat",
    "start_game",
    "cancel_game",
    "replace_token",
    "join_rematch",
    "replace_keyring_token",
]
_READING = [
    "get_rematch",
    "list_keyring_games",
    "get_keyring_stats",
    "list_keyring_events",
    "stream_keyring_events",
]
_MOST_SET_UPS = 5  # for each operation that uses one up, since new games are rate limited
_ANY_SEAT = "Bearer the-seat-with-the-turn"  # stands in until the game is known
_CONNECTION_SETTINGS = ("verify", "cert", "proxies")
_LONGEST_RETRY_AFTER = 120


class _NoTable(DurakError):
    pass


class _Tables:
    """The games on one server whose seats we hold, reached as schemathesis reaches it."""

    def __init__(self, url: str, sending: dict[str, Any]) -> None:
        self._url, self._session = url.rstrip("/"), requests.Session()
        self._session.headers.update(sending.get("headers") or {})
        self._settings = {name: sending[name] for name in _CONNECTION_SETTINGS if name in sending}
        self._latest: dict[str, str] = {}  # by status
        self._uses: Counter[str] = Counter()
        self._set_ups: dict[str, tuple[dict[str, object], str]] = {}
        self.tokens: dict[str, dict[int, str]] = defaultdict(dict)  # by game, then seat

    def view(self, game: str, token: str | None = None) -> Any:
        """None if there is no such game."""
        reply = self._send("GET", f"/v1/games/{game}", token)
        return reply.json() if reply.ok else None

    def game_that_is(self, status: str) -> Any:
        """Its view. Games are used for as long as they can be, since new ones are rate limited."""
        view = self.view(self._latest[status]) if status in self._latest else None
        if view is None or view["status"] != status:
            self._latest[status] = self._new_game(status)
            view = self.view(self._latest[status])
        if view is None:
            raise _NoTable("The hooks cannot read a game that they have just created.")
        return view

    def set_up_for(self, operation: str) -> tuple[dict[str, object], str]:
        """Path parameters and a token with which an operation about tables can succeed."""
        uses = self._uses[operation] = self._uses[operation] + 1
        if uses == 1 or (operation in _USING_UP and uses <= _MOST_SET_UPS):
            self._set_ups[operation] = self._new_set_up(operation)
        return self._set_ups[operation]

    def _new_set_up(self, operation: str) -> tuple[dict[str, object], str]:
        if "rematch" in operation or operation == "replace_token":
            game = self._new_game("finished")
            return {"game_id": game}, self.tokens.pop(game)[0]
        ring = self._post("/v1/keyrings", None)["token"] if "keyring" in operation else None
        early_start = (
            {"rules": {"players": 3}, "min_players": 2} if operation == "start_game" else {}
        )
        hosted = self._post("/v1/games", {"hosted": True, **early_start})
        if early_start:
            bot = {"bot": "steady", "seat": 1}
            self._post(f"/v1/games/{hosted['id']}/players", bot, hosted["host_token"])
        guest = {"name": "Guest", "invitation": hosted["invitations"][0]}
        self._post(f"/v1/games/{hosted['id']}/players", guest, ring)
        return {"game_id": hosted["id"], "seat": 0}, ring or hosted["host_token"]

    def _new_game(self, status: str) -> str:
        rules = {"preset": "perevodnoy", "players": 6 if status == "waiting" else 2}
        game: str = self._post("/v1/games", {"rules": rules, "visibility": "public"})["id"]
        if status != "waiting":
            for seat in (0, 1):
                joined = self._post(f"/v1/games/{game}/players", {"name": f"Seat {seat}"})
                self.tokens[game][seat] = joined["token"]
        if status == "finished":
            self._post(f"/v1/games/{game}/actions", {"type": "resign"}, self.tokens[game][0])
        return game

    def _post(self, path: str, body: object, token: str | None = None) -> Any:
        reply = self._send("POST", path, token, body)
        seconds = reply.headers.get("Retry-After", "")
        if seconds.isdecimal() and int(seconds) <= _LONGEST_RETRY_AFTER:
            time.sleep(int(seconds))
            reply = self._send("POST", path, token, body)
        if not reply.ok:
            answer = f"{reply.status_code} {reply.text!a:.200}"
            raise _NoTable(f"The hooks cannot set up a game: POST {path} got {answer}")
        return reply.json()

    def _send(
        self, method: str, path: str, token: str | None, body: Any = None
    ) -> requests.Response:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return self._session.request(
            method, self._url + path, json=body, headers=headers, timeout=30, **self._settings
        )


_servers: dict[str, _Tables] = {}
_lock = threading.Lock()  # schemathesis may have several workers
_well_formed_moves = count()
_answers_to_moves: Counter[int] = Counter()


def _operation_of(case: Case[Any]) -> str | None:
    name: str | None = case.operation.definition.raw.get("operationId")
    return name


@schemathesis.auth(refresh_interval=None).apply_to(operation_id=_FOR_A_SEAT + _USING_UP + _READING)
class _AnySeat:
    def get(self, case: Case[Any], ctx: AuthContext) -> str:
        return _ANY_SEAT

    def set(self, case: Case[Any], data: str, ctx: AuthContext) -> None:
        case.headers["Authorization"] = data


@schemathesis.hook
def before_call(ctx: HookContext, case: Case[Any], kwargs: dict[str, Any]) -> None:
    operation, game = _operation_of(case), case.path_parameters.get("game_id")
    if operation in _ABOUT_A_GAME and re.fullmatch("[0-9a-f]{32}", str(game)):
        aim = _aim
    elif operation in _USING_UP + _READING and case.headers.get("Authorization") == _ANY_SEAT:
        aim = _aim_at_a_set_up
    else:
        return
    url = case.operation.schema.get_base_url()
    with _lock:
        if url not in _servers:
            _servers[url] = _Tables(url, kwargs)
        aim(case, _servers[url])


def _aim_at_a_set_up(case: Case[Any], tables: _Tables) -> None:
    if _is_well_formed(case):
        parameters, token = tables.set_up_for(str(_operation_of(case)))
        case.path_parameters.update({name: parameters[name] for name in case.path_parameters})
        case.headers["Authorization"] = f"Bearer {token}"


def _aim(case: Case[Any], tables: _Tables) -> None:
    operation, game = _operation_of(case), case.path_parameters["game_id"]
    view, wants_a_seat = tables.view(game), case.headers.get("Authorization") == _ANY_SEAT
    if view is None and game.endswith("f"):  # some ids stay unknown
        return
    makes_a_move = operation == "act" and wants_a_seat and _is_to_be_legal(case)
    if operation == "stream_events" or _would_wait(case, view):
        view = tables.game_that_is("finished")  # which keeps nobody waiting
    elif view is None or makes_a_move or (wants_a_seat and not tables.tokens[game]):
        view = tables.game_that_is("waiting" if operation == "join_game" else "playing")
    case.path_parameters["game_id"] = view["id"]
    if wants_a_seat:
        seats = tables.tokens[view["id"]]
        token = seats.get((view["round"] or {}).get("turn", 0)) or seats[min(seats)]
        case.headers["Authorization"] = f"Bearer {token}"
        if _is_well_formed(case) and "seat" in (case.query or {}):
            case.query["seat"] = next(seat for seat in seats if seats[seat] == token)
        if makes_a_move:
            legal = tables.view(view["id"], token)["you"]["legal_actions"]
            case.body = legal[view["version"] % len(legal)]
            case.headers["Idempotency-Key"] = secrets.token_hex(16)


def _would_wait(case: Case[Any], view: Any) -> bool:
    query = case.query if isinstance(case.query, dict) else {}
    has_news = view is not None and not query.get("after")
    return bool(query.get("wait")) and not has_news


def _is_to_be_legal(case: Case[Any]) -> bool:
    """A random card is rarely legal, so every other well-formed action becomes one that is."""
    return _is_well_formed(case) and next(_well_formed_moves) % 2 == 1


def _is_well_formed(case: Case[Any]) -> bool:
    return case.meta is not None and case.meta.generation.mode.is_positive


@schemathesis.hook
def after_call(ctx: HookContext, case: Case[Any], response: Response) -> None:
    operation, tables = _operation_of(case), _servers.get(case.operation.schema.get_base_url())
    with _lock:
        if operation == "act" and case.method.upper() == "POST":
            _answers_to_moves[response.status_code] += 1
        elif operation == "join_game" and response.status_code == 201 and tables:
            _keep_the_seat(tables, response)


def _keep_the_seat(tables: _Tables, response: Response) -> None:
    try:
        joined = response.json()
        game, seat, token = joined["game"]["id"], joined["seat"], joined["token"]
    except (ValueError, LookupError, TypeError):
        return  # a bot has no token, and a bad reply is for schemathesis to report
    tables.tokens[game][seat] = token


@schemathesis.cli.handler()
class _MoveCount(EventHandler[Any]):
    """A run that made no move can pass too, so the summary says how far this one got."""

    def handle_event(self, ctx: Any, event: object) -> None:
        if isinstance(event, EngineFinished):
            counts = (f"{n} got {status}" for status, n in sorted(_answers_to_moves.items()))
            ctx.add_summary_line(f"Posts to /actions: {', '.join(counts) or 'none'}")
