"""What a program shows on a pseudo-terminal, and typing to it."""

import os
import select

from tests.support.bounded import as_long_as


class Screen:
    def __init__(self, terminal):
        self._terminal, self._unread = terminal, b""

    def shows(self, text):
        """Waits for the text, and returns what came before it."""
        for _ in as_long_as(lambda: text.encode() not in self._unread):
            assert select.select([self._terminal], [], [], 60)[0], self._unread.decode()
            self._unread += os.read(self._terminal, 4096)
        before, _, self._unread = self._unread.partition(text.encode())
        return before.decode()

    def answer(self, question, typed):
        self.shows(question)
        os.write(self._terminal, typed.encode() + b"\n")
