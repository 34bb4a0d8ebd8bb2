"""What `--quick` runs: the tests in these folders, unless they use PostgreSQL or are marked `slow`.

Mark a test there `slow` if it takes more than about two seconds.
"""

from pathlib import Path

TESTS = Path(__file__).parents[1]
QUICK_FOLDERS = ("rules", "house_rules", "notation", "audit", "application", "http", "tokens")


def is_in_a_quick_folder(path):
    return any(path.is_relative_to(TESTS / name) for name in QUICK_FOLDERS)


def is_quick(test):
    parameters = test.callspec.params if hasattr(test, "callspec") else {}
    uses_postgres = "cluster" in test.fixturenames or parameters.get("db") == "postgres"
    is_slow = test.get_closest_marker("slow")
    return is_in_a_quick_folder(test.path) and not uses_postgres and not is_slow
