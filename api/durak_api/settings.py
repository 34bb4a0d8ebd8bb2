"""Configuration. Each field is also the variable `DURAK_<FIELD>`; see docs/operations.md."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from durak.errors import DurakError

_SWITCH = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}
_MAY_BE_ZERO = ("port", "trusted_proxies", "cache_events", "bot_pause_seconds", "idle_hours")
_CHOICES = {
    "create": ("anyone", "unlisted", "nobody"),
    "names": ("permanent", "erasable"),
    "log_level": ("debug", "info", "warning", "error"),
}


class SetupError(DurakError):
    """The program cannot start as it is configured. The message is one line."""


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    db: str = field(default="durak.db", repr=False)  # may hold a password
    workers: int = 1
    key_file: str = ""
    signing_key: str = field(default="", repr=False)
    rate_limit: bool = True
    create_limit: str = "60/minute"
    join_limit: str = "180/minute"
    analysis_limit: str = "30/minute"
    refusal_limit: str = "120/minute"
    max_streams: int = 5000
    max_streams_per_client: int = 100
    trusted_proxies: int = 0
    cache_events: int = 100_000
    heartbeat_seconds: float = 15.0
    stream_seconds: float = 3600.0
    outage_seconds: float = 1.0
    thinkers: int = 1
    bot_only_moves: float = 50.0
    bot_pause_seconds: float = 2.0
    rule_packs: str = ""  # modules, separated by commas
    log_level: str = "info"
    client_keys: str = field(default="", repr=False)  # separated by commas
    create: str = "anyone"
    names: str = "permanent"
    idle_hours: float = 0.0  # never

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if setting.type in (int, float):
                large_enough = value >= 0 if setting.name in _MAY_BE_ZERO else value > 0
                if not (large_enough and value < (65536 if setting.name == "port" else 2**31)):
                    raise SetupError(f"{variable(setting.name)} cannot be {value}.")
        for name, choices in _CHOICES.items():
            if getattr(self, name).lower() not in choices:
                raise SetupError(f"{variable(name)} must be one of {', '.join(choices)}.")

    @property
    def rule_pack_modules(self) -> list[str]:
        return _items(self.rule_packs)

    @property
    def client_key_list(self) -> list[str]:
        return _items(self.client_keys)

    @property
    def has_erasable_names(self) -> bool:
        return self.names.lower() == "erasable"

    @classmethod
    def from_env(cls, env: Mapping[str, str] = os.environ, **given: Any) -> Self:
        """Settings from the environment. A value in `given` that is not `None` wins."""
        values = {name: value for name, value in given.items() if value is not None}
        for setting in fields(cls):
            text = env.get(variable(setting.name), "").strip()
            if text and setting.name not in values:
                kind: Any = setting.type
                try:
                    values[setting.name] = _SWITCH[text.lower()] if kind is bool else kind(text)
                except (KeyError, ValueError):
                    wanted = {bool: "on or off", int: "a whole number", float: "a number"}[kind]
                    message = f"{variable(setting.name)} must be {wanted}, not {text!a:.40}."
                    raise SetupError(message) from None
        return cls(**values)


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def variable(setting: str) -> str:
    return f"DURAK_{setting.upper()}"


def is_postgres(location: str) -> bool:
    return location.startswith(("postgresql://", "postgres://"))


def user_path(text: str) -> Path:
    """A path as a person wrote it. Where no shell has expanded a leading `~`, this does."""
    try:
        return Path(text).expanduser()
    except RuntimeError:
        raise SetupError(f"{text} names a home folder that does not exist.") from None
