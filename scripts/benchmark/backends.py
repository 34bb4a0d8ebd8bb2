"""The chat bot in the docs at four seats a table, beside the same bot asking for each view."""

import queue
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from scripts.benchmark.run import Run
from scripts.harness.group_chat import GroupChat, documented_bot, edited

_SEATS = 4
_TURNS = 5
_GAMES = 16  # in each turn
_LONGEST_SECONDS = 300
_NOTE_REPLIES = """
import functools, httpx
replies = open("replies", "a", buffering=1)
def note(reply):
    replies.write(f"{reply.url.path.rpartition('/')[2]} {reply.status_code} {len(reply.read())}\\n")
httpx.Client = functools.partial(httpx.Client, event_hooks={"response": [note]})
"""
_EACH_VIEW = """(
    http.get(f"/games/{game}?seat={seat}").json() | {"reference": user}
    for game, seat, user in dict.fromkeys(
        (e["game"], e["seat"], e["reference"]) for e in page["events"] if "seat" in e
    )
)"""


class _Cost(NamedTuple):
    moves_a_second: float
    requests: float  # this and the rest are for each move
    feed_reads: float
    kilobytes: float


def backend(run: Run) -> Iterator[str]:
    with run.server() as server:
        source = _NOTE_REPLIES + documented_bot(server.url)
        older = edited(edited(source, '"views": True, ', ""), 'page["views"]', _EACH_VIEW)
        ways = {"views in the feed": source, "a request for each view": older}
        for chats in (1, 16):
            costs: dict[str, list[_Cost]] = {way: [] for way in ways}
            for _ in range(run.sized(_TURNS)):
                for way, program in ways.items():
                    costs[way].append(_cost(run, program, chats))
            for way, turns in costs.items():
                cost = _Cost(*map(median, zip(*turns, strict=True)))
                yield (
                    f"the chat bot in {chats} chats, {way}: {cost.moves_a_second:,.0f} moves a "
                    f"second; a move takes {cost.requests:.2f} requests, {cost.feed_reads:.2f} "
                    f"reads of the feed and {cost.kilobytes:.1f} KB"
                )


def _cost(run: Run, source: str, chats: int) -> _Cost:
    """Setting tables up and reading statistics are counted too."""
    folder = Path(tempfile.mkdtemp(dir=run.folder))
    with GroupChat(source, folder) as bot:
        watchdog = threading.Timer(_LONGEST_SECONDS, bot.kill)
        watchdog.start()
        try:
            seconds = _play(bot, chats, games=max(chats, run.sized(_GAMES if chats > 1 else 4)))
        finally:
            watchdog.cancel()
    replies = [line.split() for line in (folder / "replies").read_text().splitlines()]
    counts = Counter((route, status) for route, status, _ in replies)
    moves, reads = counts["actions", "200"], counts["events", "200"]
    size = sum(int(length) for _, _, length in replies)
    return _Cost(
        moves / seconds, (len(replies) - reads) / moves, reads / moves, size / moves / 1000
    )


def _play(bot: GroupChat, chats: int, games: int) -> float:
    """Everyone presses their first button at once. Returns the seconds from the first deal."""
    typed: queue.SimpleQueue[tuple[str, str, str] | None] = queue.SimpleQueue()

    def type_all() -> None:  # apart from the reading, or two full pipes would wait for each other
        for message in iter(typed.get, None):
            bot.send(*message)

    def start(chat: str) -> None:
        for seat in range(_SEATS):
            typed.put((chat, f"{chat} {seat}", "/join"))
        typed.put((chat, f"{chat} 0", "/start"))

    threading.Thread(target=type_all, daemon=True).start()
    for number in range(chats):
        start(f"chat-{number}")
    began, ended, pressed = 0.0, 0, set[str]()
    for message in bot.messages():
        began = began or time.perf_counter()
        chat, _, seat = message["to"].partition(" ")
        if not seat:
            ended += 1
            if ended == games:
                break
            if ended + chats <= games:
                start(chat)
        elif (button := next(iter(message["buttons"].values()), None)) and button not in pressed:
            pressed.add(button)
            typed.put((chat, message["to"], button))
    typed.put(None)
    return time.perf_counter() - began
