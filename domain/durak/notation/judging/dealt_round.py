"""Checking a written round that starts with a deal."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from durak.engine.referee import book_of, built_in_book
from durak.engine.rounds import rule_voiding_the_deal
from durak.model import events as e
from durak.model.actions import MOVES
from durak.model.cards import UNKNOWN, ordered_deck
from durak.model.evolve import replay
from durak.model.state import State
from durak.notation.faults import FaultyGame, illegal, inert, unreadable
from durak.notation.judging.bout_breaks import Breaks
from durak.notation.judging.dealing import AWAY_RULE, Dealt, NextDeal, is_from_a_pack, rule_named
from durak.notation.judging.layout import layout_of
from durak.notation.judging.played_round import PlayedRound, timeouts_on_trust
from durak.notation.judging.refusals import cannot_judge
from durak.notation.judging.table import Table
from durak.notation.judging.unknown_cards import UnknownCards
from durak.notation.syntax.card_words import SUIT_NAMES
from durak.notation.syntax.round_header import Stated, WrittenRound
from durak.notation.syntax.verbs import TIMEOUT
from durak.notation.words import Pause
from durak.rules import questions as q

_ON_TURN = (*MOVES, TIMEOUT)  # the first of these in a round can only be the leader's


class DealtRoundCheck:
    """Making one raises `IllegalGame` if the header is at fault."""

    def __init__(self, written: WrittenRound, deal: NextDeal, pause: Pause) -> None:
        self._written, self._deal, self._pause = written, deal, pause
        self._book = book_of(deal.undealt)
        self._names = [player.name for player in deal.undealt.players]
        deck = ordered_deck(self._book.options.deck_size)
        places = deal.of(deck)
        self._require_true_header(places)
        layout = layout_of(written, self._names, self._book, places.cards, places.trump)
        assert written.trump is not None
        self._trump, self._unknown = written.trump, UnknownCards(layout, deck)
        self._placeholder_deck = self._first_deck()
        leads = (at for at, move in enumerate(written.moves) if move.verb in _ON_TURN)
        self._lead = next(leads, None)
        self._leader = None if self._lead is None else written.moves[self._lead].seat

    def trial_table(self) -> Table:
        return Table(self._placeholder_state(), self._pause, self._unknown)

    def played(self, breaks: Breaks, count: int | None = None) -> PlayedRound:
        moves, fault = self._written.moves[:count], None
        if self._unknown.at_the_deal:
            trial = self.trial_table()
            fault = trial.play_all(moves, breaks)
            moves = moves[: trial.moves_made]
        dealt = self._deal_for(len(moves))
        if dealt is None:
            fit = bisect_left(range(len(moves)), True, key=lambda at: not self._deal_for(at + 1))
            dealt, fault, moves = self._deal_for(fit), self._no_deal_fits(fit), moves[:fit]
            assert dealt is not None

        table = Table(replay(dealt, self._deal.undealt), self._pause)
        if voiding := self._rule_voiding_the_deal(table.state):
            table.void_the_deal(voiding)
        if refused := table.play_all(moves, breaks):
            fault = refused
            if self._unknown.at_the_deal and not voiding:
                # The same moves passed with other placeholders.
                fault = cannot_judge(moves[table.moves_made], str(refused.fault.rule))
        if fault is None and count is None:
            table.finish()
        trump = self._trump.value if self._is_trump_a_guess(dealt) else dealt.trump.card
        played = PlayedRound.at(table, dealt, trump, list(self._unchecked(dealt)), fault)
        return played._replace(unknown=self._unknown.at_the_deal)

    def _first_deck(self) -> e.Cards:
        if self._trump.value.startswith(UNKNOWN) and self._book.options.packs:
            detail = "A rule pack may look at the trump card: name it, as in Trump: AS."
            raise unreadable(self._trump.line, detail)
        if (deck := next(self._unknown.decks(moves=0, leader=None), None)) is None:
            raise illegal(self._trump.line, self._no_trump_card, self._book.only(q.TRUMP))
        return deck

    @property
    def _no_trump_card(self) -> str:
        return (
            f"None of the {SUIT_NAMES[self._trump.value[-1]]} can be the card that was turned up."
        )

    def _is_trump_a_guess(self, dealt: Dealt) -> bool:
        may_be_another = dealt.trump.card in self._unknown.at_the_deal or not dealt.cards.pile
        return self._trump.value.startswith(UNKNOWN) and may_be_another

    def _rule_voiding_the_deal(self, state: State) -> str | None:
        """Where cards are unknown, the text's word is taken."""
        line, rules = self._written.redeal_line, self._book.about(q.VOID_DEAL)
        if line is not None and not rules:
            raise unreadable(line, "No rule of these packs voids a deal: leave this line out.")
        if self._unknown.at_the_deal:
            return None if line is None else rules[0].id
        voiding = rule_voiding_the_deal(self._book, state)
        if line is not None and voiding is None:
            raise illegal(line, "This deal is not voided.", rules[0])
        return voiding

    def _placeholder_state(self) -> State:
        """Whoever acts first leads. Whether some deal gives them the lead is asked afterwards."""
        dealt = self._deal.of(self._placeholder_deck)
        if self._leader is not None:
            defender = self._book.defender([*map(len, dealt.cards.hands)], self._leader)
            if defender is not None:
                dealt = dealt._replace(lead=e.FirstAttackerChosen("", self._leader, defender))
        return replay(dealt, self._deal.undealt)

    def _deal_for(self, moves: int) -> Dealt | None:
        """A deal on which the first so many moves can be made, if there is one."""
        leader = self._leader if self._lead is not None and self._lead < moves else None
        for deck in self._unknown.decks(moves, leader):
            self._pause()
            dealt = self._deal.of(deck)
            if leader in (None, dealt.lead.seat):
                return dealt
        return None

    def _no_deal_fits(self, index: int) -> FaultyGame:
        move, lead = self._written.moves[index], self._deal.of(self._placeholder_deck).lead
        if self._leader is None or not any(self._unknown.decks(index + 1, leader=None)):
            return illegal(move.line, self._no_trump_card, self._book.only(q.TRUMP), move.text)
        if self._unknown.are_in_hands and is_from_a_pack(self._deal.undealt, lead.rule):
            return cannot_judge(move, lead.rule)
        leader = inert(self._names[self._leader])
        detail = f"With the cards known so far, no deal gives {leader} the first lead."
        if not self._unknown.are_in_hands:
            detail = f"{inert(self._names[lead.seat])} has the first lead, not {leader}."
        return illegal(move.line, detail, rule_named(self._book, lead.rule), move.text)

    def _require_true_header(self, places: Dealt) -> None:
        written, book, state = self._written, self._book, self._deal.undealt
        if written.left is not None:
            self._require_true_left(written.left, places)
        if written.away is not None:
            self._require_true_away(written.away)
        if written.scores is not None and written.scores.value != state.scores:
            detail = f"The score before this round is {', '.join(map(str, state.scores))}."
            raise illegal(written.scores.line, detail, book.only(q.SCORERS))
        if written.scores is not None and (ending := book.answer(q.WINNERS, state)):
            detail = "With this score the game is over: see points_to_win on the Rules line."
            raise illegal(written.scores.line, detail, rule_named(book, ending.rule))
        dealing = rule_named(book, places.dealer.rule)
        if written.number is not None and written.number.value != places.cards.round:
            raise illegal(written.number.line, f"This is round {places.cards.round}.", dealing)
        if written.voided is not None and written.voided.value != state.rounds_voided:
            detail = f"The number of rounds voided before this one is {state.rounds_voided}."
            raise illegal(written.voided.line, detail, dealing)
        if written.dealer is not None and written.dealer.value != places.dealer.seat:
            detail = f"{inert(self._names[places.dealer.seat])} deals this round."
            raise illegal(written.dealer.line, detail, dealing)

    def _require_true_left(self, left: Stated[e.Seats], places: Dealt) -> None:
        book, state = self._book, replay(places, self._deal.undealt)
        if set(left.value) != set(state.left):
            detail = f"Those who have left are: {self._listed(state.left)}."
            raise illegal(left.line, detail, book.about(q.WINNERS_BY_LEAVING)[0])
        # They leave one by one, since no rule expects a departure after the game has ended.
        for count, seat in enumerate(state.left, 1):
            so_far = state._replace(left=state.left[:count])
            if ending := book.answer(q.WINNERS_BY_LEAVING, book, so_far, seat):
                detail = "The game would have ended when they left."
                raise illegal(left.line, detail, rule_named(book, ending.rule))

    def _require_true_away(self, away: Stated[e.Seats]) -> None:
        state, rule_id = self._deal.undealt, AWAY_RULE
        if set(away.value) != set(state.away):
            detail = f"Those who are away are: {self._listed(state.away)}."
        elif others := [seat for seat in state.away if seat not in state.people]:
            detail = f"A bot, or a player who has left, cannot be away: {self._listed(others)}."
        elif state.is_deserted:
            detail = "With every person away, this round would not have been dealt."
            rule_id = "deserted-table-waits"
        else:
            return
        raise illegal(away.line, detail, rule_named(built_in_book(state), rule_id))

    def _listed(self, seats: Sequence[int]) -> str:
        return ", ".join(inert(self._names[seat]) for seat in seats) or "nobody"

    def _unchecked(self, dealt: Dealt) -> Iterator[str]:
        unknown, round = self._unknown, f"Round {dealt.cards.round}"
        if unknown.at_the_deal:
            shown = len(unknown.hidden.sightings)
            yield (
                f"{round}: {len(unknown.at_the_deal)} cards of the deal are unknown. Players "
                f"showed {shown} of them, and are trusted to have held those."
            )
            if self._book.about(q.VOID_DEAL):
                yield f"{round}: it is taken on trust whether a rule pack voids this deal."
        lead = dealt.lead.rule
        by_cards = lead.startswith("lowest-trump") or is_from_a_pack(self._deal.undealt, lead)
        if unknown.are_in_hands and by_cards and self._leader is not None:
            leader = inert(self._names[self._leader])
            yield f"{round}: some deal gives {leader} the first lead, but the real one may not."
        yield from timeouts_on_trust(self._written, dealt.cards.round)
