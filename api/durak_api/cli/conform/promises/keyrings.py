"""A keyring's token acts for its own seats, and for no others."""

import json
from typing import Any

from durak_api.cli.conform.check import Promises, shared
from durak_api.cli.conform.hosted_table import HostedTable
from durak_api.cli.conform.keyring import keyring_with_seats, spare_keyring
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.replies import Reply
from durak_api.cli.conform.table import Table, new_idempotency_header, token_in

promise = Promises("keyrings")
_TABLE_REFERENCE, _REFERENCES = "room: ♠ & ♥", ("person/0", "person/1")


def _seats_in(page: Reply) -> list[list[Any]]:
    return [[entry["id"], entry["seat"]] for entry in page["games"]]


@promise(revision=2)
def a_keyring_sees_and_moves_for_each_of_its_seats(probe: Probe) -> None:
    ring, game, _ = keyring_with_seats(probe)
    for _move in range(2):  # the turn passes after most moves
        for seat, own in enumerate(game.views):
            view = ring.get(game.table.path, seat=seat).has_status(200, "A keyring's read")
            view.same(f"A keyring's view for seat {seat}", view.json, own.json)
        ring.move(game)


@promise(revision=2)
def a_keyring_with_two_seats_must_name_one(probe: Probe) -> None:
    ring, both, one = keyring_with_seats(probe)
    before = both.table.view()
    ring.get(both.table.path).is_problem(409, "ambiguous_seat", "A read that names no seat")
    move = ring.attempt(both.table, None, "resign")
    move.is_problem(409, "ambiguous_seat", "A move that names no seat")
    both.table.require_unchanged(before)
    view = ring.get(one.table.path).has_status(200, "A read for a keyring's only seat")
    view.same("A keyring's view for its only seat", view.json, one.views[1].json)


@promise(revision=2)
def a_keyring_acts_for_no_other_seat(probe: Probe) -> None:
    (ring, _, game), other = keyring_with_seats(probe), spare_keyring(probe)
    table, before = game.table, game.table.view()
    ring.get(table.path, seat=0).is_problem(403, "forbidden", "A read for an opponent's seat")
    ring.attempt(table, 0, "resign").is_problem(403, "forbidden", "A move for an opponent's seat")
    other.get(table.path, seat=1).is_problem(401, "unauthorized", "A read by another keyring")
    other.attempt(table, 1, "resign").is_problem(401, "unauthorized", "A move by another keyring")
    table.require_unchanged(before)
    listing = other.games(game=table.id)
    listing.same("Another keyring's seats at this table", _seats_in(listing), [])


@promise(revision=2)
def a_keyring_lists_its_seats_as_they_stand(probe: Probe) -> None:
    ring, both, one = keyring_with_seats(probe)
    ring.move(both)
    whole = ring.games()
    held = [(both, 0), (both, 1), (one, 1)]
    due = sorted([game.table.id, seat] for game, seat in held)
    whole.same("The keyring's seats", sorted(_seats_in(whole)), due)
    times = [entry["created_at"] for entry in whole["games"]]
    whole.same("The times of the games, newest first", times, sorted(times, reverse=True))
    for game, seat in held:
        entry = whole["games"][_seats_in(whole).index([game.table.id, seat])]
        state = {"status": "playing", "version": game.version, "your_turn": game.turn == seat}
        whole.same(f"The entry for seat {seat}", {field: entry[field] for field in state}, state)


@promise(revision=2)
def a_keyrings_list_is_filtered_and_paged(probe: Probe) -> None:
    ring, both, _ = keyring_with_seats(probe)
    entries = ring.games()["games"]
    for name, field, value in (
        ("game", "id", both.table.id),
        ("your_turn", "your_turn", True),
        ("your_turn", "your_turn", False),
        ("status", "status", "playing"),
        ("status", "status", "finished"),
    ):
        page = ring.games(**{name: value})
        due = [[entry["id"], entry["seat"]] for entry in entries if entry[field] == value]
        page.same(f"The list filtered by `{name}`", _seats_in(page), due)
    query: dict[str, Any] = {"limit": 1}
    for number, entry in enumerate(entries, 1):
        page = ring.games(**query)
        page.same(f"Page {number} of the list", _seats_in(page), [[entry["id"], entry["seat"]]])
        query["cursor"] = page["next_cursor"]
    page.same("The last page's `next_cursor`", page["next_cursor"], None)


