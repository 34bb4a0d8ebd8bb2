"""The costliest texts for `POST /v1/check`."""

import re
from collections.abc import Iterator

from durak.notation import write
from durak_api.http.inputs import MAX_BODY_BYTES
from durak_api.service.notation import MOST_GAMES
from scripts.harness.long_games import stalled_game

_HEADER = "Rules: podkidnoy\nPlayers: A, B\nTrump: AS\n"
_LINE = 19_990  # characters, just under the limit


def costly_texts() -> Iterator[tuple[str, bytes]]:
    marks = "a" + "\u0301" * 2000 + "\u0316" * 2000
    wide, alike = "\ufdfa" * 100, ["ab" * 39 + letter for letter in "cdefgh"]
    six = "Rules: podkidnoy deck_size=52 leaving=plays_on\nPlayers: A, B, C, D, E, F\nTrump: AS\n"
    long_game = write(stalled_game(9000))
    suit_only, no_lead = six.replace("Trump: AS\n", ""), "Game:\nTrump:S\nA led AH,B beat 2S\n"
    two = "Rules: basic\nPlayers: A, B\n"
    position = "Lead:A\nTrump:S\nHand A:6C\nHand B:7C\nA led 6C\n"
    texts = {
        "a long word of combining marks": _HEADER + marks + " take" * 50,
        "a long word that expands": _HEADER + "\ufdfa" * 19_000 + " take" * 50,
        "many words that expand": _HEADER + ("\ufdfa" * 1200 + " take ") * 16,
        "many words of combining marks": _HEADER + (marks[1400:2600] + " take ") * 16,
        "moves by a name that expands": (
            f"Rules: basic\nPlayers: {wide}, B\nTrump: AS\n" + f"{wide} take\n" * 300
        ),
        "a name made of verbs": (
            f"Rules: basic\nPlayers: {'take ' * 20}, B\nTrump: AS\n" + f"{'take ' * 21}\n" * 700
        ),
        "a name like all the others": (
            f"Rules: basic\nPlayers: {', '.join(alike)}\nTrump: AS\n{'ba' * 50} take"
        ),
        "lines of commas": _HEADER + ("," * _LINE + "\n") * 3,
        "empty lines": _HEADER + ",\n" * MAX_BODY_BYTES,
        "lines of short words": _HEADER + ("A " * (_LINE // 2) + "\n") * 3,
        "lines of cards": _HEADER + ("A attack " + "6C " * (_LINE // 3 - 3) + "\n") * 3,
        "a hand of unknown cards": _HEADER + "Hand A: " + "? " * (_LINE // 2 - 4),
        "a long line of rules": "Players: A, B\nRules: " + "basic," * (_LINE // 6 - 2),
        "thousands of players": "Rules: basic\nPlayers: " + "\ufdfa," * (_LINE // 2 - 5),
        "a deal to be found": six + "A attack AH, B take\n",
        "a long legal game": long_game,
        "a long game with one move to a line": re.sub(", (?=Player . [a-z])", "\n", long_game),
        "a long game with its deal unknown": re.sub(
            "(?m)^(Hand|Pile|Dealer).*|(?<=Trump: )..?(?=.$)", "", long_game
        ),
        "the most games with no deal that fits": suit_only + no_lead * MOST_GAMES,
        "too many games": two + position * 999,
        "the most positions": two + position * MOST_GAMES,
        "too many games that only the play sets apart": _HEADER + "A resign\nTrump:S\n" * 255,
        "many descriptive lines": "Date:x\n" * MAX_BODY_BYTES,
        "a defense with every card": _HEADER + "A attack 6C\nB beats " + "S7, " * (_LINE // 4 - 2),
        "a table of many pairs": _HEADER + "Lead: A\nTable: " + "6C/7C " * (_LINE // 6 - 2),
    }
    for title, text in texts.items():
        body = text.encode()
        if len(body) > MAX_BODY_BYTES:
            body = body[: body.rfind(b"\n", 0, MAX_BODY_BYTES)]
        yield title, body
