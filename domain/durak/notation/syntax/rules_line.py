"""The `Rules` line, as in `perevodnoy order=open deck_size=24`."""

import re
from typing import Any

from durak.errors import InvalidInput
from durak.model.options import CLAIM, ON_TIMEOUT, OPTION_SPECS, PRESETS, Options, resolve_options
from durak.notation.faults import inert, unreadable
from durak.notation.words import Line, suggestion, without_full_stop

_CONSTANTS = {"true": True, "false": False, "null": None}
_RUSSIAN_PRESETS = {
    "простой": "basic",
    "подкидной": "podkidnoy",
    "переводной": "perevodnoy",
    "классический": "classic",
}
# A request to create a game has these beside `on_timeout`, so they are easily copied with it.
_NOT_WRITTEN = {
    "seconds_per_move": "A text has no times",
    "min_players": "The Players line names those who played",
}


def read_rules(line: Line, players: int) -> Options:
    text = " ".join(word.keyword or word.text for word in without_full_stop(line.words))
    text = re.sub(" ?([=+]) ?", r"\1", text.replace(",", " ").replace(";", " "))
    chosen: dict[str, Any] = {}
    for setting in text.split():
        name, value = _setting(line.number, setting)
        if chosen.setdefault(name, value) != value:
            raise unreadable(line.number, f"{name} is given twice: keep one.")
    if chosen.setdefault("players", players) != players:
        detail = f"The Players line names {players} players: leave players= out."
        raise unreadable(line.number, detail)
    on_timeout = chosen.pop("on_timeout", CLAIM)
    try:
        return resolve_options(chosen)._replace(on_timeout=on_timeout)
    except InvalidInput as error:
        raise unreadable(line.number, str(error)) from None


def written_rules(options: Options) -> str:
    """The preset, and what differs from it."""
    usual, settings = PRESETS[options.preset].options, [options.preset]
    for name in OPTION_SPECS:
        value = getattr(options, name)
        if name != "players" and value != getattr(usual, name):
            settings.append(f"{name}={'null' if value is None else str(value).lower()}")
    if options.on_timeout != CLAIM:
        settings.append(f"on_timeout={options.on_timeout}")
    if options.packs:
        settings.append(f"packs={'+'.join(options.packs)}")
    return " ".join(settings)


def _setting(line: int, setting: str) -> tuple[str, object]:
    name, equals, value = setting.partition("=")
    if name == "on_timeout":
        return name, _on_timeout(line, value)
    if name in _NOT_WRITTEN:
        raise unreadable(line, f"{_NOT_WRITTEN[name]}: leave {name} out.")
    if not equals and name in ON_TIMEOUT:
        raise unreadable(line, f"'{name}' is not a preset. Did you mean on_timeout={name}?")
    if not equals and name in OPTION_SPECS:
        example = str(OPTION_SPECS[name].values[-1]).lower()
        raise unreadable(line, f"{name} needs a value, as in {name}={example}.")
    if not equals:
        if name not in PRESETS and name not in _RUSSIAN_PRESETS:
            mend = suggestion(name, PRESETS, or_else=_RUSSIAN_PRESETS)
            raise unreadable(line, f"'{inert(name)}' is not a preset. {mend}")
        return "preset", _RUSSIAN_PRESETS.get(name, name)
    if name == "packs":
        return name, value.split("+")
    if name not in OPTION_SPECS:
        mend = suggestion(name, [*OPTION_SPECS, "on_timeout", "packs"])
        raise unreadable(line, f"'{inert(name)}' is not an option. {mend}")
    return name, int(value) if re.fullmatch("[0-9]{1,9}", value) else _CONSTANTS.get(value, value)


def _on_timeout(line: int, value: str) -> str:
    if value not in ON_TIMEOUT:
        problem = f"cannot be '{inert(value)}'" if value else "needs a value"
        raise unreadable(line, f"on_timeout {problem}. {suggestion(value, ON_TIMEOUT)}")
    return value
