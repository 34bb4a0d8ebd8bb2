import click

from durak_api.cli.common import db_option, key_file_option, one_line_errors
from durak_api.keyfile import load_signer, replace_key
from durak_api.settings import Settings


@click.group("keys")
def command() -> None:
    """Show or replace the signing key."""


@command.command()
@db_option
@key_file_option
def show(db: str | None, key_file: str | None) -> None:
    """Print the public key, for `durak verify --key`."""
    with one_line_errors():
        settings = Settings.from_env(db=db, key_file=key_file)
        click.echo(load_signer(settings, create=False).public_key)


@command.command()
@db_option
@key_file_option
def rotate(db: str | None, key_file: str | None) -> None:
    """Replace the signing key, and print the new public key.

    Servers sign with it once they restart. Old public keys stay in /v1/keys.
    """
    with one_line_errors():
        settings = Settings.from_env(db=db, key_file=key_file)
        load_signer(settings, create=False)
        click.echo(replace_key(settings).public_key)
