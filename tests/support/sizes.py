"""Tests that repeat one check many times run a seeded sample. `scripts.bulk` runs them whole."""

import os

from scripts.bulk import FULL_SIZE_VARIABLE


def sized(sample, full):
    """A count or a list of cases, for a test that is marked `bulk`."""
    return full if os.environ.get(FULL_SIZE_VARIABLE) else sample
