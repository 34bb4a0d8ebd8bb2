import click

from durak_api.cli.common import one_line_errors, rule_pack_option
from durak_api.sandbox import MAX_SEED


@click.command("sandbox")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    show_default=True,
    help="0 picks a free port.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, MAX_SEED),
    default=0,
    show_default=True,
    help="Decides every id, token, deal and bot's move.",
)
@rule_pack_option
@click.option(
    "--until-input-ends",
    is_flag=True,
    help="Stop when standard input closes, so that the sandbox ends with the test that started it.",
)
def command(
    host: str, port: int, seed: int, rule_packs: tuple[str, ...], until_input_ends: bool
) -> None:
    """Run a throwaway server for a client's tests.

    The first line of output is JSON with its url. The routes under /sandbox control its time, luck
    and faults, and report the client's mistakes. It reads no DURAK_ setting.
    """
    from durak_api.sandbox.serving import serve_sandbox  # `durak --help` need not load gevent

    with one_line_errors():
        serve_sandbox(host, port, seed, rule_packs, until_input_ends=until_input_ends)
