"""The manual's packs work as they stand, and its reference leaves nothing out."""

import dataclasses
import re

import pytest

from durak import packs
from durak.model import state
from durak.model.chance import Chance
from durak.model.commands import CreateGame
from durak.packs import Example, questions
from durak.rules import CATALOGUE
from scripts.generate import ROOT
from tests.support.cli import durak
from tests.support.house_rules import FOLDER

GUIDE, REFERENCE = (
    (ROOT / "docs" / name).read_text("utf-8") for name in ("house-rules.md", "pack-reference.md")
)
PACKS = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
SHOWN = {
    "Sight": questions.Sight,
    "Bout": state.Bout,
    "Tally": state.Tally,
    "Deal": state.Deal,
    "Round": state.Round,
    "Ending": questions.Ending,
    "Rules": questions.Rules,
    "State": state.State,
    "Start": questions.BoutStart,
    "Chance": Chance,
    "Table": CreateGame,
    "Standing": questions.Standing,
    "Signing": questions.Signing,
}


def section(title):
    return re.search(f"^#+ {title}\n(.*?)(?=^## |^### |\\Z)", REFERENCE, re.DOTALL | re.MULTILINE)[
        1
    ]


@pytest.mark.parametrize("source", PACKS, ids=range(len(PACKS)))
def test_a_pack_in_the_guide_passes_its_trial(write_pack, source):
    assert durak("rules", "test", write_pack(source, "guide"), "--rounds", 20).exit_code == 0


def test_the_worked_move_is_the_example_file():
    assert (FOLDER / "swap_trump.py").read_text("utf-8") in PACKS


@pytest.mark.parametrize("title", SHOWN)
def test_the_reference_lists_exactly_what_a_rule_is_shown(title):
    shown = SHOWN[title]
    names = {*getattr(shown, "__annotations__", ()), *vars(shown)} - {"with_round"}
    first_cells = "".join(re.findall(r"^\| (.*?) \|", section(title), re.MULTILINE))
    assert set(re.findall(r"`(\w+)[`(]", first_cells)) == {n for n in names if n[0] != "_"}


def test_the_reference_names_every_question_and_every_rule_that_a_procedure_replaces():
    for name, question in vars(questions).items():
        if isinstance(question, questions.Question):
            [row] = re.findall(rf"^\| [^|]*`{name}`[^|]*\|.*", REFERENCE, re.MULTILINE)
            if question.kind == "procedure" and question is not questions.LIMIT:
                rules = (r for r in CATALOGUE.values() if question in r.questions)
                listed = re.findall(r"`([a-z]+(?:-[a-z]+)+)`", row)
                assert listed == [rule.id for rule in rules if not rule.replaces], name


def test_the_manual_names_every_public_name_and_every_argument_of_an_example():
    assert [n for n in packs.__all__ if not re.search(rf"\b{n}\b", GUIDE + REFERENCE)] == []
    arguments = [field.name for field in dataclasses.fields(Example)]
    assert [name for name in arguments if not re.search(rf"\b{name}\b", section("Examples"))] == []
