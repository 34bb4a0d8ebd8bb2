import click

from durak_api.application.app import DurakApplication
from durak_api.audit.format.server_key import load_signer, replace_server_key
from durak_api.cli.common import db_option, key_file_option, one_line_errors
from durak_api.service.server_keys import publish_server_key
from durak_api.settings import Settings
from durak_api.store import open_for
from durak_api.store.purpose import Purpose
from durak_api.util.times import format_time, now_ms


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

    It joins the old public keys in /v1/keys at once. Servers sign with it when they restart.
    """
    with one_line_errors():
        settings = Settings.from_env(db=db, key_file=key_file)
        load_signer(settings, create=False)
        with open_for(Purpose.MAINTAIN, settings.db) as store:
            public_key = replace_server_key(settings).public_key
            publish_server_key(DurakApplication(store=store), public_key, format_time(now_ms()))
        click.echo(public_key)
