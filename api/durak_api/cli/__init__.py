"""The `durak` command. Each subcommand is the `command` of its module in `commands`."""

import importlib
from typing import Any

import click

from durak_api.cli.exit_codes import conventional_exit_codes, exit_at_a_closed_pipe

_COMMANDS = (
    "serve",
    "sandbox",
    "play",
    "replay",
    "verify",
    "check",
    "conform",
    "export",
    "audit",
    "solve",
    "arena",
    "rules",
    "moderate",
    "store",
    "keys",
)


class _LazyGroup(click.Group):
    """Imports only the subcommand that runs: `serve` must fork before the store is imported."""

    def main(self, *args: Any, **options: Any) -> Any:
        with conventional_exit_codes():
            return super().main(*args, **options)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with exit_at_a_closed_pipe():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with exit_at_a_closed_pipe():
            return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.commands.{cmd_name}").command
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="durak-engine")
def main() -> None:
    """A Durak referee: serve, play, replay and audit games."""
