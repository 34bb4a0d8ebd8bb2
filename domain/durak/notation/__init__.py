"""Games as plain text: reading, checking and writing them. docs/notation.md is the guide.

Only the names in `__all__` are public.
"""

from durak.notation.checking import check, check_all, read
from durak.notation.faults import Fault, IllegalGame, UnreadableGame
from durak.notation.report import Report, RoundReport
from durak.notation.writing import write

__all__ = [
    "Fault",
    "IllegalGame",
    "Report",
    "RoundReport",
    "UnreadableGame",
    "check",
    "check_all",
    "read",
    "write",
]
