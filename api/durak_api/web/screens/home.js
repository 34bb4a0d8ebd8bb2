// The start: a quick game, a table of one's own, and the lobby.

import { cardFace } from "../cards.js";
import { el, field, fill, select } from "../dom.js";
import { lobby, myGamesPanel } from "../lobby.js";
import { inBrowser } from "../saved.js";
import { botChoices, nameInput, startGame } from "../seating.js";
import { tableForm } from "../table-form.js";

const SHOWN_OFF = ["6C", "10D", "JS", "QH", "AS"];

export async function homeScreen(screen) {
  const { client, guard } = screen;
  const catalogue = await client.get("presets");
  const notice = el("p.notice", { role: "alert" });
  const onchange = ({ target }) => inBrowser.write("bot", target.value);
  const opponent = select(botChoices(catalogue.bots), inBrowser.read("bot", "steady"), {
    onchange,
  });
  const onsubmit = guard(() => startGame(client, {}, opponent.value), notice);
  const hero = el(
    "section.felt.hero",
    el(
      "div",
      el("h1", "Don’t be the last one holding cards."),
      el(
        "p",
        "Durak for two to six players, with a referee that explains every rule and deals that you can prove were fair.",
      ),
      el(
        "form.row",
        { onsubmit },
        field("Your name", nameInput()),
        field("Opponent", opponent),
        el("button.primary", "Play now"),
      ),
      notice,
    ),
    el("div.spread-cards", { "aria-hidden": "true" }, SHOWN_OFF.map(cardFace)),
  );
  fill(
    screen.root,
    el(
      "div.home",
      hero,
      tableForm(screen, catalogue),
      el("div.column", myGamesPanel(screen), lobby(screen)),
    ),
  );
}
