"""The contract of the sandbox's controls."""

import inspect
from collections import defaultdict
from importlib.metadata import version
from typing import Any

from durak_api.http.replies import PROBLEM_JSON
from durak_api.http.schemas.status import Problem
from durak_api.sandbox.app import ROUTES, Route
from durak_api.service.problems import PROBLEMS
from scripts.contract.components import Components
from scripts.contract.document import as_yaml

_INTRODUCTION = (
    "The controls of `durak sandbox`, which is the real server with time, luck and faults under a "
    "test's control. `durak serve` never has them. The API itself is described at `/openapi.yaml`."
)
_NAME = {
    "name": "name",
    "in": "path",
    "required": True,
    "description": "A scenario's name.",
    "example": "transfer",
    "schema": {"type": "string"},
}
_ABOUT_A_BODY = ("malformed_json", "body_too_large", "unsupported_media_type", "invalid_field")


def sandbox_contract_text() -> str:
    components = Components()
    paths: dict[str, dict[str, Any]] = defaultdict(dict)
    for route in ROUTES:
        paths[route.path][route.method.lower()] = _operation(route, components)
    info = {"title": "Durak sandbox", "version": version("durak-engine")}
    return as_yaml(
        {
            "openapi": "3.1.0",
            "info": {**info, "description": _INTRODUCTION},
            "servers": [{"url": "/"}],
            "security": [],
            "paths": paths,
            "components": {"schemas": components.schemas()},
        }
    )


def _operation(route: Route, components: Components) -> dict[str, Any]:
    summary, _, more = inspect.cleandoc(route.handler.__doc__ or "").partition("\n\n")
    described: dict[str, Any] = {"operationId": route.handler.__name__, "summary": summary}
    if more:
        described["description"] = " ".join(more.split())
    if "{name}" in route.path:
        described["parameters"] = [_NAME]
    codes = {"bad_request", *route.problems}
    if route.body is not None:
        codes.update(_ABOUT_A_BODY)
        described["requestBody"] = {
            "required": any(field.required for field in route.body().fields.values()),
            "content": {"application/json": {"schema": components.of(route.body)}},
        }
    success = {"application/json": {"schema": components.of(route.returns)}}
    responses = {"200": {"description": route.returns.__doc__, "content": success}}
    for status in sorted({PROBLEMS[code].status for code in codes}):
        listed = (f"`{code}`" for code in sorted(codes) if PROBLEMS[code].status == status)
        responses[str(status)] = {
            "description": f"The code is {' or '.join(listed)}.",
            "content": {PROBLEM_JSON: {"schema": components.of(Problem)}},
        }
    return {**described, "responses": responses}
