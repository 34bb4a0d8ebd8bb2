"""Gives schemathesis real games and seats, so that every operation reaches its success.

    SCHEMATHESIS_HOOKS=durak_api.schemathesis_hooks schemathesis run URL/openapi.yaml

This file registers the hooks. `needs` says what each operation needs, `tables` sets that up on the
server, `aiming` points requests at it, `examples` adds requests, and `tally` judges the run.
"""

import threading
from typing import Any

import schemathesis
from schemathesis import AuthContext, Case, CheckContext, HookContext, Response
from schemathesis.cli import EventHandler
from schemathesis.engine.events import EngineFinished

from durak_api.schemathesis_hooks.aiming import Aimer
from durak_api.schemathesis_hooks.cases import has_its_own_method, name_of
from durak_api.schemathesis_hooks.client import SetUpClient
from durak_api.schemathesis_hooks.examples import examples_for
from durak_api.schemathesis_hooks.needs import NEEDS, RIGHT_TOKEN
from durak_api.schemathesis_hooks.tables import Tables
from durak_api.schemathesis_hooks.tally import Tally

__all__: list[str] = []

_aimers: dict[str, Aimer] = {}  # by the server's URL
_tally = Tally()
_lock = threading.Lock()  # schemathesis may have several workers


@schemathesis.auth(refresh_interval=None).apply_to(
    operation_id=[name for name, needs in NEEDS.items() if needs.token]
)
class _StandInToken:
    """Schemathesis leaves it out where it tests a missing or a malformed token."""

    def get(self, case: Case[Any], ctx: AuthContext) -> str:
        return RIGHT_TOKEN

    def set(self, case: Case[Any], data: str, ctx: AuthContext) -> None:
        case.headers["Authorization"] = data


@schemathesis.hook
def before_add_examples(ctx: HookContext, examples: list[Case[Any]]) -> None:
    if ctx.operation is not None and name_of(ctx.operation) in NEEDS:
        examples.extend(examples_for(ctx.operation, has_examples=bool(examples)))


@schemathesis.hook
def before_call(ctx: HookContext, case: Case[Any], kwargs: dict[str, Any]) -> None:
    schema = case.operation.schema
    url = schema.get_base_url()
    with _lock:
        _tally.note_request(case)
        if name_of(case.operation) not in NEEDS or not has_its_own_method(case):
            return
        if url not in _aimers:
            # Schemathesis does not pass its headers in `kwargs`.
            _aimers[url] = Aimer(Tables(SetUpClient(url, schema.config.headers_for(), kwargs)))
        _aimers[url].aim(case, has_succeeded=_tally.has_succeeded(case.operation))


@schemathesis.hook
def after_call(ctx: HookContext, case: Case[Any], response: Response) -> None:
    if not has_its_own_method(case):
        return
    with _lock:
        _tally.note_reply(case, response)
        if aimer := _aimers.get(case.operation.schema.get_base_url()):
            aimer.learn_from(case, response)


@schemathesis.check
class AcceptedMove:
    """A run with no accepted move has tested none of the play, so it must not pass."""

    def after_run(self, ctx: CheckContext) -> None:
        if cause := _tally.why_no_move():
            raise AssertionError(cause)


@schemathesis.cli.handler()
class _Summary(EventHandler[Any]):
    def handle_event(self, ctx: Any, event: object) -> None:
        if not isinstance(event, EngineFinished):
            return
        for line in _tally.summary():
            ctx.add_summary_line(line)
        # `--checks` with a list of names turns `AcceptedMove` off, though nobody asked for that.
        if ctx.exit_code == 0 and (cause := _tally.why_no_move()):
            ctx.add_summary_line(f"The run fails. {cause}")
            ctx.exit_code = 1
