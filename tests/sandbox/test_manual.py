"""The two client tests that open docs/contract-testing.md, as they stand there."""

import shutil

from tests.contract.tools import documented, run
from tests.support.needs import need


def test_the_pytest_example(tmp_path):
    source = documented("python", "import Sandbox")
    (tmp_path / "test_client.py").write_text(source)
    assert len(source.splitlines()) < 30
    assert "2 passed" in run("pytest", "-q", "test_client.py", cwd=tmp_path)


def test_the_node_example_passes_and_fails_a_client_with_no_idempotency_key(tmp_path):
    node, source = need(shutil.which("node"), "Node"), documented("js", "node:test")
    assert len(source.splitlines()) < 30
    (tmp_path / "right.test.mjs").write_text(source)
    (tmp_path / "wrong.test.mjs").write_text(source.replace("Idempotency-Key", "X-Nothing"))
    for name, outcome in (("right", "# pass 1"), ("wrong", "# fail 1")):
        command = f"{node} --test --test-reporter=tap {name}.test.mjs"
        assert outcome in run("sh", "-c", f"{'! ' * (name == 'wrong')}{command}", cwd=tmp_path)
