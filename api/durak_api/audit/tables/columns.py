"""The tables. A row's fields are its table's columns, and their types are the columns' types."""

from datetime import datetime
from typing import NamedTuple, TypeAlias


class GameRow(NamedTuple):
    game: str
    created_at: datetime
    last_event_at: datetime
    status: str
    visibility: str
    preset: str
    players: int
    teams: bool
    deck_size: int
    packs: str | None
    rules: str
    seconds_per_move: int | None
    rounds_ended: int
    version: int
    hash: str
    hosted: bool
    signatures: bool
    cancelled: bool


class PlayerRow(NamedTuple):
    game: str
    seat: int
    name: str
    bot: str | None
    score: int
    won: bool | None
    has_left: bool
    public_key: str | None


class RoundRow(NamedTuple):
    game: str
    round: int
    started_at: datetime
    cards_from: str
    dealer: int | None = None
    trump_card: str | None = None
    leader: int | None = None
    leader_rule: str | None = None
    ended_at: datetime | None = None
    end_rule: str | None = None
    played_out: bool | None = None
    durak: int | None = None


class HandRow(NamedTuple):
    game: str
    round: int
    seat: int
    cards: str | None
    trumps: int
    has_trump_card: bool
    lost: bool
    scored: bool


class MoveRow(NamedTuple):
    game: str
    version: int
    played_at: datetime
    round: int | None
    bout: int | None
    seat: int
    event: str
    card: str | None
    against: str | None
    claimed_by: int | None
    signed: bool
    for_away: bool
    house_move: str | None


Row: TypeAlias = GameRow | PlayerRow | RoundRow | HandRow | MoveRow

TABLES: dict[type[Row], str] = {
    GameRow: "games",
    PlayerRow: "players",
    RoundRow: "rounds",
    HandRow: "hands",
    MoveRow: "moves",
}
