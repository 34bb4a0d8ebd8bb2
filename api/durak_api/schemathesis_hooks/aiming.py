"""Points schemathesis's requests at real games, and leaves in them whatever they are testing.

The coverage phase builds hundreds of requests from one game id, one seat and one idempotency key.
If one of those did not fit, all would get the same refusal, so the hooks make each of them fit.
"""

import re
import secrets
from collections import Counter
from contextlib import suppress
from itertools import cycle
from typing import Any

from schemathesis import Case, Response

from durak_api.schemathesis_hooks.cases import (
    is_added_example,
    is_for_coverage,
    is_well_formed,
    name_of,
)
from durak_api.schemathesis_hooks.examples import UNKNOWN_GAME
from durak_api.schemathesis_hooks.needs import FORBIDDEN_TOKEN, NEEDS, RIGHT_TOKEN, Needs
from durak_api.schemathesis_hooks.tables import Table, Tables

_USING_UP_A_TABLE = ("free_seat", "start_game", "cancel_game", "join_rematch")
_FIELDS_OF_A_MOVE = ("type", "card", "cards", "against")
_A_RULE = "card-must-be-held"  # every revision has it


class Aimer:
    """For one server."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._created: dict[str, Table] = {}  # by schemathesis itself
        self._treatments_of_moves = cycle(
            ["make legal", "keep only the move", "make legal", "keep"]
        )
        self._key_uses: Counter[tuple[str, str]] = Counter()

    def aim(self, case: Case[Any], has_succeeded: bool) -> None:
        """Until its operation has succeeded, a well-formed request becomes one that is sure to."""
        if "game_id" in case.path_parameters and not _has_a_well_formed_id(case):
            return
        if not is_well_formed(case):
            self._aim_as_generated(case)
        elif is_added_example(case) or not has_succeeded:
            self._aim_at_success(case)
        elif name_of(case.operation) == "act":
            self._aim_move(case)
        else:
            self._aim_as_generated(case)

    def _aim_move(self, case: Case[Any]) -> None:
        """A random card is seldom legal, and a random version keeps a move from the rules."""
        treatment = next(self._treatments_of_moves)
        if treatment == "make legal":
            self._aim_at_success(case)
            return
        if treatment == "keep only the move" and isinstance(case.body, dict):
            case.body = {name: case.body[name] for name in _FIELDS_OF_A_MOVE if name in case.body}
        self._aim_as_generated(case)

    def _aim_at_success(self, case: Case[Any]) -> None:
        name = name_of(case.operation)
        needs = NEEDS[name]
        _make_plain(case, needs)
        if name == "act":
            table, seat, action = self._tables.legal_move()
            case.body, case.media_type = action, "application/json"
            _point_at(case, needs, table, seat)
        elif needs.table is not None:
            _point_at(case, needs, self._tables.of_kind(needs.table), seat=0)

    def _aim_as_generated(self, case: Case[Any]) -> None:
        needs, well_formed = NEEDS[name_of(case.operation)], is_well_formed(case)
        if well_formed:
            self._renew_a_worn_key(case)
        if needs.table is None:
            return
        if _would_wait(case):
            table = self._tables.of_kind("finished")  # which keeps nobody waiting
        else:
            table = self._schemathesis_table(case, needs) or self._tables.of_kind(needs.table)
        seat = min(table.seats, default=0)
        if well_formed and needs.table == "playing" and needs.token:
            seat = self._tables.seat_to_move(table)
        _point_at(case, needs, table, seat)

    def _schemathesis_table(self, case: Case[Any], needs: Needs) -> Table | None:
        """A game that schemathesis has created is kept, so that its links lead somewhere."""
        table = self._created.get(case.path_parameters.get("game_id", ""))
        if table is None or needs.table not in ("playing", "open") or is_for_coverage(case):
            return None
        return table if table.seats or not needs.token else None

    def _renew_a_worn_key(self, case: Case[Any]) -> None:
        """A key's second use tries the repeat. Further uses would keep requests from the rules."""
        if key := case.headers.get("Idempotency-Key"):
            use = name_of(case.operation), key
            self._key_uses[use] += 1
            if self._key_uses[use] > 2:
                case.headers["Idempotency-Key"] = secrets.token_hex(16)

    def learn_from(self, case: Case[Any], response: Response) -> None:
        """Keep the games and tokens that a request got, and note the table that it used up."""
        if response.status_code in (200, 201):
            # A bad reply is for schemathesis to report.
            with suppress(ValueError, LookupError, TypeError):
                self._learn(
                    name_of(case.operation), case.path_parameters.get("game_id", ""), response
                )

    def _learn(self, name: str, game_id: str, response: Response) -> None:
        if name == "create_game":
            created = response.json()["id"]
            self._created.setdefault(created, Table(created))
        elif name == "join_game":
            joined = response.json()
            if "token" in joined and game_id in self._created:  # a bot has none
                self._created[game_id].seats[joined["seat"]] = joined["token"]
            if joined["game"]["status"] != "waiting":
                self._tables.note_used_up("open", game_id)
        elif name == "replace_token":
            replaced = response.json()
            self._tables.of_kind("to_replace_token").seats[replaced["seat"]] = replaced["token"]
        elif name == "replace_keyring_token":
            self._tables.of_kind("to_replace_keyring").keyring = response.json()["token"]
        elif name in _USING_UP_A_TABLE and (kind := NEEDS[name].table):
            self._tables.note_used_up(kind, game_id)


def _make_plain(case: Case[Any], needs: Needs) -> None:
    """Drop all that is optional: a random version, cursor or signature is nearly always refused."""
    case.query = {}
    for header in ("Idempotency-Key", "Last-Event-ID"):
        case.headers.pop(header, None)
    if not needs.token:
        case.headers.pop("Authorization", None)
    if "rule_id" in case.path_parameters:
        case.path_parameters["rule_id"] = _A_RULE
    if isinstance(needs.body, str):
        case.body, case.media_type = needs.body, "text/plain"
    elif needs.body is not None:
        case.body, case.media_type = dict(needs.body), "application/json"


def _point_at(case: Case[Any], needs: Needs, table: Table, seat: int) -> None:
    if case.path_parameters.get("game_id") not in (None, UNKNOWN_GAME):
        case.path_parameters["game_id"] = table.id
    # In a malformed request too: the server checks the seat before it looks at the body.
    _state_seat(case, seat)
    stand_in = case.headers.get("Authorization")
    if stand_in == RIGHT_TOKEN and needs.token:
        tokens = {"seat": table.seats[seat], "host": table.host, "keyring": table.keyring}
        case.headers["Authorization"] = f"Bearer {tokens[needs.token]}"
    elif stand_in == FORBIDDEN_TOKEN:
        # A player speaks for the other seat, or a guest does what only the host may.
        case.headers["Authorization"] = f"Bearer {table.seats[seat]}"
        if needs.token == "seat":
            case.query["seat"] = seat
        _state_seat(case, 1 - seat)


def _state_seat(case: Case[Any], seat: int) -> None:
    """Wherever the request has a well-formed seat."""
    for parameters in (case.path_parameters, case.query):
        if isinstance(parameters, dict) and re.fullmatch("[0-5]", str(parameters.get("seat"))):
            parameters["seat"] = seat


def _would_wait(case: Case[Any]) -> bool:
    query = case.query if isinstance(case.query, dict) else {}
    return name_of(case.operation) == "list_events" and bool(query.get("wait"))


def _has_a_well_formed_id(case: Case[Any]) -> bool:
    return bool(re.fullmatch("[0-9a-f]{32}", str(case.path_parameters["game_id"])))
