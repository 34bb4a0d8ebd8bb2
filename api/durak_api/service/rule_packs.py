"""Loading the rule packs that an operator or a user names on a command line."""

import sys
from collections.abc import Iterable
from pathlib import Path

from durak.packs import Pack
from durak.packs.loading import load_packs


def load_rule_packs(names: Iterable[str]) -> list[Pack]:
    return load_packs(list(map(importable, names)))


def importable(name: str) -> str:
    """The module's name, given that or its file's. It may then be in the current folder."""
    is_file = name.endswith(".py")
    folder = str(Path(name).parent.resolve() if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)  # last, so that no file there can stand in for one of ours
    return Path(name).stem if is_file else name
