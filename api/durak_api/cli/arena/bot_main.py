"""What runs in a user's bot's process. Its arguments are `MODULE:CALLABLE SECONDS`.

It says whether the bot loaded, then answers each line of `[view, events]` with a line of JSON.
"""

import contextlib
import faulthandler
import importlib
import json
import os
import sys
import traceback
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

from durak import Bot, InvalidInput
from durak.model.actions import actions_text, parse_actions

LOADING_SECONDS = 60
_GRACE_SECONDS = 5
_LONGEST_QUOTE = 200


def _load(name: str) -> Bot:
    module, _, path = name.partition(":")
    sys.path.insert(0, str(Path.cwd()))
    bot: object = reduce(getattr, path.split("."), importlib.import_module(module))
    if not callable(bot):
        raise TypeError(f"{path} is not callable")
    return bot


def _describe(error: BaseException) -> str:
    text = traceback.format_exception_only(error)[-1].strip()[:_LONGEST_QUOTE]
    frames = traceback.extract_tb(error.__traceback__)
    if frames and frames[-1].filename != __file__ and not frames[-1].filename.startswith("<"):
        text += f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"
    return text


def _answer(bot: Bot, question: bytes) -> dict[str, str]:
    view, events = json.loads(question)
    try:
        chosen = bot(view, events)
    except BaseException as error:
        return {"fault": f"raised {_describe(error)}"}
    try:
        return {"action": actions_text(parse_actions(chosen))}
    except InvalidInput as error:
        return {"fault": f"returned no action: {error}"}


@contextlib.contextmanager
def _dying_after(seconds: float) -> Iterator[None]:
    """The arena ends a stalled bot, but if the arena was killed, nothing else would."""
    faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True, file=2)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def main(name: str, seconds: float) -> None:
    # The arena's pipes move out of the way of whatever the bot reads or writes.
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    try:
        with _dying_after(LOADING_SECONDS):
            bot = _load(name)
    except BaseException as error:
        print(json.dumps({"fault": f"could not be loaded: {_describe(error)}"}), file=answers)
        return
    print("{}", file=answers)
    for question in questions:
        with _dying_after(seconds):
            print(json.dumps(_answer(bot, question)), file=answers)


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError):
        main(sys.argv[1], float(sys.argv[2]))
    os._exit(0)  # a thread that the bot started must not keep the process alive
