"""The sandbox as a WSGI application: its controls, and the API behind the faulty proxy."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, request
from marshmallow import Schema, fields
from werkzeug import Request
from werkzeug.exceptions import NotFound
from werkzeug.http import http_date

from durak_api.http import inputs
from durak_api.http.headers import EVERY_REPLY, PREFLIGHT
from durak_api.http.replies import error_reply, json_reply
from durak_api.sandbox import schemas
from durak_api.sandbox.controls import Controls
from durak_api.sandbox.scenarios.staging import CLOCK_PATH
from durak_api.service.problems import Problem

CONTRACT = Path(__file__).with_name("openapi.yaml")


class Route(NamedTuple):
    method: str
    path: str
    handler: Callable[..., dict[str, Any]]  # it takes the path's and the body's fields
    returns: type[Schema]
    body: type[Schema] | None = None
    problems: tuple[str, ...] = ()


_UNFIT = ("not_applicable",)
ROUTES = (
    Route("POST", "/sandbox/reset", Controls.reset, schemas.Status, schemas.Reset, _UNFIT),
    Route("POST", CLOCK_PATH, Controls.advance_clock, schemas.Status, schemas.Advance, _UNFIT),
    Route("GET", "/sandbox/scenarios", Controls.list_scenarios, schemas.ScenarioList),
    Route(
        "POST",
        "/sandbox/scenarios/{name}",
        Controls.play_scenario,
        schemas.ScenarioGame,
        schemas.ScenarioChoice,
        (*_UNFIT, "not_found"),
    ),
    Route(
        "POST",
        "/sandbox/faults",
        Controls.add_fault,
        schemas.PendingFaults,
        schemas.NewFault,
        _UNFIT,
    ),
    Route("GET", "/sandbox/report", Controls.get_report, schemas.Report),
)


def create_sandbox_app(controls: Controls) -> WSGIApplication:
    control_app = _control_app(controls)

    def app(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        sent = Request(environ)
        if sent.path.startswith("/sandbox/"):
            reply = Response.from_app(control_app, environ)
            reply.headers.extend([*EVERY_REPLY, *PREFLIGHT])
        else:
            reply = controls.proxy.answer(sent)
        reply.headers["Date"] = http_date(controls.instance.clock.now_ms() // 1000)
        return reply(environ, start_response)

    return app


def _control_app(controls: Controls) -> Flask:
    def answer(route: Route, **path: str) -> Response:
        body = {}
        if route.body is not None:
            body = inputs.load_body(request, fields.Nested(route.body), required=False)
        return json_reply(route.handler(controls, **path, **body))

    def contract() -> Response:
        return Response(CONTRACT.read_bytes(), content_type="application/yaml")

    no_control = Problem("not_found", "There is no such control. /sandbox/openapi.yaml lists them.")
    app = Flask(__name__, static_folder=None)
    for route in ROUTES:
        rule = route.path.replace("{", "<").replace("}", ">")
        view = partial(answer, route)
        app.add_url_rule(rule, route.handler.__name__, view, methods=[route.method])
    app.add_url_rule("/sandbox/openapi.yaml", view_func=contract)
    app.register_error_handler(NotFound, lambda error: error_reply(no_control))
    app.register_error_handler(Exception, error_reply)
    return app
