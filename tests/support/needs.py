import os

import pytest


def need(found, name):
    """Skip visibly when a program is missing. In CI that is a failure."""
    if found:
        return found
    if os.environ.get("REQUIRE_ALL_TESTS"):
        pytest.fail(f"{name} is not installed, and REQUIRE_ALL_TESTS is set")
    pytest.skip(f"{name} is not installed")
