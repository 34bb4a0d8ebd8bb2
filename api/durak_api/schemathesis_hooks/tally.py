"""How far a run got: what the server answered to each operation."""

from collections import Counter, defaultdict
from typing import Any

from schemathesis import BaseSchema, Case, Response

from durak_api.schemathesis_hooks.cases import Operation, is_added_example, is_well_formed, name_of


class Tally:
    def __init__(self) -> None:
        self._schema: BaseSchema | None = None
        self._statuses: dict[str, Counter[int]] = defaultdict(Counter)  # by operation
        self._has_tried_a_move = False
        self._first_answer: str | None = None  # to a legal move

    def note_request(self, case: Case[Any]) -> None:
        self._schema = case.operation.schema
        self._has_tried_a_move |= _is_meant_to_be_accepted(case)

    def note_reply(self, case: Case[Any], response: Response) -> None:
        self._statuses[name_of(case.operation)][response.status_code] += 1
        if self._first_answer is None and _is_meant_to_be_accepted(case):
            self._first_answer = f"{response.status_code} {response.text!a:.300}"

    def has_succeeded(self, operation: Operation) -> bool:
        """By the first success that it documents: a stream's 204 says only that it has ended."""
        documented = map(str, operation.definition.raw.get("responses", ()))
        success = min((int(s) for s in documented if s.isdecimal() and s[0] == "2"), default=200)
        return self._statuses[name_of(operation)][success] > 0

    def summary(self) -> list[str]:
        moves = ", ".join(
            f"{n} got {status}" for status, n in sorted(self._statuses["act"].items())
        )
        return [
            f"Posts to /actions: {moves or 'none'}",
            f"Operations without a success: {', '.join(self._without_success()) or 'none'}",
        ]

    def why_no_move(self) -> str | None:
        """None if a move was accepted, or if the run leaves `act` out."""
        if "act" not in self._without_success():
            return None
        if self._first_answer is not None:
            cause = f"the first legal move got {self._first_answer}"
        elif self._has_tried_a_move:
            cause = "the hooks could not set up a game, or the server did not answer."
        else:
            cause = (
                "no well-formed move was sent. "
                "Add the examples phase, or pass --exclude-operation-id act."
            )
        return f"The server accepted no move: {cause}"

    def _without_success(self) -> list[str]:
        """Of those that the run's filters select, whether or not its phases got to them."""
        results = self._schema.get_all_operations() if self._schema is not None else ()
        operations = [result.ok() for result in results if hasattr(result, "ok")]
        return sorted(name_of(op) for op in operations if not self.has_succeeded(op))


def _is_meant_to_be_accepted(case: Case[Any]) -> bool:
    """Until one is accepted, the hooks make each well-formed move legal, but for their refusals."""
    return name_of(case.operation) == "act" and is_well_formed(case) and not is_added_example(case)
