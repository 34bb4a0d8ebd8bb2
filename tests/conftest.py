import gc
import random
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

from durak_api.store.postgres import connections as postgres_connections
from durak_api.store.sqlite import store as sqlite_store
from durak_api.testing import Sandbox
from scripts.harness.postgres import Cluster, find_postgres
from scripts.harness.seeding import reseed, seeded_processes
from scripts.harness.server import Server
from tests.support.api import Api
from tests.support.house_rules import example_packs  # noqa: F401  (a fixture)
from tests.support.needs import need
from tests.support.packs import write_pack  # noqa: F401  (a fixture)
from tests.support.quick import TESTS, is_in_a_quick_folder, is_quick
from tests.support.sizes import sized

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=sized(20, full=60),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="only the rules, the verifier and the API on SQLite"
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of --quick")
    config.addinivalue_line("markers", "bulk: a sample of what `python -m scripts.bulk` runs whole")


def pytest_ignore_collect(collection_path, config):
    """Saves importing what `--quick` would not run."""
    is_left_out = collection_path.parent == TESTS and not is_in_a_quick_folder(collection_path)
    return True if config.getoption("quick") and is_left_out else None


def pytest_collection_modifyitems(config, items):
    for test in items:
        if is_hypothesis_test(test.obj):
            test.add_marker("bulk")
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[test for test in items if not is_quick(test)])
        items[:] = filter(is_quick, items)


def pytest_collection_finish():
    """Or each full collection of garbage would pause the servers in this process for a second."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)  # as in the real server


@pytest.fixture(scope="session", autouse=True)
def _seeded_processes(tmp_path_factory):
    with seeded_processes(tmp_path_factory.mktemp("luck")):
        yield


@pytest.fixture(autouse=True)
def _luck_of_its_own(request):
    """Every deal follows from the test's name, in any process and whatever ran before."""
    reseed(request.node.nodeid)
    random.seed(request.node.nodeid)


@pytest.fixture(scope="session")
def cluster(pytestconfig):
    if pytestconfig.getoption("quick"):
        pytest.skip("--quick uses no PostgreSQL")
    with Cluster(need(find_postgres(), "PostgreSQL"), fsync=False) as running:
        yield running


@pytest.fixture
def sqlite_db(tmp_path):
    return str(tmp_path / "durak.db")


@pytest.fixture
def postgres_db(cluster):
    url = cluster.new_database()
    yield url
    cluster.sql(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def db(request):
    """A test that uses this, or `api` or `start_api`, runs once on each store."""
    return request.getfixturevalue(f"{request.param}_db")


@pytest.fixture
def start_api(db, tmp_path, monkeypatch):
    """Starts one more application, in this process, on the test's database."""
    # On a busy machine a lock can take longer than the second after which a store gives up.
    monkeypatch.setattr(sqlite_store, "PATIENCE_SECONDS", 20)
    monkeypatch.setattr(postgres_connections, "PATIENCE_SECONDS", 20)
    monkeypatch.setattr(postgres_connections, "_SILENCE_SECONDS", 25)
    with ExitStack() as started:
        yield lambda **settings: started.enter_context(Api(db, tmp_path, **settings))


@pytest.fixture
def api(start_api):
    return start_api()


@pytest.fixture
def start_server(tmp_path):
    """Starts a real `durak serve` on a given database."""
    with ExitStack() as started:
        yield lambda db, **options: started.enter_context(Server(db, tmp_path, **options))


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """One real server on SQLite, for tests that neither stop nor reconfigure it."""
    folder = tmp_path_factory.mktemp("server")
    with Server(str(folder / "durak.db"), folder) as server:
        yield server


@pytest.fixture(scope="session")
def _running_sandbox():
    with Sandbox() as running:
        yield running


@pytest.fixture
def sandbox(_running_sandbox):
    """An empty server whose clock stands still, for tests that would otherwise have to wait."""
    _running_sandbox.reset()
    return _running_sandbox
