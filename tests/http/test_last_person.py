"""`leaving: ends_with_last_person`, at a table with no clock."""

from durak import notation
from durak_api import verify
from tests.support.js_verifier import js_reports
from tests.support.signing import public_key, signed

RULES = {"preset": "classic", "players": 4, "leaving": "ends_with_last_person"}


def test_a_bot_plays_for_the_first_to_leave_and_the_game_ends_with_the_second(api):
    position = {"hands": [["6C", "7D"], ["8C", "9D"], ["JC", "JD"], ["QC", "QD"]], "trump": "H"}
    table = api.create(rules=RULES, position=position | {"scores": [4, 3, 1, 2]}, signatures=True)
    for seat in (0, 1):
        table.join(f"Player {seat}", public_key=public_key(seat))
    table.join(bot="steady"), table.join(bot="steady")
    version = signed(table, 0, "resign")["game"]["version"]
    [stand_in] = table.events(after=version, wait=30, limit=1)
    assert (stand_in["type"], stand_in["data"]["seat"]) == ("attacked", 0)
    ending = signed(table, 1, "resign")["events"][-1]
    assert (ending["rule"], ending["data"]["winners"]) == ("game-ends-with-last-person", [3])

    record = table.read("/record")
    assert record["format"] == "durak-record/3" and verify(record).valid
    assert [report["valid"] for report in js_reports([record])] == [True]
    assert list(notation.check(table.get("/record", format="notation").text).winners) == [3]


def test_only_a_client_of_revision_3_is_offered_it(api):
    def offered(revision):
        options = api.get("/v1/presets", params={"revision": revision}).json()["options"]
        return next(option["values"]["enum"] for option in options if option["name"] == "leaving")

    assert offered(2) == ["ends_game", "plays_on"]
    assert offered(3) == ["ends_game", "plays_on", "ends_with_last_person"]
    assert api.create(revision=3, rules={"preset": "classic"}).created["rules_revision"] == 2
