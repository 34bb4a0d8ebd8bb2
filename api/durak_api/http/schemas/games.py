"""Responses about games. Routes send plain dictionaries, and tests hold them to these shapes."""

from marshmallow import Schema

from durak.model.options import ON_TIMEOUT
from durak_api.http.schemas import fields as f
from durak_api.http.schemas.events import EVENT
from durak_api.http.schemas.options import PackVersion, Rules
from durak_api.http.schemas.requests import ACTION, STATUSES, VISIBILITIES


class ListedPlayer(Schema):
    """Who sits in a seat."""

    seat = f.seat()
    name = f.string(
        "Where names are erasable, events have a pseudonym, and so has this once erased."
    )
    bot = f.string("Which of the server's bots this is, if any.", allow_none=True)
    score = f.integer()


class Player(ListedPlayer):
    """A seat as everyone sees it."""

    team = f.integer("0 or 1 in a game of teams.", allow_none=True)
    card_count = f.integer()
    left = f.flag("The player has resigned or lost on time. From revision 2.", required=False)
    away = f.flag("A bot plays until the player comes back. From revision 3.", required=False)
    public_key = f.hex_digits(64, "If this seat signs its actions.", required=False)


class Pair(Schema):
    """An attack and the card that beat it."""

    attack = f.card()
    defense = f.card(allow_none=True)


class ShownCard(Schema):
    """A trump that was shown to transfer this bout, and stayed in hand."""

    seat = f.seat()
    card = f.card()


class Round(Schema):
    """The public side of the latest round."""

    number = f.integer(low=1)
    dealer = f.seat()
    trump_card = f.card("Null only at the version of `cards_dealt`.", allow_none=True)
    pile_count = f.integer("Includes the trump card while it is there.")
    discard_count = f.integer()
    attacker = f.seat("The leading attacker.", allow_none=True)
    defender = f.seat(allow_none=True)
    turn = f.seat(
        "Whom the table waits for. In open play others may move too. Null when the game is over or "
        "closed, or at a version between an action and its last consequence.",
        allow_none=True,
    )
    table = f.many(Pair)
    attack_limit = f.integer("The most attacks that this bout can have.", allow_none=True)
    taking = f.flag("The defender has taken, and cards may still be added.")
    passed = f.many(f.seat(), "Attackers who have passed since the defender last acted.")
    out = f.many(f.seat(), "Players who left the round while it went on, in order.")
    bout = f.integer("Counts through the whole game. From revision 2.", 1, required=False)
    shown = f.many(ShownCard, "From revision 2.", required=False)
    transfer_limit = f.integer(
        "What `attack_limit` would be if the defender passed the attack on. Only with `revision`, "
        "in open play with `transfer`, while there is an attack.",
        required=False,
    )


class RoundResult(Schema):
    """How the last ended round went."""

    round = f.integer(low=1)
    rule = f.string()
    durak = f.seat(allow_none=True)
    scorers = f.many(f.seat())
    voided = f.flag("A rule pack voided it. Absent unless true.", required=False)


class HouseMove(Schema):
    """A move that a rule pack adds at this table, whether or not anyone can make it now."""

    move = f.string("Its name in actions and events.")
    button = f.string("What to call it, in the pack's own words.")


class You(Schema):
    """What only the token's seat sees."""

    seat = f.seat()
    hand = f.many(f.card(), "By suit, then by rank.")
    legal_actions = f.many(ACTION, "Post any entry as it is. `resign` is never listed.")
    pack_fault = f.string("Why a rule pack keeps any action from being listed.", required=False)


class Revealed(Schema):
    """Every card of an ended round, as it lay at this version."""

    hands = f.many(f.many(f.card()), "By seat.")
    pile = f.many(f.card(), "In drawing order.")
    discard = f.many(f.card())


class _GameFacts(Schema):
    id = f.hex_digits(32)
    status = f.choice(STATUSES)
    rules = f.nested(Rules)
    arranged = f.flag("The creator chose decks or a position: see `game_created`.")
    seconds_per_move = f.integer(allow_none=True)
    winners = f.many(f.seat(), "Empty until the game ends, and if it was cancelled or abandoned.")
    hosted = f.flag("From revision 2.", required=False)
    signatures = f.flag("Players may sign their actions. From revision 2.", required=False)
    on_timeout = f.growing_choice(ON_TIMEOUT, "From revision 3.", required=False)
    min_players = f.integer(
        "With this many the host may start. From revision 3.", 2, 6, required=False, allow_none=True
    )


class Moderated(Schema):
    hidden = f.flag("Only its players and host can reach it. Absent unless true.", required=False)
    closed = f.flag(
        "It will have no more events, whatever its `status`. Absent unless true.", required=False
    )


class Game(Moderated, _GameFacts):
    """A game as the caller may see it."""

    version = f.integer("The version of the last event that this view includes.", 1)
    hash = f.hex_digits(64, "That event's hash.")
    commitment = f.hex_digits(64, "The SHA-256 of the first round's seed.")
    visibility = f.choice(VISIBILITIES)
    deadline = f.time(
        "After this an opponent may `claim_timeout` or, as `on_timeout` says, the server acts. "
        "While every person is away, it is when the game will be abandoned.",
        allow_none=True,
    )
    players = f.many(Player, "By seat. While a hosted table waits, free seats are left out.")
    round = f.nested(Round, allow_none=True)
    last_result = f.nested(RoundResult, allow_none=True)
    you = f.nested(You, allow_none=True)
    rules_revision = f.integer("The revision of the rules. Absent for 1.", 2, required=False)
    packs = f.many(PackVersion, "From revision 2.", required=False)
    house_moves = f.many(HouseMove, "Absent if there are none.", required=False)
    revealed = f.nested(Revealed, required=False)
    host_token = f.string("Only in the reply that creates a hosted table.", required=False)
    invitations = f.many(
        f.string(),
        "A secret for each seat of an unlisted table: with `host_token`, or if the host asks.",
        required=False,
    )
    invited_seat = f.seat("Only if the bearer is an invitation: its seat.", required=False)
    rematch_of = f.hex_digits(
        32,
        "Only in a rematch, and with `revision`: the game before it. Null for a spectator.",
        required=False,
        allow_none=True,
    )


class ListedGame(_GameFacts):
    """A public game in the lobby."""

    created_at = f.time()
    players = f.many(ListedPlayer)


class GameList(Schema):
    """A page of the lobby, newest first."""

    games = f.many(ListedGame)
    next_cursor = f.string("Null on the last page.", allow_none=True)


class Joined(Schema):
    """A seat has been taken."""

    seat = f.seat()
    token = f.string("The seat's secret. Absent for a bot.", required=False)
    game = f.nested(Game)


class Acted(Schema):
    """An accepted action, which is on disk."""

    events = f.many(EVENT, "Any `action_signed`, the action's own event, and its consequences.")
    game = f.nested(Game)


class EventList(Schema):
    """Events in order, with the private parts that the caller may see."""

    events = f.many(EVENT)
    version = f.integer("The game's newest version. If the last event is older, ask again.", 1)
