"""The parts of the service, put together and taken apart."""

from collections.abc import Callable
from contextlib import ExitStack, closing

from durak_api.application.app import DurakApplication
from durak_api.audit.format.server_key import load_signer
from durak_api.service.access.callers import Access
from durak_api.service.access.keyrings import Keyrings
from durak_api.service.bots.analysis import Analyst
from durak_api.service.bots.player import BotPlayer
from durak_api.service.bots.seats import BotSeats
from durak_api.service.clock_and_luck import ClockAndLuck
from durak_api.service.clocks.outages import Outages
from durak_api.service.clocks.turn_clock import TurnClock
from durak_api.service.commands.committing import Committer
from durak_api.service.commands.games import Games
from durak_api.service.commands.rematches import Rematches
from durak_api.service.commands.tables import Tables
from durak_api.service.deadlines import DeadlineEnforcer
from durak_api.service.live.feed_views import FeedViews
from durak_api.service.live.feeds import Feeds
from durak_api.service.live.follower import Follower
from durak_api.service.moderation.idle_tables import IdleTables
from durak_api.service.moderation.moderator import Moderator
from durak_api.service.rule_packs import load_rule_packs
from durak_api.service.server_keys import publish_server_key
from durak_api.service.state.cache import GameCache
from durak_api.service.timekeeper import Timekeeper
from durak_api.settings import Settings
from durak_api.store import open_store


class Service:
    def __init__(self, settings: Settings, clock_and_luck: ClockAndLuck | None = None) -> None:
        self.settings = settings
        self.clock_and_luck = clock_and_luck = clock_and_luck or ClockAndLuck()
        self.packs = load_rule_packs(settings.rule_pack_modules)
        with ExitStack() as parts:
            self.store = store = parts.enter_context(open_store(settings.db))
            self.app = app = DurakApplication(store=store)
            self.signer = load_signer(settings, create=True)
            self._publish_server_key()
            self.cache = cache = GameCache(app, settings.cache_events)
            now_ms, now = clock_and_luck.now_ms, clock_and_luck.now
            self.keyrings = Keyrings(app, clock_and_luck.random_bytes, now)
            self.access = Access(app, cache, self.keyrings, now)
            self.commits = commits = Committer(app, cache, now_ms)
            outages = parts.enter_context(closing(Outages(app, now_ms, settings.outage_seconds)))
            self.turn_clock = TurnClock(app, outages, now_ms)
            self.games = games = Games(commits, self.turn_clock, clock_and_luck)
            self.tables = Tables(commits, clock_and_luck, settings.has_erasable_names)
            self.moderator = Moderator(app, cache, now)
            self.rematches = Rematches(store, cache, commits, self.tables)
            self.feeds = feeds = Feeds(app)
            self.feed_views = FeedViews(store, cache, games)
            self.analyst = parts.enter_context(closing(Analyst()))
            self.bot_player = BotPlayer(games, clock_and_luck.random_bytes)
            self.deadlines = DeadlineEnforcer(cache, games, self.turn_clock)
            commits.listeners.append(feeds.notice_append)
            # A backup may be older than the key.
            self._after_loss: list[Callable[[], None]] = [self._publish_server_key]
            self.start_bots_and_clocks(parts)
            follower = Follower(store, cache, feeds, self._recover_from_loss)
            self.follower = parts.enter_context(closing(follower))
            self._parts = parts.pop_all()

    def start_bots_and_clocks(self, parts: ExitStack) -> None:
        """Start the threads that act when no request does. `parts` is closed with the service."""
        bots = BotSeats(self.store, self.cache, self.bot_player, self.settings)
        parts.callback(bots.close)
        self.commits.listeners.append(lambda before, after: bots.wake(after.state))
        self._after_loss.append(bots.forget_damage)
        outages, now_ms = self.turn_clock.outages, self.clock_and_luck.now_ms
        timekeeper = Timekeeper(self.store, self.deadlines, outages, now_ms)
        self.timekeeper = parts.enter_context(closing(timekeeper))
        if hours := self.settings.idle_hours:
            idle = IdleTables(
                self.store, self.cache, self.moderator, self.turn_clock, now_ms, hours
            )
            self.idle_tables = parts.enter_context(closing(idle))

    def close(self) -> None:
        self._parts.close()

    def _publish_server_key(self) -> None:
        publish_server_key(self.app, self.signer.public_key, self.clock_and_luck.now())

    def _recover_from_loss(self) -> None:
        for recover in self._after_loss:
            recover()
