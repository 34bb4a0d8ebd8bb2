"""The verbs of a move: how each may be spelled, and which of them a table has."""

from collections.abc import Collection, Sequence

from durak.model.actions import (
    ACTIONS,
    ATTACK,
    CLAIM_TIMEOUT,
    COME_BACK,
    DEFEND,
    END_ATTACK,
    HOUSE,
    RESIGN,
    SHOW,
    TAKE,
    TRANSFER,
)
from durak.model.options import CLAIM, Options
from durak.notation.faults import inert
from durak.notation.words import Word, phrase, spelling_table, suggestion

TIMEOUT = "timeout"  # the server acts on this player's deadline, so it is not among the actions
DONE = "done"  # nobody's move: it says that the bout is over
REDEAL = "redeal"  # nobody's move: alone on its line, it stands for a round that is voided at once
VERBS = (*ACTIONS, TIMEOUT)

_SPELLINGS = spelling_table(
    {
        ATTACK: "attacks, attacked, lead, leads, led, add, adds, added, "
        "throw in, throws in, threw in, "
        "ходит, ходил, ходила, пошёл, пошла, заходит, атакует, "
        "подкидывает, подкинул, подкинула, подбрасывает",
        DEFEND: "defends, defended, beat, beats, cover, covers, covered, "
        "бьёт, бьётся, побил, побила, отбивает, отбивается, отбил, отбила, "
        "кроет, покрыл, покрыла",
        TRANSFER: "transfers, transferred, pass on, passes on, passed on, "
        "переводит, перевёл, перевела",
        SHOW: "shows, showed, показывает, показал, показала",
        TAKE: "takes, took, takes the cards, pick up, picks up, picked up, "
        "берёт, взял, взяла, забирает, забрал, забрала",
        END_ATTACK: "endattack, ends attack, ends the attack, pass, passes, passed, "
        "done, is done, пас, пасует, бито",
        HOUSE: "",
        RESIGN: "resigns, resigned, gives up, gave up, сдаётся, сдался, сдалась",
        CLAIM_TIMEOUT: "claimtimeout, claims timeout, claims a timeout",
        COME_BACK: "comeback, comes back, came back, возвращается, вернулся, вернулась",
        TIMEOUT: "time out, times out, timed out, опоздал, опоздала",
    }
)
_DONE_SPELLINGS = spelling_table({DONE: "discard, бито, бита, отбой"})
_MOST_WORDS_IN_A_VERB = 3
WHY_NOT_AT_A_CLAIM_TABLE = {
    TIMEOUT: (
        "timeout needs on_timeout=lose or on_timeout=autoplay on the Rules line. Without either, "
        f"write {CLAIM_TIMEOUT} after the name of the opponent who claims."
    ),
    COME_BACK: "come_back needs on_timeout=autoplay on the Rules line: otherwise nobody is away.",
}
_LIKELY_MEANT = {
    **dict.fromkeys(("play", "plays", "played"), ATTACK),  # or a defense, so it is not read as one
    **dict.fromkeys(("away", "late"), TIMEOUT),
    **dict.fromkeys(("back", "came", "comes", "return", "returns"), COME_BACK),
}


def verbs_at(options: Options) -> Sequence[str]:
    """The verbs that can be legal at such a table."""
    lacking = WHY_NOT_AT_A_CLAIM_TABLE if options.on_timeout == CLAIM else (CLAIM_TIMEOUT,)
    return [verb for verb in VERBS if verb not in lacking and (options.packs or verb != HOUSE)]


def verb_at(
    words: Sequence[Word], at: int, verbs: Collection[str] = VERBS
) -> tuple[str, Sequence[Word]] | None:
    """The longest of these verbs that starts here, and the words after it."""
    for end in range(min(at + _MOST_WORDS_IN_A_VERB, len(words)), at, -1):
        verb = _SPELLINGS.get(phrase(words[at:end]))
        if verb is not None and verb in verbs:
            return verb, words[end:]
    return None


def says_done(words: Sequence[Word]) -> bool:
    return len(words) == 1 and phrase(words) in _DONE_SPELLINGS


def not_a_verb(word: str, verbs: Sequence[str]) -> str:
    known = (spelling for spelling, verb in _SPELLINGS.items() if verb in verbs)
    mend = suggestion(_LIKELY_MEANT.get(word.lower(), word), verbs, or_else=known)
    return f"'{inert(word)}' is not a verb. {mend}" if word else f"A verb is missing. {mend}"
