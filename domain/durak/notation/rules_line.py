"""The `Rules` line, as in `perevodnoy order=open deck_size=24`."""

import re
from typing import Any

from durak.errors import InvalidInput
from durak.model.options import OPTION_SPECS, PRESETS, Options, resolve_options
from durak.notation.faults import inert, unreadable
from durak.notation.words import Line, suggestion

_CONSTANTS = {"true": True, "false": False, "null": None}


def read_rules(line: Line, players: int) -> Options:
    text = " ".join(word.keyword or word.text for word in line.words)
    text = re.sub(" ?([=+]) ?", r"\1", text.replace(",", " ").replace(";", " "))
    chosen: dict[str, Any] = {}
    for setting in text.split():
        name, value = _setting(line.number, setting)
        if chosen.setdefault(name, value) != value:
            raise unreadable(line.number, f"{name} is given twice: keep one.")
    if chosen.setdefault("players", players) != players:
        detail = f"The Players line names {players} players: leave players= out."
        raise unreadable(line.number, detail)
    try:
        return resolve_options(chosen)
    except InvalidInput as error:
        raise unreadable(line.number, str(error)) from None


def written_rules(options: Options) -> str:
    """The preset, and what differs from it."""
    usual, settings = PRESETS[options.preset].options, [options.preset]
    for name in OPTION_SPECS:
        value = getattr(options, name)
        if name != "players" and value != getattr(usual, name):
            settings.append(f"{name}={'null' if value is None else str(value).lower()}")
    if options.packs:
        settings.append(f"packs={'+'.join(options.packs)}")
    return " ".join(settings)


def _setting(line: int, setting: str) -> tuple[str, object]:
    name, equals, value = setting.partition("=")
    if not equals and name in OPTION_SPECS:
        example = str(OPTION_SPECS[name].values[-1]).lower()
        raise unreadable(line, f"{name} needs a value, as in {name}={example}.")
    if not equals:
        if name not in PRESETS:
            raise unreadable(line, f"'{inert(name)}' is not a preset. {suggestion(name, PRESETS)}")
        return "preset", name
    if name == "packs":
        return name, value.split("+")
    if name not in OPTION_SPECS:
        mend = suggestion(name, [*OPTION_SPECS, "packs"])
        raise unreadable(line, f"'{inert(name)}' is not an option. {mend}")
    return name, int(value) if re.fullmatch("[0-9]{1,9}", value) else _CONSTANTS.get(value, value)
