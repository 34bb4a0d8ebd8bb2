import pytest

from tests.support.api import Http, Table


@pytest.fixture
def http(sandbox):
    with Http(sandbox.url) as client:
        yield client


@pytest.fixture
def table_in(sandbox, http):
    """Plays a scenario, and returns its table."""

    def play(name, **options):
        made = sandbox.scenario(name, **options)
        return Table(http, made["game"], dict(enumerate(made["tokens"])))

    return play


@pytest.fixture
def table(table_in):
    """Seat 0 is to lead at version 4, from 7S 7C 7D 9C 9D KS against 7H 8S 10C JC QD AD."""
    return table_in("lead")
