"""The contract's introduction, and the requests that an explorer fills in for it.

The first example of each operation leads to a move, on any server and with no edit.
"""

from typing import Any

from scripts.contract.streams import NOT_IN_THE_EXPLORER

_STEPS = """\
A referee for the card game Durak. Create a game, join it, and post any entry of \
`you.legal_actions`: a client needs no rules of its own. Every error is RFC 9457 problem details \
with a stable `code`, and a refusal names its rule. Responses may gain fields in later releases.

A backend that the server's operator trusts sends its secret in the header `Durak-Client-Key`. No \
limit for each address then applies to it, and it may create games where others may not.

**A first move.** In the explorer, open an operation, press *Try it out*, and then *Execute*.

1. `POST /v1/games` creates a game. Copy its `id`: it is the `game_id` of each step below.
2. `POST /v1/games/{game_id}/players` takes a seat. Copy the `token`.
3. Execute that again with the example *Seat a bot*. The table is full, so play starts.
4. Press *Authorize*, and paste the token under *seat*.
5. `GET /v1/games/{game_id}` shows your hand and `you.legal_actions`.
6. `POST /v1/games/{game_id}/actions` plays one of them. Repeat step 5 to see the bot's answer.

"""
INTRODUCTION = _STEPS + NOT_IN_THE_EXPLORER


def _example(summary: str, value: dict[str, Any], description: str = "") -> dict[str, Any]:
    about = {"description": description} if description else {}
    return {"summary": summary, **about, "value": value}


# By operation, then by name.
REQUESTS = {
    "create_game": {
        "lesson": _example(
            "A lesson with known cards",
            {"position": {"hands": [["7C", "9D", "AS"], ["8C", "7D", "6H"]], "trump": "H"}},
            "Both hands are public, and the first to join leads. For real play, leave `position` "
            "out, as the other example does.",
        ),
        "shuffled": _example(
            "A shuffled game of one round", {"rules": {"preset": "podkidnoy", "points_to_win": 1}}
        ),
    },
    "join_game": {
        "player": _example(
            "Take a seat",
            {"name": "North", "entropy": "7f3a9c51e0"},
            "For real play, make up your own `entropy`, and add the game's `commitment`.",
        ),
        "bot": _example("Seat a bot", {"bot": "steady"}),
    },
    "join_rematch": {"again": _example("Play again", {"entropy": "c41d88b2"})},
    "act": {
        "lead": _example(
            "Lead in the lesson",
            {"type": "attack", "card": "7C"},
            "In any other game, paste an entry of `you.legal_actions`.",
        ),
        "resign": _example("Resign", {"type": "resign"}),
    },
}
