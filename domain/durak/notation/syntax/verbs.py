"""The verbs of a move: how each may be spelled, and which of them a table has."""

from collections.abc import Collection, Sequence

from durak.model.actions import ACTIONS, CLAIM_TIMEOUT, COME_BACK, DEFEND, END_ATTACK, HOUSE
from durak.model.options import CLAIM, Options
from durak.notation.faults import inert
from durak.notation.words import Word, suggestion

TIMEOUT = "timeout"  # the server acts on this player's deadline, so it is not among the actions
REDEAL = "redeal"  # nobody's move: alone on its line, it stands for a round that is voided at once
VERBS = (*ACTIONS, TIMEOUT)
SPELLINGS = {
    spelling.replace("_", gap): verb
    for spelling, verb in [*zip(ACTIONS, ACTIONS, strict=True), ("time_out", TIMEOUT)]
    for gap in ("_", "-", "")
}
WHY_NOT_AT_A_CLAIM_TABLE = {
    TIMEOUT: (
        "timeout needs on_timeout=lose or on_timeout=autoplay on the Rules line. Without either, "
        f"write {CLAIM_TIMEOUT} after the name of the opponent who claims."
    ),
    COME_BACK: "come_back needs on_timeout=autoplay on the Rules line: otherwise nobody is away.",
}
_LIKELY_MEANT = {
    **dict.fromkeys(("pass", "passes"), END_ATTACK),
    **dict.fromkeys(("beat", "beats"), DEFEND),
    **dict.fromkeys(("away", "late"), TIMEOUT),
    **dict.fromkeys(("back", "came", "comes", "return", "returns"), COME_BACK),
}


def verbs_at(options: Options) -> Sequence[str]:
    """The verbs that can be legal at such a table."""
    lacking = WHY_NOT_AT_A_CLAIM_TABLE if options.on_timeout == CLAIM else (CLAIM_TIMEOUT,)
    return [verb for verb in VERBS if verb not in lacking and (options.packs or verb != HOUSE)]


def verb_at(
    words: Sequence[Word], at: int, verbs: Collection[str]
) -> tuple[str, Sequence[Word]] | None:
    """The one of these verbs that starts here, and the words after it."""
    for end in (at + 1, at + 2):
        verb = SPELLINGS.get("_".join(word.keyword for word in words[at:end]))
        if verb is not None and verb in verbs:
            return verb, words[end:]
    return None


def not_a_verb(word: str, verbs: Sequence[str]) -> str:
    mend = suggestion(_LIKELY_MEANT.get(word.lower(), word), verbs)
    return f"'{inert(word)}' is not a verb. {mend}" if word else f"A verb is missing. {mend}"
