"""Running the arena in the current folder, and reading what it saved."""

import json
import textwrap

from click.testing import CliRunner

from durak_api.cli.commands.arena import command

FIRST_LEGAL = "return view['you']['legal_actions'][0]"


def write_bot(folder, body, name="mine"):
    source = "import os, sys, time\ndef bot(view, events):\n" + textwrap.indent(body, "    ")
    (folder / f"{name}.py").write_text(source + "\n")


def arena(arguments):
    unhurried = ["--workers", "1", "--move-seconds", "60"]  # unless the arguments say otherwise
    return CliRunner().invoke(command, [*unhurried, *arguments.split()])


def standings(arguments):
    result = arena(f"{arguments} --json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def records(folder):
    return [json.loads(path.read_text()) for path in sorted(folder.iterdir())]


def events_of(record, kind):
    return [event for event in record["events"] if event["type"] == kind]
