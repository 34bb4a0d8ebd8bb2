"""The bot in docs/backends.md, as it stands there."""

from collections import Counter
from itertools import islice

import pytest

from durak_api import verify
from scripts.harness.group_chat import GroupChat, documented_bot
from tests.support.api import Http
from tests.support.hosting import bearer, listed
from tests.support.moderation import moderate

CHAT = "chat-7"


@pytest.fixture
def source(sandbox):
    return documented_bot(sandbox.url)


def start_with(chat, *users):
    for user in users:
        chat.send(CHAT, user, "/join")
    chat.send(CHAT, users[0], "/start")


def press_buttons(chat, users, most=None, others=lambda message: None):
    """Until the bot speaks to the whole chat, or so many have been pressed."""
    pressed = set()
    for message in chat.messages():
        if message["to"] == CHAT:
            return message["text"]
        button = next(iter(message["buttons"].values()), None)
        if message["to"] in users and button is not None and button not in pressed:
            chat.send(CHAT, message["to"], button)
            pressed.add(button)
            if len(pressed) == most:
                break
        elif button is not None and message["to"] not in users:
            others(message)
    return None


def test_it_is_short_and_has_no_timer_or_client_library(source):
    assert len(source.splitlines()) < 60
    assert not any(word in source for word in ("import durak", "from durak", "sleep", "Timer"))


def test_it_outlives_an_absent_player_and_a_kill_and_names_the_durak(source, sandbox, tmp_path):
    def wait_for_cem(message):
        if message["to"] == "cem" and "come_back" not in message["buttons"]:
            sandbox.advance(61)

    with GroupChat(source, tmp_path) as chat:
        start_with(chat, "ann", "bob", "ann", "cem")  # cem joins, and is never heard from again
        assert press_buttons(chat, ("ann", "bob"), most=6, others=wait_for_cem) is None
    with GroupChat(source, tmp_path) as chat:
        sandbox.advance(61)  # while the bot was down
        press_buttons(chat, ("ann", "bob"), others=wait_for_cem)
        start_with(chat, "ann", "bob")
        said = press_buttons(chat, ("ann", "bob"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cursor", "keyring"]

    with Http(sandbox.url) as http:
        ring = bearer((tmp_path / "keyring").read_text())
        games = {e["id"]: [p["name"] for p in e["players"]] for e in reversed(listed(http, ring))}
        records = [http.get(f"/v1/games/{game}/record").json() for game in games]
    assert list(games.values()) == [["ann", "bob", "cem"], ["ann", "bob"]]
    assert all(verify(record).valid for record in records)
    rules = Counter((e["data"].get("seat"), e["rule"]) for e in records[0]["events"])
    assert rules[2, "bot-plays-for-away-player"] > 0

    losses = Counter()
    for names, record in zip(games.values(), records, strict=True):
        assert record["events"][-1]["data"]["winners"]
        for ended in (e["data"] for e in record["events"] if e["type"] == "round_ended"):
            losses.update(names[seat] for seat in ended["losers"])
    most = max(losses.values())
    assert said in [
        f"{name} has been the durak most often: {most}." for name in losses if losses[name] == most
    ]


def test_one_persons_button_does_nothing_for_another(source, tmp_path):
    with GroupChat(source, tmp_path) as chat:
        start_with(chat, "ann", "bob")
        first = next(message for message in chat.messages() if message["buttons"])
        [(label, button), *_], owner = first["buttons"].items(), first["to"]
        stolen = list(first["buttons"].values())[-1]
        chat.send(CHAT, "bob" if owner == "ann" else "ann", stolen)
        chat.send(CHAT, owner, button)
        after = next(m["text"] for m in chat.messages() if m["text"].startswith("Table: [{"))
    assert stolen != button and label.removeprefix("attack ") in after.partition("Trump")[0]


def test_it_reports_a_refused_table_and_keeps_listening(start_server, sqlite_db, tmp_path):
    limits = {"DURAK_RATE_LIMIT": "on", "DURAK_CREATE_LIMIT": "2/hour"}  # a keyring and one table
    with GroupChat(documented_bot(start_server(sqlite_db, env=limits).url), tmp_path) as chat:
        chat.send(CHAT, "ann", "/join")
        chat.send("another chat", "cem", "/join")
        start_with(chat, "ann", "bob")
        assert [message["to"] for message in islice(chat.messages(), 3)] == ["cem", "ann", "bob"]


def test_with_a_key_it_serves_more_chats_than_the_default_limits_allow(
    start_server, sqlite_db, tmp_path
):
    env = {"DURAK_RATE_LIMIT": "on", "DURAK_CLIENT_KEYS": "secret", "DURAK_CREATE": "nobody"}
    server = start_server(sqlite_db, env=env | {"DURAK_NAMES": "erasable"})
    with (
        GroupChat(documented_bot(server.url), tmp_path, "secret") as chat,
        Http(server.url) as http,
    ):
        for number in range(190):  # a minute allows 60 games and 180 joins
            chat.send(f"chat {number}", "cem", "/join")
        start_with(chat, "ann", "bob")
        assert next(chat.messages())["text"].startswith("Table: ")
        [entry] = listed(http, bearer((tmp_path / "keyring").read_text()), reference="ann")
        moderate(sqlite_db, "erase", entry["id"], 0)
        moderate(sqlite_db, "erase", entry["id"], 1)
        ring = bearer((tmp_path / "keyring").read_text())
        http.post(f"/v1/games/{entry['id']}/actions?seat=0", json={"type": "resign"}, headers=ring)
        start_with(chat, "dee", "eli")  # it has outlived a game whose players were erased
        assert next(m for m in chat.messages() if m["to"] == "dee")["text"].startswith("Table: ")


def test_a_private_chat_with_a_players_id_does_not_start_their_table(source, tmp_path):
    with GroupChat(source, tmp_path) as chat:
        chat.send(CHAT, "42", "/join")
        chat.send(CHAT, "43", "/join")
        chat.send("42", "42", "/start")
        refusal = next(chat.messages())
    assert (refusal["to"], refusal["buttons"]) == ("42", {}) and "Hand" not in refusal["text"]


def test_it_names_no_durak_after_an_abandoned_game(source, sandbox, tmp_path):
    with GroupChat(source, tmp_path) as chat:
        start_with(chat, "ann", "bob")
        assert press_buttons(chat, (), others=lambda _: sandbox.advance(3600)) == "No durak yet."
