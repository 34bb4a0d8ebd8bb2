import click

from durak.packs.loading import pack_in
from durak.packs.trial import try_pack
from durak_api.cli.common import one_line_errors
from durak_api.cli.display.painter import counted
from durak_api.service.rule_packs import importable
from durak_api.util.printable import printable


@click.group("rules")
def command() -> None:
    """Test a pack of house rules."""


@command.command()
@click.argument("module")
@click.option(
    "--rounds", type=click.IntRange(0, 10**6), default=500, show_default=True, help="To play."
)
def test(module: str, rounds: int) -> None:
    """Run a rule pack's examples, and play random rounds to find a stuck position.

    MODULE is its name, or its .py file. Exits with 1, and says why, if the pack is refused.
    """
    with one_line_errors():
        pack = pack_in(importable(module))
        try_pack(pack, rounds)
    examples = counted(sum(len(rule.examples) for rule in pack.rules), "example")
    played = f"{examples} and {counted(rounds, 'random round')}"
    click.echo(
        printable(f"The pack {pack}, with {counted(len(pack.rules), 'rule')}, passes {played}.")
    )
