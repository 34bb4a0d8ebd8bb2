"""Routes for operators."""

from flask import Response

from durak_api.http.operation import Call, Routes
from durak_api.http.replies import json_reply
from durak_api.http.schemas.status import Health
from durak_api.http.store_metrics import StoreMetrics

route = Routes("Operations")


@route("GET", "/healthz", returns=Health, uses_store=False)
def get_health(call: Call) -> Response:
    """Check that the process answers. The store is not touched."""
    return json_reply({"status": "ok"})


@route("GET", "/readyz", returns=Health)
def get_readiness(call: Call) -> Response:
    """Check that the store takes writes, before sending traffic here."""
    call.service.store.check_ready()
    return json_reply({"status": "ok"})


@route("GET", "/metrics", returns="text/plain", uses_store=False, gives_way=True)
def get_metrics(call: Call) -> Response:
    """Scrape Prometheus metrics: those of this server's workers, and those of the store."""
    of_the_store = StoreMetrics(call.service.store, call.service.clock_and_luck.now_ms())
    text = call.parts.metrics.text() + of_the_store.text()
    return Response(text, content_type="text/plain; version=0.0.4; charset=utf-8")
