"""Request bodies, query strings and headers.

A body's defaults are stated in words: client generators turn a `default` into a required field.
"""

from collections.abc import Mapping
from typing import Any

from marshmallow import validate

from durak.bots import BOTS
from durak.model.actions import (
    ACTIONS,
    ATTACK,
    DEFEND,
    HOUSE,
    MOVE_NAME,
    SEVERAL_CARDS,
    SHOW,
    TRANSFER,
    ActionKind,
)
from durak.model.cards import CARDS
from durak.model.options import ON_TIMEOUT, PRESETS
from durak.rules import CATALOGUE
from durak_api.http.languages import LANGUAGES
from durak_api.http.schemas import fields as f
from durak_api.http.schemas.options import RulesChoice
from durak_api.service.bots.analysis import MAX_ROUNDS_PER_PAGE
from durak_api.service.lists.lobby import CURSOR_PATTERN

STATUSES = ("waiting", "playing", "finished")
VISIBILITIES = ("unlisted", "public")
MAX_EVENTS_PER_PAGE = 1000
MAX_WAIT_SECONDS = 60
NAME_LENGTH = 64


class ArrangedDeal(f.Input):
    """A deck chosen by the creator, in dealing order."""

    deck = f.many(f.card_in(), "Every card of the deck once.", validate=validate.Length(max=104))
    dealer = f.seat("Deals in place of the cut. Round one only.", required=False, allow_none=True)


class NewPair(f.Input):
    """An attack on the table, and the card that beat it."""

    attack = f.card_in()
    defense = f.card_in(required=False, allow_none=True)


def _cards(description: str, **options: Any) -> Any:
    return f.many(f.card_in(), description, validate=validate.Length(max=len(CARDS)), **options)


class NewPosition(f.Input):
    """Where the cards lie. Those that are named nowhere are discarded."""

    hands = f.many(
        _cards(""),
        "By seat. Unless `rules` has `players`, there is a seat for each.",
        validate=validate.Length(2, 6),
    )
    pile = _cards("In drawing order, ending with the trump card.", required=False)
    trump = f.matching(
        "^(10|[2-9TJQKAtjqka])?([CDHScdhs]|[♣♦♥♠]\ufe0f?)$",
        "a suit or a card, as in H or 6H",
        "The suit, or the card that was turned up. Needed if there is no pile.",
        required=False,
    )
    attacker = f.seat("By default, seat 0.", required=False)
    table = f.many(
        NewPair, "Oldest first.", required=False, validate=validate.Length(max=len(CARDS))
    )
    taking = f.flag("The defender has taken, and cards may still be added.", required=False)
    discard = _cards("Cards that must be nowhere else.", required=False)
    scores = f.many(
        f.integer(), "By seat. By default, none.", required=False, validate=validate.Length(max=6)
    )


class NewGame(f.Input):
    """How a game is to be played. Every field has a default."""

    rules = f.nested(RulesChoice, required=False)
    visibility = f.choice(
        VISIBILITIES,
        "A `public` game is in the lobby. By default it is `unlisted`: found only by its id.",
        required=False,
    )
    seconds_per_move = f.integer(
        "A clock for each move. Leave it out for none.",
        1,
        30 * 24 * 3600,
        required=False,
        allow_none=True,
    )
    deals = f.many(
        ArrangedDeal,
        "Decks for the first rounds. They are public, and the game is marked `arranged`.",
        required=False,
        validate=validate.Length(max=256),
    )
    position = f.nested(
        NewPosition,
        "Play one round from here, with no deal. It is public, and the game is marked `arranged`. "
        "From revision 2.",
        required=False,
    )
    hosted = f.flag(
        "Get a `host_token` and, if unlisted, `invitations`. The id then only lets people watch. "
        "From revision 2.",
        required=False,
    )
    signatures = f.flag(
        "Let each player give a `public_key`, and sign their actions. From revision 2.",
        required=False,
    )
    on_timeout = f.choice(
        ON_TIMEOUT,
        "What happens at a deadline. By default an opponent may `claim` it. With `lose` the server "
        "does what that claim would do. With `autoplay` the seat is `away`, and a bot plays it "
        "until `come_back`. Those two need `seconds_per_move`, and are from revision 3.",
        required=False,
    )
    min_players = f.integer(
        "At a hosted table: the host may start once this many are seated. From revision 3.",
        2,
        6,
        required=False,
        allow_none=True,
    )
    reference = f.reference("With a keyring: your own id for the table, which only you see.")


