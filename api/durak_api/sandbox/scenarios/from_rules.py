"""A scenario for each of the rules' worked examples that a server can play as it is written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, dropwhile, pairwise
from typing import Any

from durak.engine.examples import mismatches, options_of, play_out, revision_for, steps_of
from durak.engine.referee import Referee
from durak.errors import DurakError
from durak.model.actions import ANY_MOVE
from durak.model.options import CLAIM
from durak.rules import CATALOGUE
from durak.rules.example import Example
from durak.rules.packs import Pack
from durak.rules.rule import Rule
from durak_api.sandbox.scenarios.scenario import Scenario, is_bots_step, is_servers_step
from durak_api.service.state.turns import bot_to_move


def scenarios_of_rules(packs: Iterable[Pack]) -> Iterator[Scenario]:
    for rule in CATALOGUE.values():
        yield from _scenarios_of(rule, ())
    for pack in packs:
        for rule in pack.rules:
            yield from _scenarios_of(rule, (pack,))


def _scenarios_of(rule: Rule[Any], packs: tuple[Pack, ...]) -> Iterator[Scenario]:
    names = set[str]()
    for written in rule.examples:
        words = "-".join(re.findall(r"\w+", written.title.lower().replace("'", "")))
        choices = (f"{rule.id}.{words}" + (f"-{n}" if n > 1 else "") for n in count(1))
        names.add(name := next(each for each in choices if each not in names))
        # A server is given a position or a deck only in the open, as an arranged game.
        example = replace(written, arranged=bool(written.hands or written.deck))
        if packs:
            example = replace(example, rules={**example.rules, "packs": [p.name for p in packs]})
        revision = revision_for(rule, example)
        if _leaves_the_server_its_part(example) and _still_holds(example, revision, packs):
            yield Scenario(name, example, rule.id, revision)


def _leaves_the_server_its_part(example: Example) -> bool:
    """The server cuts for the deal, acts at each deadline, and chooses its own bots' moves."""
    steps = steps_of(example)
    if example.cuts or (example.then.get("refused") and steps and is_servers_step(steps[-1])):
        return False
    after_a_bot = dropwhile(lambda step: not is_bots_step(step), steps)
    if any(set(ANY_MOVE) & set(step.split()) and not is_bots_step(step) for step in after_a_bot):
        return False
    waits = (following for step, following in pairwise([*steps, ""]) if step.startswith("wait"))
    return example.on_timeout == CLAIM or all(following == "deadline" for following in waits)


def _still_holds(example: Example, revision: int, packs: tuple[Pack, ...]) -> bool:
    """A game from a position lasts one round and has no earlier bouts, which some examples need."""
    try:
        book = CATALOGUE.rulebook(options_of(example), revision, packs)
        state, refused = play_out(example, Referee(book))
    except DurakError:
        return False
    if refused and state is not None and bot_to_move(state) is not None:
        return False  # the bot would move first
    return not mismatches(example, book)
