"""Checks that the server can start, and prints the reason if it cannot."""

import contextlib
import sys

from durak.errors import PackError
from durak_api.audit.format.server_key import load_signer
from durak_api.http.client_keys import ClientKeys
from durak_api.http.limits import Limits
from durak_api.service.rule_packs import load_rule_packs
from durak_api.settings import Settings, SetupError
from durak_api.store import open_store
from durak_api.store.errors import StoreUnavailable


def check(settings: Settings) -> None:
    Limits(settings)
    ClientKeys(settings)
    with contextlib.redirect_stdout(sys.stderr):  # what a pack prints is no reason
        load_rule_packs(settings.rule_pack_modules)
    with open_store(settings.db) as store:
        try:
            store.check_ready()
        except StoreUnavailable as error:
            raise SetupError(f"Cannot write to the database {store.name}: {error}") from None
    load_signer(settings, create=True)


if __name__ == "__main__":
    try:
        check(Settings.from_env())
    except (SetupError, PackError) as fault:
        sys.stdout.buffer.write(str(fault).encode(errors="backslashreplace"))
        sys.exit(1)
