"""Records, receipts, keys and analysis."""

from flask import Response

from durak.search.analysis import RoundAnalysis
from durak_api.http.operation import Call, Routes
from durak_api.http.replies import json_reply
from durak_api.http.schemas import audit, notation, requests
from durak_api.service.notation import notation_of
from durak_api.service.server_keys import published_server_keys

route = Routes("Audit")
_MOST_EVENTS_SENT_WHOLE = 2000


@route(
    "GET",
    "/v1/games/{game_id}/record",
    returns=audit.Record,
    may_return_text=True,
    query=notation.RecordQuery,
    problems=("round_not_ended",),
)
def get_record(call: Call) -> Response:
    """Download the game as one signed file for `durak verify` and `durak replay`.

    It holds what a spectator may see: every card of the ended rounds, and no hidden card of a
    round in play. With `format=notation` it is the ended rounds as plain text, unsigned. A game
    from a position has no hidden card, so it is written as far as it has gone.
    """
    history = call.game.history
    is_whole = history.version <= _MOST_EVENTS_SENT_WHOLE  # it has a length, and can be an error
    if not is_whole:  # a slow reader must not hold events in memory that the cache has given up
        history = history.keeping(1)
    if call.query["format"] == "notation":
        pieces, media_type = notation_of(history), "text/plain; charset=utf-8"
    else:
        pieces, media_type = history.record(call.service.signer), "application/json"
    return Response("".join(pieces) if is_whole else pieces, content_type=media_type)


@route(
    "GET",
    "/v1/games/{game_id}/receipt",
    returns=audit.Receipt,
    query=requests.ReceiptQuery,
    problems=("not_found",),
)
def get_receipt(call: Call) -> Response:
    """Get the server's signature on the log so far, and keep it.

    Check that `hash` is the one that you saw. `durak verify --receipt` then proves that a later
    record extends this history.
    """
    history = call.game.history
    entry = history.entry(call.query.get("version", history.version))
    return json_reply(call.service.signer.receipt(history.id, entry.version, entry.hash))


@route("GET", "/v1/keys", returns=audit.KeyList)
def list_keys(call: Call) -> Response:
    """Get the public keys, to pin with `durak verify --key`."""
    current, keys = call.service.signer.public_key, published_server_keys(call.service.app)
    return json_reply({"keys": [{**key, "current": key["key"] == current} for key in keys]})


@route(
    "GET",
    "/v1/games/{game_id}/analysis",
    returns=audit.Analysis,
    query=requests.AnalysisQuery,
    problems=("not_applicable", "rate_limited"),
)
def get_analysis(call: Call) -> Response:
    """Find where ended rounds were lost.

    Once the pile is empty and two players remain, the position is solved. In open play the attacker
    is taken to act first whenever both could, and nobody is blamed for being beaten to a card. Each
    move that turned a forced win into a draw or loss, or a draw into a loss, is listed with a
    better one. A game under a rule pack gets `not_applicable`. The first call for a round can take
    a second or two; the result is then cached.
    """
    history, after, limit = call.game.history, call.query["after"], call.query["limit"]
    page = call.service.analyst.page(
        history, after, limit, lambda: call.limits.count("analysis", call.client)
    )
    if max(call.query["revision"], history.state.setup.rules_revision) == 1:
        page["rounds"] = [*map(_in_revision_1, page["rounds"])]
    return json_reply(page)


def _in_revision_1(round: RoundAnalysis) -> dict[str, object]:
    """Its clients refuse a field that they do not know."""
    mistakes = [{k: v for k, v in m.items() if k != "version_before"} for m in round["mistakes"]]
    return {**round, "mistakes": mistakes}
