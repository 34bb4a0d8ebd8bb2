"""Each operation's error responses, with an example of every code that it lists."""

import json
from typing import Any

from durak_api.http.operation import Operation
from durak_api.http.replies import PROBLEM_JSON
from durak_api.service.problems import PROBLEMS
from scripts.contract.calls import Examples, Reply
from scripts.contract.headers import described_headers


class ErrorResponses:
    """Operations share one example of each code, unless they were seen to word it differently."""

    def __init__(self, examples: Examples, common: dict[str, Reply]) -> None:
        self._examples, self._shared = examples, dict(common)
        for of_operation in examples.values():
            for code, reply in of_operation.errors.items():
                self._shared.setdefault(code, reply)
        self._referred_to: set[str] = set()

    def of(self, op: Operation, schema: dict[str, Any]) -> dict[str, Any]:
        listed, own = _codes_of(op), self._examples[op.handler.__name__].errors
        if unlisted := own.keys() - listed:
            raise RuntimeError(f"{op.path} answered with {unlisted}, which it does not declare.")
        replies = self._shared | own
        responses = {}
        for status in sorted({PROBLEMS[code].status for code in listed}):
            codes = [c for c, kind in PROBLEMS.items() if c in listed and kind.status == status]
            # A mock sends the first example by default, so the operation's own come first.
            shown = {c: replies[c] for c in (*own, *codes) if c in codes and c in replies}
            examples = {code: self._example(code, reply) for code, reply in shown.items()}
            responses[str(status)] = {
                "description": " ".join(f"{PROBLEMS[code].title} (`{code}`)." for code in codes),
                **described_headers(status, next(iter(shown.values()), None)),
                "content": {PROBLEM_JSON: {"schema": schema, "examples": examples}},
            }
        return responses

    def shared_examples(self) -> dict[str, Any]:
        """For `components`, once every operation has been described."""
        codes = [code for code in PROBLEMS if code in self._referred_to]
        return {code: _in_full(self._shared[code]) for code in codes}

    def examples_of_no_operation(self) -> str:
        """Paragraphs for the errors that no operation lists, such as a 405.

        They are prose because linters refuse a component that nothing refers to, and Prism would
        send a schema's own example in place of every response's.
        """
        return "".join(
            f"\n\n`{code}` belongs to no operation:\n\n"
            f"```json\n{json.dumps(reply.body, indent=2)}\n```"
            for code, reply in self._shared.items()
            if code not in self._referred_to
        )

    def _example(self, code: str, reply: Reply) -> dict[str, Any]:
        if reply.body != self._shared[code].body:
            return _in_full(reply)
        self._referred_to.add(code)
        return {"$ref": f"#/components/examples/{code}"}


def _in_full(reply: Reply) -> dict[str, Any]:
    return {"summary": reply.body["title"], "value": reply.body}


def _codes_of(op: Operation) -> set[str]:
    codes = {"bad_request", "invalid_field", "wrong_client_key", "internal_error", *op.problems}
    if op.about_a_game:
        codes |= {"game_not_found", "game_damaged"}
    if op.about_a_game and not op.ignores_hiding:
        codes.add("game_hidden")
    if op.token:
        codes.add("unauthorized")
    if op.token in ("optional", "required"):
        codes |= {"forbidden", "ambiguous_seat"}
    if op.body is not None:
        codes |= {"malformed_json", "body_too_large", "unsupported_media_type"}
    if op.takes_text:
        codes |= {"body_too_large", "unsupported_media_type"}
    if op.uses_store:
        codes.add("store_unavailable")
    return codes
