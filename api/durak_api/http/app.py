"""The Flask application."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from flask import Flask, Response, request
from werkzeug.middleware.proxy_fix import ProxyFix

from durak_api.http import inputs, observing
from durak_api.http.client_keys import ClientKeys
from durak_api.http.headers import EVERY_REPLY, EXPOSED, PREFLIGHT
from durak_api.http.limits import Limits
from durak_api.http.operation import RouteDependencies, WatchForHangUp
from durak_api.http.pages import ERASABLE_NAMES, RULE_PACKS, pages
from durak_api.http.replies import error_reply
from durak_api.http.routes import (
    audit,
    feeds,
    games,
    health,
    keyrings,
    live,
    notation,
    rules,
    tables,
)
from durak_api.service.assembly import Service
from durak_api.util.json_logs import request_id

OPERATIONS = [
    operation
    for module in (games, tables, keyrings, live, feeds, audit, notation, rules, health)
    for operation in module.route.operations
]


class DurakFlask(Flask):
    parts: RouteDependencies

    def use_service(self, service: Service, watch_for_hang_up: WatchForHangUp | None) -> None:
        """Send later requests to this service. Those that have begun keep theirs."""
        settings, metrics = service.settings, observing.Metrics()
        service.commits.listeners.append(
            lambda before, after: metrics.events.inc(
                after.version - (before.version if before else 0)
            )
        )
        self.config[RULE_PACKS] = service.packs
        self.config[ERASABLE_NAMES] = settings.has_erasable_names
        self.parts = RouteDependencies(
            service, Limits(settings), ClientKeys(settings), metrics, watch_for_hang_up
        )

    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """No view here is async, so Flask need not inspect each one on every request."""
        return func


def create_app(service: Service, watch_for_hang_up: WatchForHangUp | None = None) -> DurakFlask:
    """`watch_for_hang_up` comes from the server, which alone can see a connection close."""
    app = DurakFlask("durak_api", static_folder=None)
    app.url_map.merge_slashes = False
    app.use_service(service, watch_for_hang_up)

    for operation in OPERATIONS:
        rule = operation.path.replace("{", "<").replace("}", ">")
        view = operation.view(lambda: app.parts)
        app.add_url_rule(rule, operation.handler.__name__, view, methods=[operation.method])
    app.add_url_rule("/openapi.yaml", "get_contract", _contract)
    app.register_blueprint(pages)
    app.before_request(lambda: inputs.require_short_headers(request))
    app.register_error_handler(Exception, error_reply)

    answer = app.wsgi_app

    def observed(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], *rest: Any) -> Any:
            if "Cache-Control" not in dict(headers):
                headers.append(("Cache-Control", "no-store"))
            if "HTTP_ORIGIN" in environ:
                headers.append(EXPOSED)
            headers += EVERY_REPLY
            headers.append(("X-Request-Id", request_id.get() or ""))
            if environ["REQUEST_METHOD"] == "OPTIONS":
                headers += PREFLIGHT
            observing.finish(inputs.current_request(), int(status[:3]), app.parts.metrics)
            return start_response(status, headers, *rest)

        observing.begin(environ)
        return answer(environ, start)

    proxies = service.settings.trusted_proxies
    wrapped = ProxyFix(observed, x_for=proxies, x_proto=proxies) if proxies else observed
    app.wsgi_app = wrapped  # type: ignore[method-assign]
    return app


def _contract() -> Response:
    packaged = Path(__file__).with_name("openapi.yaml")
    in_checkout = Path(__file__).parents[3] / "openapi.yaml"
    source = packaged if packaged.exists() else in_checkout
    return Response(source.read_bytes(), content_type="application/yaml")
