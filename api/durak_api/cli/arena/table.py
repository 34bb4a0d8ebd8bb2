"""Playing the rounds of a match, one at a time."""

import random
from collections.abc import Mapping
from typing import Any, NamedTuple

from durak import Bot, Game, InvalidInput, Refusal, make_bot
from durak.bots import BOTS
from durak.library.game import state_of
from durak_api.audit.format.record import record_of_game, record_text
from durak_api.audit.format.signing import Signer
from durak_api.cli.arena.bot_process import BotProcess, Forfeit
from durak_api.cli.arena.schedule import Lineup, Schedule, label
from durak_api.service.rule_packs import load_rule_packs


class Match(NamedTuple):
    """Each of the `bots` is a built-in one's name or `module:callable`."""

    bots: tuple[str, ...]
    rules: Mapping[str, Any]
    schedule: Schedule
    deals: int
    seed: int
    seconds_per_move: float
    nodes: int
    keep_records: bool = False
    rule_packs: tuple[str, ...] = ()

    @property
    def rounds(self) -> int:
        return self.deals * self.schedule.rounds_a_deal


class RoundResult(NamedTuple):
    """Bots are indexes of the match's bots, and appear once for each place that they held."""

    number: int
    deal: int
    lineup: Lineup
    winners: list[int]
    duraks: list[int]
    forfeits: list[tuple[int, str]]  # the bot, and why
    record: str | None


class Table:
    def __init__(self, match: Match, server_key: str | None) -> None:
        self._match = match
        self._packs = load_rule_packs(match.rule_packs)
        self._signer = None if server_key is None else Signer.parse(server_key)
        self._bot_processes: dict[tuple[int, int], BotProcess] = {}

    def play_sitting(self, sitting: int) -> list[RoundResult]:
        deal, lineups = self._match.schedule.sitting(sitting)
        numbered = enumerate(lineups, sitting * len(lineups) + 1)
        return [self._play_round(number, deal, lineup) for number, lineup in numbered]

    def close(self) -> None:
        for bot_process in self._bot_processes.values():
            bot_process.close()

    def _play_round(self, number: int, deal: int, lineup: Lineup) -> RoundResult:
        match, places = self._match, len(lineup)
        seated = lineup * (match.rules["players"] // places)  # partners sit in alternate seats
        names = [f"{label(bot)}: {match.bots[bot]}" for bot in seated]
        game = Game(match.rules, seed=f"arena {match.seed} {deal}", names=names, packs=self._packs)
        bots = [self._bot(bot, seated[:seat].count(bot), deal) for seat, bot in enumerate(seated)]
        forfeits = _play_out(game, bots, places)
        winners = {seat % places for seat in game.winners} - forfeits.keys()
        duraks = forfeits.keys() or {seat % places for seat in _losers(game)}
        return RoundResult(
            number,
            deal,
            lineup,
            winners=[lineup[place] for place in winners],
            duraks=[lineup[place] for place in duraks],
            forfeits=[(lineup[place], reason) for place, reason in forfeits.items()],
            record=record_text(record_of_game(game, self._signer)) if self._signer else None,
        )

    def _bot(self, bot: int, copy: int, deal: int) -> Bot:
        match, name = self._match, self._match.bots[bot]
        if name in BOTS:
            seed = random.Random(f"{match.seed} {deal} {bot}").getrandbits(32)
            return make_bot(name, seed, nodes=match.nodes)
        # A bot with several seats has a process for each, so that none is shown two hands.
        if (bot, copy) not in self._bot_processes:
            self._bot_processes[bot, copy] = BotProcess(name, match.seconds_per_move)
        return self._bot_processes[bot, copy]


def _play_out(game: Game, bots: list[Bot], places: int) -> dict[int, str]:
    """Play one round. Returns the places that forfeited it, and why."""
    forfeits = {}
    while not state_of(game).rounds_played and (seat := game.turn) is not None:
        if reason := _move(game, seat, bots[seat]):
            forfeits[seat % places] = reason
            partners = [other for other in range(seat % places, len(bots), places) if other != seat]
            for leaver in (seat, *partners):
                if not (game.over or state_of(game).rounds_played):
                    game.play("resign", leaver)
    return forfeits


def _move(game: Game, seat: int, bot: Bot) -> str | None:
    """Make the bot's move, or say why it forfeits."""
    try:
        action = bot(game.view(seat), game.round_events(seat))
        if action == "resign":
            return "resigned"
        game.play(action)
    except Forfeit as forfeit:
        return str(forfeit)
    except InvalidInput as error:
        return f"returned no action: {error}"
    except Refusal as refusal:
        return f"tried to {action}, which is illegal: {refusal.sentence} [{refusal.rule}]"
    return None


def _losers(game: Game) -> list[int]:
    endings = (event for event in game.events() if event["type"] == "round_ended")
    return [seat for ending in endings for seat in ending["data"]["losers"]]
