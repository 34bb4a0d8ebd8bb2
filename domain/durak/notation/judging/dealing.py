"""Having the referee set up a written game's table, and deal it any deck."""

from functools import partial
from typing import Any, NamedTuple

from durak.engine.invariants import checked
from durak.engine.referee import book_of, built_in_book, decide
from durak.engine.rounds import deal, deal_once
from durak.errors import Refusal
from durak.model import events as e
from durak.model.chance import Chance, StatedChance
from durak.model.commands import CreateGame
from durak.model.evolve import replay
from durak.model.options import CLAIM
from durak.model.state import State
from durak.notation.faults import Fault, IllegalGame
from durak.notation.syntax.parsing import WrittenGame
from durak.notation.syntax.round_header import WrittenRound
from durak.rules.book import Rulebook
from durak.rules.rule import Rule

CLOCK_SECONDS = 60  # a text has no times, so any clock will do
AWAY_RULE = "late-player-is-away"
_SOME_BOT = "unknown"  # a text says which seats are bots', and not which bots they are
_LOW_CUT, _HIGH_CUT = "2S", "AS"


class Dealt(NamedTuple):
    dealer: e.DealerChosen
    cards: e.CardsDealt
    trump: e.TrumpRevealed
    lead: e.FirstAttackerChosen


class NextDeal(NamedTuple):
    """A deal that is due, and can be made with any deck."""

    undealt: State
    first_dealer: int = 0

    def by(self, chance: Chance) -> list[e.Event]:
        """With any deals that a pack voids."""
        return checked(self.undealt, lambda: deal(book_of(self.undealt), self.undealt, chance))

    def of(self, deck: e.Cards) -> Dealt:
        state = self.undealt
        seats = range(state.setup.rules.players)
        cut = tuple(_LOW_CUT if seat == self.first_dealer else _HIGH_CUT for seat in seats)
        chance = StatedChance({}, {state.rounds_ended + 1: deck}, [cut])
        dealing = partial(deal_once, book_of(state), state, chance)
        dealer, cards, trump, lead = checked(state, dealing) if state.setup.packs else dealing()
        assert dealer.type == "dealer_chosen" and cards.type == "cards_dealt"
        assert trump.type == "trump_revealed" and lead.type == "first_attacker_chosen"
        return Dealt(dealer._replace(cuts=()), cards, trump, lead)


def seated(
    game: WrittenGame, first: WrittenRound, packs: tuple[e.PackId, ...], position: e.Position | None
) -> tuple[list[e.Event], State]:
    """The events before the first round, and the state with what its header says came before."""
    rules = game.rules.value
    create = CreateGame(
        "0" * 32,
        rules,
        "0" * 64,
        seconds_per_move=CLOCK_SECONDS if game.has_claims or rules.on_timeout != CLAIM else None,
        packs=packs,
        position=position,
        on_timeout=rules.on_timeout,
    )
    try:
        log = decide(None, create, StatedChance({}, {}))
    except Refusal as refusal:
        line = game.rules.line if first.lead is None else first.lead.line
        raise IllegalGame(
            Fault(line, refusal.detail, None, refusal.rule, refusal.sentence)
        ) from None
    for seat, name in enumerate(game.names):
        log.append(e.PlayerJoined(seat, name, bot=_SOME_BOT if seat in game.bots else None))
    if position is not None:
        return log, replay(log)

    if first.left is not None:
        log += map(e.Resigned, first.left.value)
    if first.away is not None:
        log += (e.WentAway(AWAY_RULE, seat) for seat in first.away.value)
    undealt = replay(log)
    if first.scores is not None:
        undealt = undealt._replace(scores=first.scores.value)
    if first.number is not None and first.number.value > 1:
        earlier = e.RoundEnded("", first.number.value - 1, None, (), (), undealt.scores, "")
        undealt = undealt._replace(last_result=earlier)
        if first.voided is not None:
            undealt = undealt._replace(rounds_voided=min(first.voided.value, earlier.round))
    return log, undealt


def rule_named(book: Rulebook, rule_id: str) -> Rule[Any]:
    return next(rule for rule in book.rules if rule.id == rule_id)


def is_from_a_pack(state: State, rule_id: str) -> bool:
    return all(rule.id != rule_id for rule in built_in_book(state).rules)
