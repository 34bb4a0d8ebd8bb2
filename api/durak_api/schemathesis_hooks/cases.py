"""What the hooks ask about schemathesis's operations and test cases."""

from typing import Any, TypeAlias

from schemathesis import APIOperation, Case

Operation: TypeAlias = "APIOperation[Any, Any, Any, Any]"


def name_of(operation: Operation) -> str:
    return str(operation.definition.raw.get("operationId", operation.label))


def has_its_own_method(case: Case[Any]) -> bool:
    """Schemathesis also sends an operation's request with other methods, to see them refused."""
    return str(case.method).upper() == str(case.operation.method).upper()


def is_added_example(case: Case[Any]) -> bool:
    """Schemathesis says how it made each case of its own, so the others are the hooks'."""
    return case.meta is None


def is_well_formed(case: Case[Any]) -> bool:
    return case.meta is None or case.meta.generation.mode.is_positive


def is_for_coverage(case: Case[Any]) -> bool:
    return case.meta is not None and case.meta.phase.name.value == "coverage"
