"""The JUnit file holds only what Jenkins's xunit schema, junit-10.xsd, allows."""

import re
from xml.etree import ElementTree

import pytest

from durak_api.cli.conform.check import Check
from durak_api.cli.conform.junit import junit_xml
from durak_api.cli.conform.run import Outcome

# For each element that we write: its required attributes, its optional ones and its children.
ALLOWED = {
    "testsuites": ("", "name time tests failures errors", "testsuite"),
    "testsuite": (
        "name tests failures errors",
        "group time skipped timestamp hostname id package file log url",
        "testcase",
    ),
    "testcase": ("name", "time classname group", "failure skipped"),
    "failure": ("", "type message", ""),
    "skipped": ("", "type message", ""),
}
CHECK = Check("group", "name", print)
OUTCOMES = [
    Outcome(CHECK, "passed", 1e-7),
    Outcome(CHECK, "failed", 2 / 3, "Wrong.", "curl"),
    Outcome(CHECK, "skipped", reason="Not offered."),
    Outcome(CHECK, "skipped", reason="Not offered."),
]


@pytest.mark.parametrize("seconds", [0, 1e-9, 86_400.123456])
def test_every_element_attribute_and_time_is_one_that_jenkins_allows(seconds):
    root = ElementTree.fromstring(junit_xml("http://server", OUTCOMES, seconds))
    assert root.tag == "testsuites" and {each.tag for each in root.iter()} == ALLOWED.keys()
    for element in root.iter():
        required, optional, children = (set(names.split()) for names in ALLOWED[element.tag])
        assert required <= element.attrib.keys() <= required | optional, element.tag
        assert {child.tag for child in element} <= children
        assert not children or not (element.text or "").strip()
        assert re.fullmatch(r"[0-9]+\.[0-9]{3}", element.get("time", "0.000"))


def test_the_totals_count_each_verdict_and_give_the_runs_own_time():
    root = ElementTree.fromstring(junit_xml("http://server", OUTCOMES, 0.5))
    totals = {"tests": "4", "failures": "1", "errors": "0", "time": "0.500"}
    assert root.attrib == totals
    assert root[0].attrib == totals | {"skipped": "2", "name": "durak conform http://server"}


def test_no_character_that_xml_forbids_reaches_the_file():
    forbidden = [*range(0x9), 0xB, 0xC, *range(0xE, 0x20), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF]
    text = "".join(map(chr, forbidden)) + "]]><a b='\"'>&amp; ♠"
    outcomes = [Outcome(CHECK, "failed", 0, text, text), Outcome(CHECK, "skipped", 0, text)]
    root = ElementTree.fromstring(junit_xml(text, outcomes, 0))
    failure, skipped = root.find(".//failure"), root.find(".//skipped")
    for shown in (
        root[0].get("name"),
        failure.text,
        failure.get("message"),
        skipped.get("message"),
    ):
        assert r"\x00\x01" in shown and shown.endswith("\\uffff]]><a b='\"'>&amp; ♠")
