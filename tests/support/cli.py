import subprocess

from click.testing import CliRunner

from durak_api.cli import main
from scripts.harness.server import DURAK, clean_env


def durak(*arguments, **options):
    """Run a command in this process. A traceback fails the test."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def durak_process(*arguments, cwd, env=None, **options):
    return subprocess.run(
        [*DURAK, *map(str, arguments)],
        cwd=cwd,
        env=clean_env() | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )
