"""Finding rule packs by their modules, and loading them for the games of this process."""

from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import TypeAlias

from durak.errors import InvalidInput, PackError
from durak.model.events import PackId
from durak.packs.trial import try_pack
from durak.rules.packs import LOADED, Pack

PackSource: TypeAlias = Pack | ModuleType | str
_TRIAL_ROUNDS = 20
_MODULES: dict[Pack, str] = {}  # so that a pickled game can say what to import


def pack_in(source: PackSource) -> Pack:
    """The pack itself, or the one that a module, or the module of this name, calls `pack`."""
    if isinstance(source, str):
        try:
            source = import_module(source)
        except PackError:
            raise
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            raise PackError(
                f"The pack module {source!a:.80} cannot be imported. {cause}"
            ) from error
    pack = getattr(source, "pack", source)
    if not isinstance(pack, Pack):
        named = getattr(source, "__name__", source)
        raise PackError(
            f"{named!a:.80} has no pack: end it with pack = Pack(name, version, [...])."
        )
    if isinstance(source, ModuleType):
        _MODULES[pack] = source.__name__
    return pack


def load_packs(sources: Iterable[PackSource]) -> list[Pack]:
    """Try each pack, and let games in this process use it."""
    one = isinstance(sources, str)
    packs = list(dict.fromkeys(map(pack_in, [str(sources)] if one else sources)))
    owners: dict[str, str] = {}
    for index, pack in enumerate(packs):
        if any(other.id == pack.id for other in packs[:index]):
            raise PackError(f"Two packs are both {pack}.")
        if LOADED.get(pack.id) is not pack:
            try_pack(pack, _TRIAL_ROUNDS)
        moves = (f"the move {move.name}" for move in pack.house_moves)
        for name in (*(rule.id for rule in pack.rules), *moves):
            if owners.setdefault(name, pack.name) != pack.name:
                raise PackError(f"The packs {owners[name]} and {pack.name} both have {name}.")
    LOADED.update((pack.id, pack) for pack in packs)
    return packs


def module_of(pack: PackId) -> str | None:
    """The module that this loaded pack was taken from or, failing that, defined in."""
    loaded = LOADED[pack]
    if loaded in _MODULES:
        return _MODULES[loaded]
    homes: Iterable[str] = (rule.code.__module__ for rule in loaded.declared)
    for name in homes:
        with suppress(PackError):
            if pack_in(name) is loaded:
                return name
    return None


def chosen_packs(names: Iterable[str], offered: Iterable[Pack]) -> tuple[PackId, ...]:
    """Where several versions have a name, a new game takes the one that was given last."""
    by_name = {pack.name: pack.id for pack in offered}
    for name in names:
        if name not in by_name:
            known = ", ".join(by_name) or "none is loaded"
            raise InvalidInput(f"{name!a:.70} is not one of the rule packs here: {known}.")
    return tuple(by_name[name] for name in names)
