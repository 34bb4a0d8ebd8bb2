"""Events, one schema for each type."""

from typing import Any

from marshmallow import Schema

from durak.model.options import ON_TIMEOUT
from durak.model.zones import DISCARD, TRUMP_PLACE
from durak_api.http.schemas import fields as f
from durak_api.http.schemas.options import PackVersion, Rules
from durak_api.http.schemas.requests import VISIBILITIES, ArrangedDeal


class SeatCard(Schema):
    """The card that a seat cut."""

    seat = f.seat()
    card = f.card()


class DealtHand(Schema):
    """The cards dealt to a seat, in the order of dealing."""

    seat = f.seat()
    cards = f.many(f.card())


class DealtCards(Schema):
    """Your own hand. Once the round has ended, every hand and the pile."""

    hands = f.many(DealtHand)
    pile = f.many(f.card(), "In drawing order.", required=False)


class DrawnCards(Schema):
    """For the seat that drew. Once the round has ended, for everyone."""

    cards = f.many(f.card())


class LaidPair(Schema):
    """An attack on a position's table, and the card that beat it."""

    attack = f.card()
    defense = f.card(allow_none=True)


class Position(Schema):
    """Where every card lies at the start of a game that has no deal."""

    hands = f.many(f.many(f.card()), "By seat.")
    pile = f.many(f.card(), "In drawing order.")
    trump = f.card("The card turned up or, if only a suit was given, its lowest.")
    attacker = f.seat()
    table = f.many(LaidPair)
    taking = f.flag()
    discard = f.many(f.card())
    scores = f.many(f.integer())


class Zone(Schema):
    """Where a card lies. `trump` is the last place of the pile, whose card is face up."""

    zone = f.growing_choice(["hand", TRUMP_PLACE, DISCARD])
    seat = f.seat("Whose hand it is.", required=False)


class MovedCard(Schema):
    """A card that everyone sees move."""

    card = f.card()
    source = f.nested(Zone)
    target = f.nested(Zone)


def _event(kind: str, doc: str, private: type[Schema] | None = None, /, **data: Any) -> Any:
    title = kind.title().replace("_", "")
    return kind, f.schema(
        f"{title}Event",
        doc,
        version=f.integer("Counts from 1 with no gaps, the same for every reader.", 1),
        type=f.choice([kind]),
        at=f.time(),
        rule=f.string("The rule that caused it. Null for a player's own choice.", allow_none=True),
        data=f.nested(f.schema(f"{title}Data", f"The public part of `{kind}`.", **data)),
        **({} if private is None else {"private": f.nested(private, required=False)}),
        hash=f.hex_digits(64, "Chains this event, without `private`, to all before it."),
        game=f.hex_digits(32, "Only in a feed.", required=False),
        seat=f.seat("Only in a keyring's feed: who sees it so.", required=False),
        cursor=f.string("Only in a feed: resumes after this event.", required=False),
        reference=f.string("Only in a keyring's feed: its id for the person.", required=False),
        table_reference=f.string("Only in a keyring's feed: its id for the table.", required=False),
    )


