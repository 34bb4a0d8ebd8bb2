"""Checking games that were played elsewhere."""

from flask import Response

from durak.notation.checking import deciding, report_json
from durak_api.http.languages import in_language, language_of, translated
from durak_api.http.operation import Call, Routes
from durak_api.http.replies import json_reply
from durak_api.http.schemas import notation
from durak_api.service.notation import check_in_slices, moments_of

route = Routes("Audit")


@route(
    "POST",
    "/v1/check",
    returns=notation.CheckReport,
    takes_text=True,
    query=notation.CheckQuery,
    problems=("rate_limited",),
    uses_store=False,
    gives_way=True,
)
def check_game(call: Call) -> Response:
    """Check games written in the notation, and store nothing.

    Send up to 64 KiB of UTF-8, with at most 50 games, as `text/plain`. The status is 200 whatever
    the `verdict`. A game with unknown cards is legal if some deal makes it so. Checks count against
    the analysis limit.
    """
    call.limits.count("analysis", call.client)
    games = check_in_slices(call.body, call.service.packs)
    body, language = report_json(games), language_of(call.request)
    for report in (body, *body.get("games", ())):
        if (fault := report["fault"]) and fault["rule"]:
            fault["sentence"] = translated(fault["rule"], fault["sentence"], language)
    if call.query["replay"]:
        body["moments"] = moments_of(deciding(games).reading)
    return in_language(json_reply(body), language)
