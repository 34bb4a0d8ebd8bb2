"""Who held what at each place in a store's log, worked out from its rows alone."""

import hashlib
import json
from copy import deepcopy
from dataclasses import dataclass, field

from durak_api.settings import is_postgres
from tests.support.raw_sql import sql


def hashed(token):
    return hashlib.sha256(token.encode()).hexdigest()


@dataclass
class Moment:
    """One game and all keyrings, after some row of the log."""

    change: tuple | None = None  # what that row did, in terms that a reply reveals too
    version: int = 0
    holders: dict = field(default_factory=dict)  # by seat: its join's version, token and keyring
    invitations: list = field(default_factory=list)
    keyrings: dict = field(default_factory=dict)  # the id of each token that works

    def holds(self, token, seat):
        holder, ring = self.holders.get(seat), self.keyrings.get(hashed(token), "none")
        return holder is not None and (holder["token"] == hashed(token) or holder["ring"] == ring)

    def take(self, game, stream, version, kind, body):
        self.change, sealed = None, body.get("sealed", {})
        if stream == game:
            self.version, seat = version, body["data"].get("seat")
            if kind == "game_created":
                self.invitations = sealed["invitation_hashes"]
            elif kind == "player_joined":
                token = sealed["token_hash"]
                self.holders[seat] = {
                    "since": version,
                    "token": token,
                    "ring": sealed.get("keyring"),
                }
                self.change = ("token", token)
            elif kind == "player_left":
                del self.holders[seat]
                self.invitations[seat] = sealed.get("invitation_hash", self.invitations[seat])
                self.change = ("version", version)
            elif body["rule"] is None:  # an action, and no mere consequence
                self.change = ("version", version)
        elif stream == f"{game}/tokens":
            [holder] = [each for each in self.holders.values() if each["since"] == body["since"]]
            holder["token"] = body["token_hash"]
            self.change = ("token", body["token_hash"])
        elif kind in ("keyring_created", "keyring_token_issued"):
            self.keyrings[stream.removeprefix("keyrings/")] = body["keyring"]
        elif kind == "keyring_token_replaced":
            del self.keyrings[stream.removeprefix("keyrings/")]
            self.change = ("token", body["by"])


def log_length(db):
    return sql(db, "SELECT count(*) FROM stored_events")[0][0]


def moments_of(db, game, start):
    """By the length of the log, from `start` on."""
    order = "notification_id" if is_postgres(db) else "rowid"
    columns = "originator_id, originator_version, topic, state"
    rows = sql(db, f"SELECT {columns} FROM stored_events ORDER BY {order}")
    moments = {start: Moment()}
    for length, (stream, version, topic, state) in enumerate(rows[start:], start + 1):
        moments[length] = moment = deepcopy(moments[length - 1])
        moment.take(game, stream, version, topic.removeprefix("durak:"), json.loads(bytes(state)))
    return moments
