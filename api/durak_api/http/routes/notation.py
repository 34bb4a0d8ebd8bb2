"""Checking games that were played elsewhere."""

from flask import Response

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
    """Check a game written in the notation, and store nothing.

    Send up to 64 KiB of UTF-8 as `text/plain`. The status is 200 whatever the `verdict`. A game
    with unknown cards is legal if some deal makes it so. Checks count against the analysis limit.
    """
    call.limits.count("analysis", call.client)
    report, reading = check_in_slices(call.body, call.service.packs)
    body, language = report.to_json(), language_of(call.request)
    if call.query["replay"]:
        body["moments"] = moments_of(reading)
    if (fault := report.fault) and fault.rule and fault.sentence:
        body["fault"]["sentence"] = translated(fault.rule, fault.sentence, language)
    return in_language(json_reply(body), language)
