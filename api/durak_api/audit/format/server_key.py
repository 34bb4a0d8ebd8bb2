"""The server's signing key: in a file that only its owner can read, never in the database."""

import contextlib
import os
import tempfile
from pathlib import Path

from durak.text import decode_text
from durak_api.audit.format.signing import Signer
from durak_api.settings import Settings, SetupError, user_path
from durak_api.util.locations import is_meant_for_a_server


def server_key_path(settings: Settings) -> Path:
    if settings.key_file:
        return user_path(settings.key_file)
    if is_meant_for_a_server(settings.db):
        return Path("durak.key")
    return user_path(settings.db + ".key")


def load_signer(settings: Settings, *, create: bool) -> Signer:
    path = server_key_path(settings)
    try:
        if settings.signing_key:
            return Signer.parse(settings.signing_key)
        if create and not path.exists():
            _write_new_key(path, replace=False)
        return Signer.parse(decode_text(path.read_bytes(), errors="replace"))
    except OSError as error:
        advice = "Name another with --key-file or DURAK_KEY_FILE."
        raise SetupError(f"Cannot use the signing key {path}: {error.strerror}. {advice}") from None
    except ValueError as error:
        source = "DURAK_SIGNING_KEY" if settings.signing_key else path
        raise SetupError(f"{source} is {error}.") from None


def replace_server_key(settings: Settings) -> Signer:
    if settings.signing_key:
        raise SetupError("The key comes from DURAK_SIGNING_KEY: replace it there.")
    try:
        _write_new_key(server_key_path(settings), replace=True)
    except OSError as error:
        raise SetupError(f"Cannot write {server_key_path(settings)}: {error.strerror}.") from None
    return load_signer(settings, create=False)


def _write_new_key(path: Path, *, replace: bool) -> None:
    """The file appears whole or not at all, so servers that start together agree on one key."""
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=path.name + ".")  # owner-only
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(Signer.generate().to_pem())
            file.flush()
            os.fsync(file.fileno())
        if replace:
            draft.replace(path)
        else:
            with contextlib.suppress(FileExistsError):
                os.link(draft, path)
    finally:
        draft.unlink(missing_ok=True)
