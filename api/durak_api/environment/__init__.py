"""Durak as a PettingZoo environment. docs/pettingzoo.md is the guide.

Only the names in `__all__` are public.
"""

try:
    from durak_api.environment.aec import DurakEnv, env
except ModuleNotFoundError as error:
    if error.name not in ("gymnasium", "numpy", "pettingzoo"):
        raise
    raise ModuleNotFoundError(
        'The environment needs PettingZoo: run pip install ".[pettingzoo]" in your clone.',
        name=error.name,
    ) from None

from durak_api.environment.actions import ACTIONS, CARDS

__all__ = ["ACTIONS", "CARDS", "DurakEnv", "env"]
