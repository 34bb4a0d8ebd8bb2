"""Requests that the hooks add to the examples phase: one success, and the refusals of access.

`aiming` makes each of them a request that succeeds, but for the one thing that is wrong here.
"""

from typing import Any

import hypothesis
from schemathesis import Case

from durak_api.schemathesis_hooks.cases import Operation, name_of
from durak_api.schemathesis_hooks.needs import FORBIDDEN_TOKEN, NEEDS, RIGHT_TOKEN

UNKNOWN_GAME = "0123456789abcdef" * 2
_ANY_GAME = "0" * 32
_UNKNOWN_TOKEN = "Bearer nobody"


def examples_for(operation: Operation, has_examples: bool) -> list[Case[Any]]:
    needs = NEEDS[name_of(operation)]

    def example(token: str = RIGHT_TOKEN, game: str = _ANY_GAME) -> Case[Any]:
        values = {"game_id": game, "seat": 0, "rule_id": "any"}
        path = {name: value for name, value in values.items() if f"{{{name}}}" in operation.path}
        headers = {"Authorization": token} if needs.token else {}
        return operation.Case(path_parameters=path, headers=headers)

    examples = []
    if not needs.token:
        examples.append(example())
    elif not has_examples:  # or else the first of those becomes the success
        examples.append(_generated(operation))
    if needs.token:
        examples.append(example(token=_UNKNOWN_TOKEN))  # 401
    if needs.token in ("seat", "host"):
        examples.append(example(token=FORBIDDEN_TOKEN))  # 403
    if "{game_id}" in operation.path:
        examples.append(example(game=UNKNOWN_GAME))  # 404
    return examples


def _generated(operation: Operation) -> Case[Any]:
    """Schemathesis takes a success for a fault unless its own auth step has set the token."""
    settings = hypothesis.settings(phases=[hypothesis.Phase.generate], database=None)
    return hypothesis.find(operation.as_strategy(), lambda _: True, settings=settings)
