"""What a person means by what they type."""

from collections.abc import Callable, Sequence

from durak.errors import InvalidInput
from durak.model.actions import (
    ATTACK,
    CLAIM_TIMEOUT,
    DEFEND,
    END_ATTACK,
    HOUSE,
    TAKE,
    TRANSFER,
    Action,
    parse_actions,
)
from durak.model.cards import parse_card

_SHORT = {"t": TAKE, "e": END_ATTACK, "end": END_ATTACK, "pass": END_ATTACK, "claim": CLAIM_TIMEOUT}
_LINKING_WORDS = ("on", "against")


def typed_actions(
    typed: str, legal: Sequence[Action], defending: bool, ask: Callable[[str], str]
) -> list[Action]:
    """One action with any further cards, or none if a question that it had to ask got no answer.

    An unplayable card is returned all the same, so that the server can name the rule.
    """
    if typed in map(str, range(1, len(legal) + 1)):
        return [legal[int(typed) - 1]]
    words = [word for word in typed.replace(",", " ").split() if word not in _LINKING_WORDS]
    try:
        first, *rest = map(parse_card, words or [typed])
    except InvalidInput:
        return parse_actions(_SHORT.get(typed, typed))
    if not defending:
        return [Action(ATTACK, card) for card in (first, *rest)]
    if rest and all(Action(TRANSFER, card) in legal for card in (first, *rest)):
        return parse_actions({"type": TRANSFER, "cards": [first, *rest]})
    if len(rest) > 1:
        raise InvalidInput("A defense is one card, and perhaps the attack that it beats.")
    if rest:
        return [Action(DEFEND, first, against=rest[0])]
    uses = [action for action in legal if action.card == first and action.type != HOUSE]
    uses = uses or [Action(DEFEND, first)]
    uses = _narrowed(uses, lambda use: use.type, lambda kind: f"({kind[0]}){kind[1:]}", ask)
    return _narrowed(uses, lambda use: (use.against or "").lower(), "against {}".format, ask)


def _narrowed(
    uses: list[Action],
    word_for: Callable[[Action], str],
    offer: Callable[[str], str],
    ask: Callable[[str], str],
) -> list[Action]:
    words = list(dict.fromkeys(map(word_for, uses)))
    if len(words) < 2:
        return uses
    answer = ask(" or ".join(map(offer, words)) + "? ")
    meant = [word for word in words if answer and word.startswith(answer)]
    return [use for use in uses if [word_for(use)] == meant]
