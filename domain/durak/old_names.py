"""The module names that earlier releases had.

A pickle names each class by its module, and a rule pack may import a type for its annotations.
So when a module with such a class moves, its old name is added here and is never removed.
"""

import sys
from importlib import import_module

_MOVED = {
    "durak.actions": "durak.model.actions",
    "durak.cards": "durak.model.cards",
    "durak.chance": "durak.model.chance",
    "durak.commands": "durak.model.commands",
    "durak.events": "durak.model.events",
    "durak.game": "durak.library.game",
    "durak.imagining": "durak.library.imagining",
    "durak.log": "durak.library.event_log",
    "durak.options": "durak.model.options",
    "durak.solving": "durak.library.solving",
    "durak.state": "durak.model.state",
    "durak.views": "durak.engine.views",
    "durak.wire": "durak.model.wire",
}


def keep_old_names() -> None:
    for old, new in _MOVED.items():
        sys.modules[old] = import_module(new)