_EVENTS = [
    _event(
        "game_created",
        "The table is set up, and the server commits to every deal.",
        id=f.hex_digits(32),
        rules=f.nested(Rules),
        rules_revision=f.integer("The revision of the rule catalogue that this game is under.", 1),
        commitment=f.hex_digits(64, "The SHA-256 of the first round's seed."),
        visibility=f.choice(VISIBILITIES),
        seconds_per_move=f.integer(allow_none=True),
        arranged=f.flag(),
        deals=f.many(ArrangedDeal),
        packs=f.many(PackVersion, "Absent if there are none.", required=False),
        position=f.nested(Position, "Absent if the game is dealt.", required=False),
        hosted=f.flag("Absent unless true.", required=False),
        signatures=f.flag("Absent unless true.", required=False),
        on_timeout=f.growing_choice(ON_TIMEOUT, "Absent for `claim`.", required=False),
        min_players=f.integer("Absent unless the host may start early.", 2, 6, required=False),
    ),
    _event(
        "player_joined",
        "A player or a bot takes a seat.",
        seat=f.seat(),
        name=f.string(),
        entropy=f.string("Empty if the player added none."),
        bot=f.string(allow_none=True),
        public_key=f.hex_digits(64, "If this seat signs its actions.", required=False),
    ),
    _event(
        "player_left",
        "A seat at a hosted table is free again.",
        seat=f.seat(),
        by_host=f.flag("The host removed the player."),
    ),
    _event("game_cancelled", "The host cancels the table before the deal."),
    _event(
        "game_started",
        "The host starts early. From here on the seats are numbered from 0 with no gap, and "
        "`rules.players` is their number.",
        former_seats=f.many(f.seat(), "By seat, the number that it had before."),
    ),
    _event(
        "action_signed",
        "A player's signature on the action whose events follow.",
        seat=f.seat(),
        action=f.string("In the words that were signed, such as `attack 9C 9D`."),
        seen_version=f.integer("The version that was signed, with its hash.", 1),
        signature=f.hex_digits(128),
    ),
    _event(
        "dealer_chosen",
        "A round begins.",
        seat=f.seat(),
        cuts=f.many(f.many(SeatCard), "Each attempt at the cut. Empty if there was none."),
    ),
    _event(
        "cards_dealt",
        "Every player gets a hand.",
        DealtCards,
        round=f.integer(low=1),
        dealer=f.seat(),
        count=f.integer("Cards in each hand."),
        pile_count=f.integer(),
        rounds_voided=f.integer("In the game so far. Absent if none.", 1, required=False),
    ),
    _event(
        "trump_revealed",
        "The trump card is shown.",
        card=f.card(),
        held_by=f.seat("The dealer if there is no pile, and otherwise null.", allow_none=True),
    ),
    _event("first_attacker_chosen", "Play can start.", seat=f.seat(), defender=f.seat()),
    _event(
        "position_set",
        "The round begins at the game's position, with no deal.",
        card_counts=f.many(f.integer(), "By seat."),
        pile_count=f.integer(),
        trump=f.card(),
        attacker=f.seat(),
        defender=f.seat(),
        table=f.many(LaidPair),
        taking=f.flag(),
        discard=f.many(f.card()),
        out=f.many(f.seat()),
    ),
    _event("attacked", "A card is led or added.", seat=f.seat(), card=f.card()),
    _event(
        "defended",
        "An attack is beaten.",
        seat=f.seat(),
        card=f.card(),
        against=f.card("The attack, in open play. Otherwise it is the oldest.", required=False),
    ),
    _event(
        "transferred",
        "The defender passes the attack on.",
        seat=f.seat(),
        card=f.card(),
        defender=f.seat("The new defender."),
    ),
    _event(
        "shown",
        "The defender passes the attack on, and keeps the card.",
        seat=f.seat(),
        card=f.card(),
        defender=f.seat("The new defender."),
    ),
    _event("taken", "The defender gives up this bout.", seat=f.seat()),
    _event(
        "attack_ended",
        "An attacker passes.",
        seat=f.seat(),
        claimed_by=f.seat("Who passed for this seat, if it was late.", required=False),
    ),
    _event(
        "house_moved",
        "A move that a rule pack adds. It moves no card itself: its effects follow.",
        seat=f.seat(),
        move=f.string("Its name."),
        card=f.card("A card of that seat's hand, if the move names one.", required=False),
    ),
    _event(
        "cards_moved",
        "A house move's effect. A card that goes to `trump` is the trump card from now on.",
        cards=f.many(MovedCard, "They all move at once."),
    ),
    _event(
        "bout_ended",
        "The table is cleared.",
        taken_by=f.seat("Who picks the cards up. Null if they are discarded.", allow_none=True),
        cards=f.many(f.card(), "The attacks, then the defenses."),
        next_attacker=f.seat("Null if too few players have cards.", allow_none=True),
        next_defender=f.seat(allow_none=True),
    ),
    _event("cards_drawn", "A player draws.", DrawnCards, seat=f.seat(), count=f.integer(low=1)),
    _event("went_out", "Players are out of a round that goes on.", seats=f.many(f.seat())),
    _event(
        "points_given",
        "A rule pack gives points, on top of the round's own. `round_ended` follows.",
        seat=f.seat(),
        points=f.integer(low=1),
    ),
    _event(
        "round_ended",
        "A round is over, however it ended, and its seed and cards are public.",
        round=f.integer(low=1),
        durak=f.seat(
            "Null if drawn, voided or abandoned. For a team, its first seat with cards.",
            allow_none=True,
        ),
        losers=f.many(f.seat(), "The durak and any partners."),
        scorers=f.many(f.seat()),
        scores=f.many(f.integer(), "By seat, after this round."),
        seed=f.hex_digits(64),
        voided=f.flag("A rule pack has voided the round. Absent unless true.", required=False),
    ),
    _event("resigned", "A player leaves.", seat=f.seat()),
    _event(
        "timed_out",
        "A player loses on time.",
        seat=f.seat("Who was late."),
        claimed_by=f.seat("Null where the server keeps the time.", allow_none=True),
    ),
    _event(
        "deadline_passed",
        "The server has waited too long. What follows is `timed_out`, `attack_ended`, `went_away` "
        "or the end of the game.",
        seat=f.seat("Who had the turn."),
    ),
    _event(
        "went_away",
        "A bot plays this seat until its player comes back. Each of its moves has the `rule` "
        "`bot-plays-for-away-player`.",
        seat=f.seat(),
    ),
    _event("came_back", "An away player has the seat again.", seat=f.seat()),
    _event(
        "game_ended",
        "The last event.",
        winners=f.many(f.seat(), "Empty if cancelled or abandoned."),
    ),
]
EVENT = f.Union("Event", dict(_EVENTS))
