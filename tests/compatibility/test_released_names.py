"""Each released name and flag still exists, and takes the arguments that it took."""

import json

import pytest

from tests.compatibility.public_names import commands, lost_calls, lost_inputs, public_names
from tests.support.released_stores import LIBRARIES

released = pytest.mark.parametrize("folder", LIBRARIES, ids=lambda folder: folder.name)


def losses(released, todays, compare):
    found = {name: ["it is gone"] for name in released if name not in todays}
    for name in released.keys() & todays.keys():
        if released[name] is not None:
            found[name] = list(compare(released[name], todays[name] or type(released[name])()))
    return {name: lost for name, lost in found.items() if lost}


@released
def test_every_released_name_takes_the_released_arguments(folder):
    pytest.importorskip("pettingzoo")
    names = json.loads((folder / "names.json").read_text())
    assert losses(names, public_names(), lost_calls) == {}


@released
def test_every_released_command_takes_the_released_flags(folder):
    assert losses(json.loads((folder / "commands.json").read_text()), commands(), lost_inputs) == {}


EITHER, KEYWORD = "POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY"
RULES, SEED = ["rules", EITHER, "'basic'"], ["seed", KEYWORD]


@pytest.mark.parametrize(
    ("todays", "lost"),
    [
        ([RULES, SEED, ["names", KEYWORD, "None"]], []),
        ([RULES], ["seed is gone"]),
        ([RULES, SEED, ["names", KEYWORD]], ["names is new and required"]),
        ([["names", EITHER, "None"], RULES, SEED], ["rules has moved"]),
        ([["rules", KEYWORD, "'basic'"], SEED], ["rules is now KEYWORD_ONLY"]),
        ([["rules", EITHER, "'classic'"], SEED], ["rules has lost its default"]),
    ],
)
def test_a_changed_signature_is_caught(todays, lost):
    assert list(lost_calls([RULES, SEED], todays)) == lost


@pytest.mark.parametrize(
    ("change", "lost"),
    [
        ({"choices": ["csv", "record", "xml"]}, []),
        ({"choices": ["csv"]}, ["--format has lost a choice"]),
        ({"values": 0}, ["--format takes another number of values"]),
        ({"values": 2}, ["--format takes another number of values"]),
        ({"required": True}, ["--format is now required"]),
    ],
)
def test_a_changed_flag_is_caught(change, lost):
    flag = {"values": 1, "repeats": False, "required": False, "choices": ["csv", "record"]}
    assert list(lost_inputs({"--format": flag}, {"--format": flag | change})) == lost
