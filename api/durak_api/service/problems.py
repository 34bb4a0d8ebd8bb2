"""Every error that a client can get, by its stable code."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from durak.errors import DurakError, Refusal
from durak.model.actions import Action


class ProblemKind(NamedTuple):
    status: int
    title: str
    explanation: str


PROBLEMS = {
    "bad_request": ProblemKind(400, "Bad request", "The request is not well-formed HTTP."),
    "malformed_json": ProblemKind(
        400,
        "Malformed JSON",
        "The body is not JSON, repeats a key, or is nested too deeply. `detail` says which.",
    ),
    "unauthorized": ProblemKind(
        401,
        "Missing or wrong token",
        "Send the seat's token, or its keyring's, as `Authorization: Bearer TOKEN`. A token stops "
        "working when it is replaced, or its seat is freed.",
    ),
    "forbidden": ProblemKind(
        403,
        "Not yours to do",
        "This needs the host's token, a valid invitation, or another seat's token. `detail` says "
        "which.",
    ),
    "wrong_client_key": ProblemKind(
        403,
        "Wrong client key",
        "`Durak-Client-Key` is not one of the secrets that this server's operator has given to "
        "trusted backends. Other clients send no such header.",
    ),
    "creation_barred": ProblemKind(
        403,
        "Creation barred",
        "On this server, a game or a rematch of this kind needs a `Durak-Client-Key`.",
    ),
    "not_found": ProblemKind(404, "Not found", "There is no such route, rule or version."),
    "game_not_found": ProblemKind(404, "No such game", "No game has this id."),
    "method_not_allowed": ProblemKind(
        405, "Method not allowed", "The `Allow` header lists the methods of this route."
    ),
    "rule_violation": ProblemKind(
        409,
        "A rule forbids this",
        "`rule` is the rule's id and `sentence` its text. `legal_actions` is what you may do.",
    ),
    "stale_version": ProblemKind(
        409,
        "The game has moved on",
        "The game is not at the version or bout that the request expected, so nothing was done. "
        "`version` is where it is: look again, then decide.",
    ),
    "stale_cursor": ProblemKind(
        409,
        "Start again",
        "The feed does not have the event at this cursor: the store has lost it, as in a failover "
        "or a restore, or it is another feed's. Read the feed again with no cursor.",
    ),
    "ambiguous_seat": ProblemKind(
        409,
        "Say which seat",
        "The keyring has more than one seat at this table. Add `?seat=` to the request.",
    ),
    "idempotency_key_reused": ProblemKind(
        409,
        "Idempotency key reused",
        "This key was used with another body. Make a new key for each new request.",
    ),
    "round_not_ended": ProblemKind(
        409, "The round has not ended", "Hidden cards are shown only once their round has ended."
    ),
    "not_applicable": ProblemKind(
        409,
        "Not applicable",
        "Each part of the request is valid, but they do not fit each other or this game.",
    ),
    "game_closed": ProblemKind(
        409,
        "The game is closed",
        "The operator has closed this game, or it was idle for too long. It will have no more "
        "events, so do not wait for any. It can still be read, and stays unfinished.",
    ),
    "name_not_erasable": ProblemKind(
        409,
        "The name cannot be erased",
        "The name is in the game's log, which nothing can change. Any `reference` of the seat has "
        "been erased all the same.",
    ),
    "game_hidden": ProblemKind(
        410,
        "The game is hidden",
        "The operator has hidden this game. Only its players and its host can reach it, with their "
        "tokens.",
    ),
    "body_too_large": ProblemKind(413, "Body too large", "A body may have at most 64 KiB."),
    "unsupported_media_type": ProblemKind(
        415,
        "Unsupported media type",
        "Send a body as `Content-Type: application/json`, or to `/v1/check` as `text/plain`.",
    ),
    "invalid_field": ProblemKind(
        422,
        "Invalid field",
        "A field, query parameter or header is missing, unknown or has a bad value. `errors` "
        "names each one.",
    ),
    "rate_limited": ProblemKind(
        429, "Too many requests", "Wait for the seconds in `Retry-After`, then try again."
    ),
    "too_many_streams": ProblemKind(
        429,
        "Too many open streams",
        "Close a stream or long poll, or wait for the seconds in `Retry-After`.",
    ),
    "game_damaged": ProblemKind(
        500,
        "Damaged game",
        "This game's stored log fails its own checks. Other games are not affected. The operator "
        "can find the cause with `durak audit`.",
    ),
    "rule_pack_fault": ProblemKind(
        500,
        "A rule pack has failed",
        "A pack of house rules that this game uses has failed, or this server has not loaded it. "
        "Nothing was done, the game is intact, and other games are not affected.",
    ),
    "internal_error": ProblemKind(
        500, "Internal error", "A fault in the server. Quote `X-Request-Id` to the operator."
    ),
    "store_unavailable": ProblemKind(
        503,
        "The store is unavailable",
        "The database cannot be reached or written. The request may or may not have taken effect: "
        "after `Retry-After`, repeat it with the same `Idempotency-Key`.",
    ),
}


class Problem(DurakError):
    def __init__(self, code: str, detail: str, *, retry_after: int | None = None, **extra: Any):
        super().__init__(detail)
        self.code, self.detail, self.extra = code, detail, extra
        self.retry_after = retry_after
        self.status = PROBLEMS[code].status

    def to_json(self) -> dict[str, Any]:
        rule = self.extra.get("rule")
        return {
            "type": f"/rules#{rule}" if rule else f"/problems#{self.code}",
            "title": PROBLEMS[self.code].title,
            "status": self.status,
            "code": self.code,
            "detail": self.detail,
            **self.extra,
        }


def rule_violation(refusal: Refusal, legal: Sequence[Action] = ()) -> Problem:
    return Problem(
        "rule_violation",
        refusal.detail,
        rule=refusal.rule,
        sentence=refusal.sentence,
        legal_actions=[action.to_json() for action in legal],
    )
