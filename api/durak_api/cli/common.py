"""What the subcommands share: options, and errors as one line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import click

from durak.errors import DurakError
from durak_api.util.printable import printable

db_option = click.option(
    "--db",
    metavar="PATH_OR_URL",
    help="An SQLite file or a postgresql:// URL.  [default: DURAK_DB, or durak.db]",
)
key_file_option = click.option(
    "--key-file",
    metavar="PATH",
    help="The server's signing key.  "
    "[default: DURAK_KEY_FILE, or the SQLite file's name with .key]",
)
rule_pack_option = click.option(
    "--rule-pack",
    "rule_packs",
    metavar="MODULE",
    multiple=True,
    help="Load a pack of house rules, by its module's name or its .py file. May be repeated.",
)


def game_id_in(text: str) -> str:
    """As people paste it: alone or in a link, and in either case. It is a click type."""
    if found := re.search(r"(?<![0-9a-z])[0-9a-f]{32}(?![0-9a-z])", text.lower()):
        return found[0]
    raise ValueError(f"{text!a:.60} has no whole game id, which is 32 hexadecimal digits.")


@contextmanager
def one_line_errors(exit_code: int = 1) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has gone, which is no error
    except (DurakError, OSError, UnicodeError) as error:
        click.echo(f"Error: {printable(error)}", err=True)
        raise SystemExit(exit_code) from None
