"""Games of every kind that the second release added. All are under revision 2 of the rules."""

from tests.support.api import KNOWN_DEAL, Table
from tests.support.hosting import free, hosted, invite
from tests.support.signing import signed, signing_table

SHORT = {"points_to_win": 1, "deck_size": 24}


def open_play(api):
    """It opens with two cards at once, and a defense that names its attack."""
    rules = {"preset": "classic", "points_to_win": 1}
    position = {"hands": ["7C 7D 9S QD".split(), "8C 8D 6S KS".split(), ["7S", "AH"]], "trump": "H"}
    table = api.table(rules=rules, position=position, visibility="public")
    table.act(0, {"type": "attack", "cards": ["7C", "7D"]})
    table.act(1, "defend 8D against 7D")
    table.act(2, "attack 7S")
    table.play()
    return table


def from_a_position(api):
    """The attack is passed on twice: by showing a trump, and with a card."""
    position = {
        "hands": ["7D 8S 9S 10S".split(), "7H 9D 10D JD".split()],
        "pile": ["6C", "AH"],
        "table": [{"attack": "7C"}],
    }
    rules = {"preset": "perevodnoy", "transfer_by_showing": True}
    table = api.table(rules=rules, position=position, visibility="public")
    table.act(1, "show 7H")
    table.act(0, "transfer 7D")
    table.play()
    return table


def outlived_by_the_game(api):
    """A bot plays the cards of a player who resigns in open play, until a second one does."""
    table = api.table(rules={"preset": "classic", "players": 3, **SHORT}, visibility="public")
    leader = table.view()["round"]["turn"]
    version = table.act(leader, "resign")["game"]["version"]
    assert table.events(after=version, wait=30)[0]["type"] == "attacked"
    table.act((leader + 1) % 3, "resign")
    return table


def with_signed_moves(api):
    table = signing_table(api, deals=KNOWN_DEAL, visibility="public")
    for seat, words in [(0, "attack 6C"), (1, "defend 7C"), (0, "end_attack"), (1, "resign")]:
        signed(table, seat, words)
    return table


def by_invitation(api):
    """One guest leaves and comes back, and the host replaces another."""
    table = hosted(api, rules={"players": 3, **SHORT})
    invite(table, 2)
    invite(table, 0)
    assert free(table, 2, table.auth(2)).is_success
    table.invitations[0] = free(table, 0, table.host).json()["invitation"]
    for seat in (1, 0, 2):
        invite(table, seat, entropy=f"entropy {seat}")
    table.play(4)
    table.act(1, "resign")
    return table


def cancelled_by_the_host(api):
    table = hosted(api, visibility="public")
    table.join("Alone")
    assert api.delete(table.url, headers=table.host).is_success
    return table


def rematch_of(finished):
    planned, tokens = finished.read("/rematch", 0), {}
    for seat in range(finished.players):
        body = {"commitment": planned["commitment"], "entropy": f"again {seat}"}
        reply = finished.http.post(
            f"{finished.url}/rematch", json=body, headers=finished.auth(seat)
        )
        assert reply.status_code == 201, reply.text
        tokens[seat] = reply.json()["token"]
    return Table(finished.http, reply.json()["game"], tokens)


def finished_games(api):
    kinds = (
        open_play,
        from_a_position,
        outlived_by_the_game,
        with_signed_moves,
        by_invitation,
        cancelled_by_the_host,
    )
    return [play(api) for play in kinds]
