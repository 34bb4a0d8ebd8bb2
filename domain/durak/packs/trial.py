"""What a rule pack must pass before any game may use it."""

import random
import re
from collections.abc import Iterator
from itertools import cycle, product
from typing import Any

from durak import rules
from durak.engine import seating
from durak.engine.examples import mismatches, options_of
from durak.engine.invariants import checked
from durak.engine.referee import Referee
from durak.errors import DurakError, PackError, Refusal
from durak.model.cards import cards_in
from durak.model.chance import Chance, StatedChance
from durak.model.commands import Act, CreateGame, Join, TableCommand
from durak.model.evolve import replay
from durak.model.options import PRESETS, Options, resolve_options
from durak.model.state import State
from durak.rules import questions as q
from durak.rules.book import Rulebook
from durak.rules.chapters import house_rules
from durak.rules.packs import Pack, has_effects
from durak.rules.rule import Rule

_MOST_MOVES_IN_A_ROUND = 50_000


def try_pack(pack: Pack, rounds: int) -> None:
    """Raise `PackError`, with the reason, unless it is well formed and plays soundly."""
    try:
        _check_declarations(pack)
        for rule in pack.rules:
            _check_examples(pack, rule)
        for seed, options in zip(range(rounds), cycle(_rule_sets(pack)), strict=False):
            _play_round(_book(pack, options), seed)
    except DurakError as error:
        cause = f" It said: {error.__cause__}" if error.__cause__ else ""
        raise PackError(f"The pack {pack} is refused. {error}{cause}") from error


def _check_declarations(pack: Pack) -> None:
    seen = {*rules.CATALOGUE, *(rule.id for rule in house_rules.chapter.rules)}
    if not pack.declared:
        raise PackError("It has no rules.")
    for rule in pack.declared:
        if not re.fullmatch("[a-z][a-z0-9]*(-[a-z0-9]+)*", rule.id):
            raise PackError(f"{rule.id!a:.70} is no id: use lower-case words joined by hyphens.")
        if rule.id in seen:
            raise PackError(f"The id {rule.id} is taken already.")
        seen.add(rule.id)
        if not rule.questions or not all(isinstance(each, q.Question) for each in rule.questions):
            hint = "such as questions.DEFEND, or a house move's allowed or effects"
            raise PackError(f"{rule.id} must name what it decides, {hint}.")
        if not rule.examples:
            raise PackError(f"{rule.id} has no example.")
        _check_replacement(rule)
    _check_house_moves(pack)


def _check_house_moves(pack: Pack) -> None:
    names = [move.name for move in pack.house_moves]
    for move in pack.house_moves:
        if names.count(move.name) > 1:
            raise PackError(f"Two of its moves are named {move.name}.")
        if sum(move.effects in rule.questions for rule in pack.declared) != 1:
            raise PackError(f"The move {move.name} needs exactly one rule for its effects.")


def _check_replacement(rule: Rule[Any]) -> None:
    if rule.replaces is None:
        procedures = (each for each in rule.questions if each.kind == "procedure")
        if any(each is not q.LIMIT and not has_effects(each) for each in procedures):
            raise PackError(f"{rule.id} is a procedure, so it must name the rule that it replaces.")
    elif rule.replaces not in rules.CATALOGUE:
        raise PackError(f"{rule.id} replaces {rule.replaces!a:.70}, which is no built-in rule.")
    elif not set(rule.questions) & set(rules.CATALOGUE[rule.replaces].questions):
        raise PackError(f"{rule.id} does not decide what {rule.replaces} decides.")


def _check_examples(pack: Pack, rule: Rule[Any]) -> None:
    for example in rule.examples:
        where = f"The example '{example.title}' of {rule.id}"
        try:
            found = mismatches(example, _book(pack, options_of(example)))
        except DurakError as error:
            raise PackError(f"{where} cannot be played. {error}") from error.__cause__
        except Exception as error:
            raise PackError(f"{where} cannot be played.") from error
        if found:
            expected = {"refused": None, **example.then}
            faults = (f"{name} is {found[name]!r}, not {expected[name]!r}" for name in found)
            raise PackError(f"{where} fails: {'; '.join(faults)}.")


def _rule_sets(pack: Pack) -> Iterator[Options]:
    """Those of its examples, and then every preset at tables of several sizes."""
    yield from dict.fromkeys(options_of(each) for rule in pack.rules for each in rule.examples)
    for players, preset in product((2, 3, 4, 6), PRESETS):
        yield resolve_options({"preset": preset, "players": players})
    yield resolve_options({"preset": "classic", "players": 4, "teams": True, "transfer": True})


def _book(pack: Pack, options: Options) -> Rulebook:
    return rules.CATALOGUE.rulebook(options._replace(packs=(pack.name,)), None, (pack,))


def _play_round(book: Rulebook, seed: int) -> None:
    rng, referee = random.Random(seed), Referee(book)
    chance = StatedChance({1: rng.randbytes(32)}, {})
    try:
        state = replay(seating.create(book, CreateGame("trial", book.options, "")))
    except Refusal:
        return  # the pack is not for such tables
    for _ in range(book.options.players):
        state = _after(referee, state, Join("Player"), chance)
    for _ in range(_MOST_MOVES_IN_A_ROUND):
        if state.rounds_played:
            return
        if state.winners is not None:
            table = f"{book.options.preset} for {book.options.players}"
            raise PackError(f"Every round of a game of {table} was voided.")
        state = _after(referee, state, _random_move(referee, state, rng), chance)
    raise PackError(f"A round of {book.options.preset} did not end.")


def _after(referee: Referee, state: State, command: TableCommand, chance: Chance) -> State:
    return replay(checked(state, lambda: referee.decide(state, command, chance)), state)


def _random_move(referee: Referee, state: State, rng: random.Random) -> Act:
    legal = [referee.legal_actions(state, seat) for seat in range(len(state.players))]
    turn = referee.turn(state)
    if turn is None or not legal[turn]:
        where = f"{referee.book.options.preset} with {_in_words(state)}"
        raise PackError(f"Seat {turn} has the turn and no legal move, in {where}.")
    seat = rng.choice([seat for seat, actions in enumerate(legal) if actions])
    return Act(seat, rng.choice(legal[seat]))


def _in_words(state: State) -> str:
    round = state.round
    assert round is not None
    hands = " / ".join(" ".join(cards_in(hand)) or "none" for hand in round.hands)
    table = " ".join("/".join(filter(None, pair)) for pair in round.bout.pairs()) or "empty"
    return f"hands {hands}, table {table}, trump {round.deal.trump_card}, pile {len(round.pile)}"
