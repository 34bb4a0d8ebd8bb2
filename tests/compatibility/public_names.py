"""The public names and the commands as plain data, and what a later release has lost of them."""

import inspect
from importlib import import_module

import click

from durak_api.cli import main

MODULES = (
    "durak",
    "durak.packs",
    "durak.notation",
    "durak_api",
    "durak_api.environment",
    "durak_api.testing",
)
_BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
# A program gets these from the library, and never calls their constructors.
_HANDED_OUT = ("durak_api.Seat", "durak_api.Keyring")


def _is_ours(value):
    return (getattr(value, "__module__", None) or "").startswith("durak")


def _is_function(value):
    return inspect.isroutine(value) and callable(value)  # a cached property passes for a routine


def _parameters(function):
    """Each as its name, its kind and, if it has one, its default."""
    return [
        [p.name, p.kind.name, *([] if p.default is p.empty else [repr(p.default)])]
        for p in inspect.signature(function).parameters.values()
    ]


def _members(cls):
    ours = [base for base in cls.__mro__ if _is_ours(base)]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    special = ("__enter__", "__exit__", "__iter__")
    return sorted(name for name in names if not name.startswith("_") or name in special)


def _described(name, value):
    """Yields names, each with its parameters or, if it is not called, with `None`."""
    if inspect.ismodule(value):
        yield name, None
        for member, item in vars(value).items():
            is_own_class = inspect.isclass(item) and item.__module__ == value.__name__
            if is_own_class or (member.isupper() and _is_ours(item)):
                yield from _described(f"{name}.{member}", item)
    elif inspect.isclass(value) and _is_ours(value):
        is_made = inspect.isfunction(value.__init__) or inspect.isfunction(value.__new__)
        yield name, _parameters(value) if is_made and name not in _HANDED_OUT else None
        for member in _members(value):
            item = getattr(value, member, None)
            yield f"{name}.{member}", _parameters(item) if _is_function(item) else None
    else:
        yield name, _parameters(value) if _is_function(value) else None


def public_names():
    found = {}
    for module in map(import_module, MODULES):
        for name in module.__all__:
            found.update(_described(f"{module.__name__}.{name}", getattr(module, name)))
    return found


def lost_calls(released, todays):
    """The ways in which a call that suited the released parameters may fail or differ today."""
    by_name = {name: (place, kind, default) for place, (name, kind, *default) in enumerate(todays)}
    for place, (name, kind, *default) in enumerate(released):
        if name not in by_name:
            yield f"{name} is gone"
            continue
        new_place, new_kind, new_default = by_name.pop(name)
        if new_kind not in (kind, "POSITIONAL_OR_KEYWORD"):
            yield f"{name} is now {new_kind}"
        elif kind in _BY_POSITION and new_place != place:
            yield f"{name} has moved"
        if default and new_default != default:
            yield f"{name} has lost its default"
    for name, (_, kind, default) in by_name.items():
        if not default and not kind.startswith("VAR_"):
            yield f"{name} is new and required"


def commands(command=main, path="durak"):
    """Each command's flags and arguments. An argument is known by its place."""
    context = click.Context(command)
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    inputs = {}
    for p in command.params:
        names = [f"argument {arguments.index(p) + 1}"] if p in arguments else p.opts
        for name in (*names, *p.secondary_opts):
            inputs[name] = {
                "values": 0 if getattr(p, "is_flag", False) else p.nargs,
                "repeats": p.multiple,
                "required": p.required,
                "choices": [str(choice) for choice in getattr(p.type, "choices", ())],
            }
    found = {path: inputs}
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            found |= commands(command.get_command(context, name), f"{path} {name}")
    return found


def _takes_as_many(old, new):
    return new == old or (old, new) == (1, -1)  # click's -1 is any number of arguments


def lost_inputs(released, todays):
    """The ways in which a command line that suited the release may be refused today."""
    for name, old in released.items():
        new = todays.get(name)
        if new is None:
            yield f"{name} is gone"
        elif not _takes_as_many(old["values"], new["values"]) or (
            old["repeats"] and not new["repeats"]
        ):
            yield f"{name} takes another number of values"
        elif new["choices"] and not (old["choices"] and set(old["choices"]) <= set(new["choices"])):
            yield f"{name} has lost a choice"
    for name, new in todays.items():
        if new["required"] and not released.get(name, {}).get("required"):
            yield f"{name} is now required"
