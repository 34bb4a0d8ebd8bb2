import re
from contextlib import contextmanager

from playwright.sync_api import expect


@contextmanager
def trying(page, operation, game_id=None):
    """Yields a function that presses Execute. An open operation slows the page, so it is shut."""
    block = page.locator(f".opblock[id$='-{operation}']")
    block.locator(".opblock-summary-control").click()
    block.locator(".try-out__btn").click()
    if game_id:
        block.locator("input[placeholder=game_id]").fill(game_id)

    def execute(status, example=None):
        if example:
            request = block.locator(".opblock-section-request-body")
            request.locator(".examples-select select").select_option(label=example)
        with page.expect_response("**/v1/**") as answered:
            block.locator(".execute").click()
        assert answered.value.status == status, answered.value.text()
        shown = block.locator(".live-responses-table .response .response-col_status")
        expect(shown).to_have_text(str(status))
        return answered.value.json()

    yield execute
    block.locator(".opblock-summary-control").click()


def test_the_introduction_leads_to_a_first_move_with_the_examples_as_they_stand(visitor):
    visitor.open("/docs")
    page = visitor.page
    expect(page.locator(".info ol li")).to_have_count(6)
    expect(page.locator(".info")).to_contain_text("with the example Seat a bot")
    expect(page.locator(".info")).to_contain_text("The explorer cannot show a stream")

    with trying(page, "create_game") as execute:
        game = execute(201)["id"]
    with trying(page, "join_game", game) as execute:
        token = execute(201)["token"]
        assert execute(201, "Seat a bot")["game"]["status"] == "playing"
    page.locator(".auth-wrapper .authorize").click()
    page.locator(".modal-ux input").first.fill(token)
    page.locator(".modal-ux .authorize").first.click()
    page.locator(".modal-ux .close-modal").click()
    with trying(page, "get_game", game) as execute:
        legal = execute(200)["you"]["legal_actions"]
    with trying(page, "act", game) as execute:
        [led] = execute(200)["events"]
    assert {"type": "attack", "card": led["data"]["card"]} in legal


def test_a_written_game_is_typed_and_checked(visitor):
    visitor.open("/docs")
    with trying(visitor.page, "check_game") as execute:
        text = visitor.page.locator(".opblock[id$='-check_game'] textarea")
        expect(text).to_have_value(re.compile("^Rules: podkidnoy"))
        text.fill("Rules: basic\nPlayers: Аня, B\nTrump: AS\nАня attack 9C, B defend 10C")
        report = execute(200)
    assert (report["verdict"], report["players"]) == ("legal", ["Аня", "B"])
