"""Reading the error responses of `openapi.yaml`."""

import re
from typing import NamedTuple

import yaml

from scripts.generate import ROOT


class ErrorResponse(NamedTuple):
    method: str
    path: str
    operation: dict
    status: int
    codes: list  # that its description lists
    examples: dict  # the bodies, by name
    headers: dict


def read_contract():
    return yaml.load((ROOT / "openapi.yaml").read_bytes(), yaml.CSafeLoader)


def error_responses(contract):
    for path, methods in contract["paths"].items():
        for method, operation in methods.items():
            for status, response in operation["responses"].items():
                if int(status) >= 400:
                    codes = re.findall(r"`(\w+)`", response["description"])
                    bodies, headers = _bodies(response, contract), response.get("headers", {})
                    yield ErrorResponse(
                        method, path, operation, int(status), codes, bodies, headers
                    )


def _bodies(response, contract):
    examples = response["content"]["application/problem+json"].get("examples", {})
    shared = {
        f"#/components/examples/{k}": v for k, v in contract["components"]["examples"].items()
    }
    return {
        name: (shared[example["$ref"]] if "$ref" in example else example)["value"]
        for name, example in examples.items()
    }