@promise(revision=2)
def a_keyrings_new_token_takes_over_from_the_old(probe: Probe) -> None:
    ring, _, game = keyring_with_seats(probe)
    old, seats = ring.bearer, _seats_in(ring.games())
    replaced = ring.replace_token(new_idempotency_header())
    again = probe.send(replaced.request).has_status(200, "A repeat of a replacement")
    again.same("The token in a repeat", again["token"], replaced["token"])
    for reply in (
        probe.get("/v1/keyring/games", old),
        probe.get("/v1/keyring/events", old),
        probe.get(game.table.path, old),
        probe.post(f"{game.table.path}/actions", {"type": "resign"}, old),
    ):
        reply.is_problem(401, "unauthorized", "A keyring's replaced token")
    listing = ring.games()
    listing.same("The new token's seats", _seats_in(listing), seats)
    game.table.view(1)  # the seat's own token is not affected


@promise(revision=2)
def a_keyring_revokes_a_seats_own_token(probe: Probe) -> None:
    ring, game, _ = keyring_with_seats(probe)
    table, old = game.table, game.table.bearer(1)
    request = probe.request("POST", f"{table.path}/token", ring.bearer, params={"seat": 1})
    replaced = probe.send(request).has_status(200, "Replacing a seat's token")
    replaced.same("The seat whose token is replaced", replaced["seat"], 1)
    table.tokens[1] = token_in(replaced)
    probe.get(table.path, old).is_problem(401, "unauthorized", "A seat's replaced token")
    for view in (table.view(1), ring.get(table.path, seat=1).has_status(200, "A keyring's read")):
        view.same("The seat's view after the replacement", view.json, game.views[1].json)


@promise(revision=3)
def a_keyring_hosts_the_table_that_it_creates(probe: Probe) -> None:
    ring, other = spare_keyring(probe), keyring_with_seats(probe).ring
    table = HostedTable(probe, ring.bearer, rules={"players": 3}, min_players=2)
    listing = ring.games(game=table.id)
    found = [[entry["seat"], entry.get("host")] for entry in listing["games"]]
    listing.same("The `seat` and `host` of a table with no seat", found, [[None, True]])
    table.ask_to_join(other.bearer).is_problem(403, "forbidden", "Another keyring's join")
    table.ask_to_cancel(other.bearer).is_problem(401, "unauthorized", "Another keyring's cancel")
    table.invite(2)
    table.free(2, ring.bearer)
    table.join(ring.bearer)
    table.join(ring.bearer)
    started = table.ask_to_start(ring.bearer).has_status(200, "A start by the hosting keyring")
    started.same("The status after a start", started["status"], "playing")


@shared
def _game_with_references(probe: Probe) -> Table:
    """The spare keyring has both seats, and seat 0 has resigned."""
    ring = spare_keyring(probe)
    table = Table(probe, ring.bearer, reference=_TABLE_REFERENCE)
    for reference in _REFERENCES:
        table.join(ring.bearer, reference=reference)
    table.play(0, "resign")
    return table


@promise(revision=3)
def references_come_back_to_their_keyring(probe: Probe) -> None:
    ring, table = spare_keyring(probe), _game_with_references(probe)
    for wanted, seats in ((_TABLE_REFERENCE, [0, 1]), (_REFERENCES[1], [1]), ("nobody", [])):
        page = ring.games(reference=wanted)
        found = sorted([e["id"], e["reference"], e["table_reference"]] for e in page["games"])
        due = [[table.id, _REFERENCES[seat], _TABLE_REFERENCE] for seat in seats]
        page.same("The list filtered by `reference`", found, due)
    feed = ring.get("/v1/keyring/events", limit=1000).has_status(200, "Reading a feed")
    ends = [e for e in feed["events"] if e["game"] == table.id and e["type"] == "game_ended"]
    found = sorted([e["seat"], e["reference"], e["table_reference"]] for e in ends)
    due_in_feed = [[seat, person, _TABLE_REFERENCE] for seat, person in enumerate(_REFERENCES)]
    feed.same("The references in the feed", found, due_in_feed)


@promise(revision=3)
def references_are_shown_to_nobody_else(probe: Probe) -> None:
    table = _game_with_references(probe)
    record = table.get("/record").has_status(200, "Reading the record")
    for reply in (table.view(0), table.events(0), table.view(), table.events(), record):
        text = json.dumps(reply.json, ensure_ascii=False)
        is_shown = any(reference in text for reference in (_TABLE_REFERENCE, *_REFERENCES))
        reply.require(not is_shown, "A reference is shown without its keyring's token.")


@promise(revision=3)
def statistics_count_each_persons_games_and_wins(probe: Probe) -> None:
    ring = spare_keyring(probe)
    _game_with_references(probe)
    stats = ring.get("/v1/keyring/stats", table_reference=_TABLE_REFERENCE)
    stats.has_status(200, "Reading a keyring's statistics")
    stats.same("The games and wins of both seats", [stats["games"], stats["wins"]], [2, 1])
    found = {player["reference"]: [player["games"], player["wins"]] for player in stats["players"]}
    loser, winner = _REFERENCES
    stats.same("Each person's games and wins", found, {loser: [1, 0], winner: [1, 1]})