class JoinFields(f.Input):
    """What a player brings to a seat."""

    name = f.text(
        "Shown to everyone, exactly as sent. It is in the game's record for good, unless "
        "`/v1/presets` has `erasable_names`.",
        1,
        NAME_LENGTH,
    )
    entropy = f.text(
        "Random text of your own, mixed into every shuffle. Choose it after seeing `commitment`.",
        0,
        256,
        required=False,
    )
    commitment = f.hex_digits(64, "The commitment that you saw.", required=False)
    public_key = f.hex_digits(
        64,
        "At a table with `signatures`: the Ed25519 key that will sign this seat's actions.",
        required=False,
    )
    reference = f.reference("With a keyring: your own id for the person, which only you see.")


class NewPlayer(JoinFields):
    """Take the next seat, or the one that you are invited to."""

    invitation = f.text("One of a hosted table's `invitations`.", 1, 255, required=False)


class NewBot(f.Input):
    """Give the next seat to one of the server's bots."""

    bot = f.choice(BOTS)
    name = f.text("By default, the bot's own name.", 1, NAME_LENGTH, required=False)
    seat = f.seat("At a hosted table. By default, the lowest that is free.", required=False)


class _Joiner(f.Union):
    def choose(self, value: Mapping[str, Any]) -> str:
        return "bot" if "bot" in value else "player"


JOINER = _Joiner("Joiner", {"player": NewPlayer, "bot": NewBot})


def _action(title: str, kind: ActionKind[Any], doc: str = "", **cards: Any) -> Any:
    return f.schema(
        title,
        doc or kind.description,
        f.Input,
        type=f.choice([kind.type]),
        **cards,
        expected_version=f.integer("Act only if the game is at this version.", required=False),
        expected_bout=f.integer("Act only in the bout with this number.", required=False),
        signature=f.hex_digits(128, "Required of a seat that gave a key.", required=False),
        seen_version=f.integer(
            "The version that was signed. By default, `expected_version` or else the newest.",
            1,
            required=False,
        ),
    )


def _listed_action(kind: ActionKind[Any]) -> Any:
    cards = {"card": f.card_in()} if kind.has_card else {}
    if kind.type == HOUSE:
        cards = {
            "move": f.matching(MOVE_NAME, "a move's name", "One of the game's `house_moves`."),
            "card": f.card_in("A card of your hand, if this move names one.", required=False),
        }
    if kind.type == DEFEND:
        cards["against"] = f.card_in("The attack to beat. By default, the oldest.", required=False)
    return _action(kind.type.title().replace("_", "") + "Action", kind, **cards)


class _ActionRequest(f.Union):
    def choose(self, value: Mapping[str, Any]) -> str:
        kind = ACTION.choose(value)
        return f"{kind} cards" if kind in SEVERAL_CARDS and "cards" in value else kind


ACTION = f.Union("Action", {name: _listed_action(kind) for name, kind in ACTIONS.items()})
_WITH_CARDS = {
    ATTACK: "Make several attacks in order, all or none. Legal actions list only single cards.",
    TRANSFER: "In open play: transfer with the first card and add the others, all or none.",
    SHOW: "In open play: transfer by showing the first card and add the others, all or none.",
}


def _action_with_cards(kind: str) -> Any:
    cards = f.many(f.card_in(), validate=validate.Length(1, len(CARDS)))
    return _action(f"{kind.title()}WithCards", ACTIONS[kind], _WITH_CARDS[kind], cards=cards)


ACTION_REQUEST = _ActionRequest(
    "ActionRequest",
    {**ACTION.members, **{f"{kind} cards": _action_with_cards(kind) for kind in SEVERAL_CARDS}},
)


class LanguageQuery(f.Input):
    lang = f.choice(
        LANGUAGES,
        "The language of rules' sentences. It wins over the `Accept-Language` header.",
        required=False,
    )


