"""A run's outcomes as JUnit XML, in the form that Jenkins's schema junit-10.xsd allows."""

from collections.abc import Sequence
from xml.etree import ElementTree

from durak_api.cli.conform.run import Outcome
from durak_api.util.printable import printable

_NOT_IN_XML = {0xFFFE: r"\ufffe", 0xFFFF: r"\uffff"}  # the two that `printable` lets through


def junit_xml(server: str, outcomes: Sequence[Outcome], seconds: float) -> bytes:
    """`seconds` is the run's length. Checks overlap, so their own times add up to more."""
    verdicts = [outcome.verdict for outcome in outcomes]
    totals = {
        "tests": str(len(outcomes)),
        "failures": str(verdicts.count("failed")),
        "errors": "0",
        "time": f"{seconds:.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name=_text(f"durak conform {server}"))
    suite.set("skipped", str(verdicts.count("skipped")))  # the schema forbids it on the root
    for outcome in outcomes:
        names = {"classname": outcome.check.group, "name": outcome.check.name}
        case = ElementTree.SubElement(suite, "testcase", names, time=f"{outcome.seconds:.3f}")
        reason = _text(outcome.reason)
        if outcome.verdict == "failed":
            failure = ElementTree.SubElement(case, "failure", message=reason)
            failure.text = f"{reason}\n{_text(outcome.curl)}"
        elif outcome.verdict == "skipped":
            ElementTree.SubElement(case, "skipped", message=reason)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _text(text: str) -> str:
    return printable(text).translate(_NOT_IN_XML)
