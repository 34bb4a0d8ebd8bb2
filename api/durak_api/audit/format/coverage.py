"""Which of a store's games an export holds."""

from typing import NamedTuple


class Coverage(NamedTuple):
    """By default, every game. Times are written as in a record, so they compare as text."""

    named: bool = False  # only games that the exporter named
    public: bool = False  # only public games that were not hidden
    since: str | None = None  # only games that were created at or after this
    until: str | None = None  # and before this

    def admits(self, visibility: str, created_at: str) -> bool:
        """As far as a game's record can tell."""
        if self.since and created_at < self.since:
            return False
        if self.until and created_at >= self.until:
            return False
        return visibility == "public" or not self.public

    def in_words(self) -> str:
        times = [f"at or after {self.since}"] if self.since else []
        times += [f"before {self.until}"] if self.until else []
        limits = ["the exporter named"] if self.named else []
        limits += ["were not hidden"] if self.public else []
        limits += [f"were created {' and '.join(times)}"] if times else []
        games = "the public games" if self.public else "the games"
        return f"{games} that {', and that '.join(limits)}" if limits else "all games"


EVERY_GAME = Coverage()