class SeatQuery(f.Input):
    seat = f.seat("Which seat a keyring acts for, if it has several here.", required=False)


class SeatCommandQuery(LanguageQuery, SeatQuery):
    pass


class RevisionQuery(f.Input):
    revision = f.integer(
        "The newest revision of the rules that you understand. Nothing later is shown.",
        1,
        load_default=1,
    )


def revision_in(query: Mapping[str, Any]) -> int:
    """A client that is newer than this server is shown all that there is."""
    return min(int(query["revision"]), CATALOGUE.newest_revision)


class CreateQuery(LanguageQuery):
    revision = f.integer(
        "The newest revision of the rules that you understand. The game gets the corrections of "
        "rules up to it, and is under the lowest revision that has those and its options.",
        1,
        load_default=1,
    )


class RuleQuery(RevisionQuery, LanguageQuery):
    pass


class ViewQuery(SeatQuery):
    version = f.integer("Show the game as it was at this version.", 1, required=False)
    reveal = f.flag("Add `revealed`, all the cards. The round must have ended.", load_default=False)
    revision = f.integer(
        "The newest revision of the rules that you understand. With 2 or more, a game of revision "
        "1 shows `hidden` and `closed` too. With 3 or more, any game may show `rematch_of` and "
        "`round.transfer_limit`.",
        1,
        load_default=1,
    )
    invitations = f.flag(
        "For the host of a table that a keyring created: add the current `invitations`.",
        load_default=False,
    )


class ReceiptQuery(f.Input):
    version = f.integer("Sign this version in place of the newest.", 1, required=False)


class StreamQuery(SeatQuery):
    after = f.integer("Start after this version.", load_default=0)


class PollQuery(f.Input):
    limit = f.integer(
        "The most events to return.", 1, MAX_EVENTS_PER_PAGE, load_default=MAX_EVENTS_PER_PAGE
    )
    wait = f.seconds(
        "If there is nothing new, wait up to this many seconds.", MAX_WAIT_SECONDS, load_default=0
    )


class EventsQuery(StreamQuery, PollQuery):
    pass


class LobbyQuery(RevisionQuery):
    status = f.choice(STATUSES, "Only games in this state.", required=False)
    preset = f.choice(PRESETS, "Only games that start from this preset.", required=False)
    player = f.text("A whole player name, in any case.", 1, NAME_LENGTH, required=False)
    since = f.moment("Only games created at or after this date (in UTC) or time.")
    until = f.moment("Only games created before this date (in UTC) or time.")
    limit = f.integer("The most games to return.", 1, 100, load_default=20)
    cursor = f.matching(
        CURSOR_PATTERN, "a next_cursor", "`next_cursor` of the page before.", required=False
    )


class RulesQuery(RuleQuery):
    game = f.hex_digits(32, "Only the rules in force in this game.", required=False)
    preset = f.choice(PRESETS, "Only the rules in force under this preset.", required=False)


class AnalysisQuery(f.Input):
    after = f.integer("Start after this round.", load_default=0)
    limit = f.integer(
        "The most rounds to return.", 1, MAX_ROUNDS_PER_PAGE, load_default=MAX_ROUNDS_PER_PAGE
    )
    revision = f.integer(
        "The newest revision of the rules that you understand. With 2 or more, the mistakes in a "
        "game of revision 1 have `version_before` too.",
        1,
        load_default=1,
    )


def _idempotency_key(shortest: int, description: str) -> Any:
    hint = f"{shortest} to 255 visible ASCII characters, such as a random UUID"
    pattern = f"^[!-~]{{{shortest},255}}$"
    return f.matching(pattern, hint, description, data_key="Idempotency-Key", required=False)


class ActionHeaders(f.Input):
    idempotency_key = _idempotency_key(1, "Makes a retry safe: a repeat gets the first outcome.")


class SecretIdempotencyHeaders(f.Input):
    idempotency_key = _idempotency_key(
        16,
        "Makes a retry safe: a repeat gets the first outcome. Whoever knows the key can repeat "
        "the request and get its reply, so use a random UUID and keep it secret.",
    )


class StreamHeaders(f.Input):
    last_event_id = f.integer(
        "Resume after this version. It overrides `after`.", data_key="Last-Event-ID", required=False
    )
