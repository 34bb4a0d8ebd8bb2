"""Worked examples under the real catalogue, or under a changed one."""

from dataclasses import replace

from durak.engine.examples import mismatches, options_of, revision_for
from durak.rules import CATALOGUE
from durak.rules.catalogue import Catalogue
from tests.support.rotation import rotated, rotations


def book_for(rule, example, catalogue=CATALOGUE):
    return catalogue.rulebook(options_of(example), revision_for(rule, example))


def with_code(rule, code):
    changed = replace(rule, code=code)
    return Catalogue(changed if other is rule else other for other in CATALOGUE.every_wording)


def some_example_fails(rule, catalogue):
    """Only a wrong outcome counts: an exception is the test's to report."""
    return any(
        mismatches(rotated(example, places), book_for(rule, example, catalogue))
        for example in rule.examples
        for places in rotations(example)
    )
