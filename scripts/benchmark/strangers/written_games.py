"""The costliest texts for `POST /v1/check`."""

from collections.abc import Iterator

from durak.notation import write
from durak_api.http.inputs import MAX_BODY_BYTES
from scripts.harness.long_games import stalled_game

_HEADER = "Rules: podkidnoy\nPlayers: A, B\nTrump: AS\n"
_LINE = 19_990  # characters, just under the limit


def costly_texts() -> Iterator[tuple[str, bytes]]:
    marks = "a" + "\u0301" * 2000 + "\u0316" * 2000
    wide, alike = "\ufdfa" * 100, ["ab" * 39 + letter for letter in "cdefgh"]
    six = "Rules: podkidnoy deck_size=52 leaving=plays_on\nPlayers: A, B, C, D, E, F\nTrump: AS\n"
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
        "a long legal game": write(stalled_game(9000)),
    }
    for title, text in texts.items():
        body = text.encode()
        if len(body) > MAX_BODY_BYTES:
            body = body[: body.rfind(b"\n", 0, MAX_BODY_BYTES)]
        yield title, body
