// The start: a quick game, a table of one's own, and the lobby.

import { cardFace } from "../cards.js";
import { el, field, fill, select } from "../dom.js";
import { yourGames } from "../home/your-games.js";
import { t } from "../i18n/translate.js";
import { withWholeValue } from "../input/menu.js";
import { lobby } from "../lobby.js";
import { inBrowser } from "../saved.js";
import { REVISION, botChoices, nameInput, nameWarning, startGame } from "../seating.js";
import { DEFAULT_PRESET, tableForm } from "../table-form.js";

const SHOWN_OFF = ["6C", "10D", "JS", "QH", "AS"];

export async function homeScreen(screen) {
  const { client, guard } = screen;
  const [catalogue, mine] = await Promise.all([
    client.get("presets", { revision: REVISION }),
    yourGames(screen),
  ]);
  const notice = el("p.notice", { role: "alert" });
  const onchange = ({ target }) => inBrowser.write("bot", target.value);
  const opponent = select(botChoices(catalogue.bots), inBrowser.read("bot", "steady"), {
    onchange,
  });
  const rules = { preset: DEFAULT_PRESET };
  const onsubmit = guard(() => startGame(client, { rules }, opponent.value), notice);
  const hero = el(
    "section.felt.hero",
    el(
      "div",
      el("h1", t("Don’t be the last one holding cards.")),
      el(
        "p",
        t(
          "Durak for two to six players, with a referee that explains every rule and deals that you can prove were fair.",
        ),
      ),
      el(
        "form.row",
        { onsubmit },
        field(t("Your name"), nameInput()),
        field(t("Opponent"), withWholeValue(opponent)),
        el("button.primary", t("Play now")),
      ),
      el("small", nameWarning()),
      notice,
    ),
    el("div.spread-cards", { "aria-hidden": "true" }, SHOWN_OFF.map(cardFace)),
  );
  const written = el("p", el("a", { href: "#/check" }, t("Check a written game")));
  const side = el("div.column", lobby(screen), written);
  fill(screen.root, el("div.home", hero, mine, tableForm(screen, catalogue), side));
}
