"""A line of moves."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, NoReturn

from durak.errors import InvalidInput
from durak.model.actions import HOUSE, Action, is_move_name
from durak.model.cards import CARDS
from durak.model.options import CLAIM, Options
from durak.notation.faults import UnreadableGame, inert, unreadable
from durak.notation.syntax.card_words import CardReader, starts_with_a_card
from durak.notation.syntax.move_cards import actions_in, without_fillers
from durak.notation.syntax.names import MOST_WORDS_IN_A_NAME, Players
from durak.notation.syntax.verbs import (
    DONE,
    VERBS,
    WHY_NOT_AT_A_CLAIM_TABLE,
    not_a_verb,
    says_done,
    verb_at,
    verbs_at,
)
from durak.notation.words import (
    COLON,
    Line,
    Pause,
    Word,
    joined,
    split_at_commas,
    without_full_stop,
    without_number,
)

_NOBODY = -1
_MOST_WORDS_FOR_CARDS = 4 * len(CARDS)


class WrittenMove(NamedTuple):
    line: int
    starts_line: bool
    seat: int
    actions: Sequence[Action]  # one for each card
    text: str  # for messages

    @property
    def verb(self) -> str:
        return self.actions[0].type


class _Clause(NamedTuple):
    """A move whose cards have not been read."""

    seat: int
    verb: str
    words: list[Word]  # all of them
    lists: list[Sequence[Word]]  # those after the verb, split at commas


class MoveReader:
    def __init__(self, players: Players, options: Options, cards: CardReader, pause: Pause) -> None:
        self._players, self._options, self._cards, self._pause = players, options, cards, pause
        self._verbs = verbs_at(options)

    def moves_in(self, line: Line) -> Iterator[WrittenMove]:
        for index, clause in enumerate(self._clauses(line)):
            text = inert(joined(clause.words).replace(" :", ":"))
            try:
                actions = self._actions(line.number, clause)
            except UnreadableGame:
                raise
            except InvalidInput as error:
                raise unreadable(line.number, str(error), text) from None
            yield WrittenMove(line.number, index == 0, clause.seat, actions, text)

    def _clauses(self, line: Line) -> Iterator[_Clause]:
        """Cards after a comma belong to the move before it."""
        parts = [without_full_stop(part) for part in split_at_commas(line.words)]
        if self._clause(parts[0]) is None:  # a name may look like a number
            parts[0] = without_number(parts[0])
        last: _Clause | None = None
        for words in filter(None, parts):
            self._pause()
            clause = self._clause(words)
            if clause is None and last and starts_with_a_card(without_fillers(words[:3])):
                last.words.extend(words)
                last.lists.append(words)
                continue
            if last is not None:
                yield last
            last = clause or self._refuse(line.number, words)
        if last is not None:
            yield last

    def _clause(self, words: Sequence[Word]) -> _Clause | None:
        """A name may have several words, and verbs among them, so the longest that fits is taken.

        The table's own verbs come first, since they decide whose move `A claim timeout` is.
        """
        if says_done(words):
            return _Clause(_NOBODY, DONE, [*words], [])
        named = list(self._named(words))
        for among, (seat, at) in product((self._verbs, VERBS), named):
            if found := verb_at(words, at, among):
                return _Clause(seat, found[0], [*words], [found[1]])
        return None

    def _named(self, words: Sequence[Word]) -> Iterator[tuple[int, int]]:
        """Each seat whose name the words start with, longest first, and where its verb is due."""
        for at in range(min(len(words), MOST_WORDS_IN_A_NAME), 0, -1):
            if (seat := self._players.find(words[:at])) is not None:
                yield seat, at + (COLON in words[at : at + 1])

    def _refuse(self, line: int, words: Sequence[Word]) -> NoReturn:
        for _, at in self._named(words):
            detail = not_a_verb(joined(words[at : at + 1]), self._verbs)
            raise unreadable(line, detail, inert(joined(words)))
        for at in range(min(len(words), MOST_WORDS_IN_A_NAME + 1)):
            if verb_at(words, at):
                name = [word for word in words[:at] if word != COLON]
                self._players.seat(line, name)  # raises, with the nearest name
        detail = (
            f"'{inert(joined(words))}' is not a move: write a name, a verb and any cards, as in "
            f"{inert(self._players.names[0])} attack 9C. A comment starts with #."
        )
        raise unreadable(line, detail)

    def _actions(self, line: int, clause: _Clause) -> list[Action]:
        verb, lists, name = clause.verb, clause.lists, None
        if self._options.on_timeout == CLAIM and verb in WHY_NOT_AT_A_CLAIM_TABLE:
            raise InvalidInput(WHY_NOT_AT_A_CLAIM_TABLE[verb])
        if sum(map(len, lists)) > _MOST_WORDS_FOR_CARDS:
            raise InvalidInput("This is too long for one move: no deck has so many cards.")
        if verb == HOUSE:
            name, lists = _house_move_name(lists[0]), [lists[0][1:], *lists[1:]]
        actions = actions_in(verb, name, lists, lambda words: self._cards.cards(line, words))
        if len(actions) > len(CARDS):
            raise InvalidInput(f"No deck has {len(actions):,} cards to play.")
        return actions


def _house_move_name(words: Sequence[Word]) -> str:
    if not words or not is_move_name(words[0].keyword):
        raise InvalidInput(f"Name the move after {HOUSE}, as in {HOUSE} swap-trump 6H.")
    return words[0].keyword
