"""The replay and verify screens, for a game that started early and was then abandoned."""

import pytest
from playwright.sync_api import expect

from durak.engine.referee import Referee, book_of, decide
from durak.model.chance import SeedChain
from durak.model.commands import Act, EnforceDeadline, Start
from durak.model.evolve import replay
from durak_api.audit.format.record import record_text
from durak_api.service.commands.committing import Decision
from tests.browser.test_replay_and_verify import drop
from tests.support import self_running
from tests.support.api import Api
from tests.support.dated_games import GAME_ID
from tests.support.hosting import hosted, invite
from tests.support.signing import public_key


def start_and_abandon(state, chance):
    """The leader goes away and the bot leads for them. Then the defender goes away too."""
    events = []

    def do(command):
        events.extend(decide(replay(events, state), command, chance))
        return replay(events, state)

    do(Start())
    away = do(EnforceDeadline(10**9))
    [leader] = away.away
    lead, *_ = Referee(book_of(away)).legal_actions(away, leader, by_stand_in=True)
    for command in (Act(leader, lead, by_stand_in=True), *[EnforceDeadline(10**9)] * 2):
        do(command)
    return events


@pytest.fixture
def abandoned(shared_server, tmp_path):
    """It is stored in one commit, so that nobody has to wait for the deadlines."""
    with Api(shared_server.db, tmp_path, key_file=str(shared_server.key_file)) as api:
        table = hosted(api, players=4, min_players=2, seconds_per_move=600, on_timeout="autoplay")
        invite(table, 3, name="Bob")
        invite(table, 1, name="Ann")
        game = api.service.cache.get(table.id, fresh=True)
        events = start_and_abandon(game.state, SeedChain(game.secret))
        api.service.commits.run(game, lambda history: Decision(events), None)
    return table.id, events


def test_a_replay_tells_an_early_start_away_moves_and_an_abandoned_game(visitor, abandoned):
    game, events = abandoned
    leader = ("Ann", "Bob")[next(event.seat for event in events if event.type == "went_away")]
    visitor.open(f"/#/replay/{game}?v=1")
    for version in range(1, 3 + len(events)):
        visitor.sees_version(version)
        visitor.page.keyboard.press("ArrowRight")
    expect(visitor.prompt).to_have_text("Everyone was away, so the game is abandoned.")
    expect(visitor.felt.locator(".plate", has_text="away")).to_have_count(2)
    story = visitor.page.locator(".story li")
    for told in ("Bob sits down", "The host starts early", f"{leader} is away"):
        expect(story.filter(has_text=told)).to_have_count(1)
    lead = story.filter(has_text=f"{leader} attacks with")
    expect(lead).to_contain_text("(away, so the bot moved)")
    expect(story.filter(has_text="The deadline passes")).to_have_count(3)


def test_the_verifier_finds_this_browsers_seat_after_an_early_start(visitor):
    game = self_running.started_early_and_ended(signed=True)
    held = {"seat": 5, "token": "unused", "commitment": game.state.setup.commitment}

    def check_as(entropy):
        seat = held | {"entropy": entropy, "publicKey": public_key(2)}
        visitor.open("/#/verify")
        visitor.page.evaluate(
            "([name, seat]) => localStorage.setItem(name, JSON.stringify([seat]))",
            [f"durak.seats.{GAME_ID}", seat],
        )
        visitor.sees("Drop a record here")
        drop(visitor, record_text(game.record()))

    check_as("cat")
    visitor.sees("This record checks out")
    visitor.sees("Seat 2 has the key that was pinned for it.")
    visitor.sees("the entropy that it added afterwards")
    visitor.sees("it started early, with the players in seats 1, 3, 5")
    check_as("what the record lacks")
    visitor.sees("This record is not valid")
