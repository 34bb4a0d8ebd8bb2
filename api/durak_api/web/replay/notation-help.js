// @ts-check
// How to write a game. A test holds these verbs to the notation's own.

import { el } from "../dom.js";
import { t } from "../i18n/translate.js";

export const EXAMPLE = `Rules: podkidnoy
Players: North, South
Trump: AS

North attack 9C, South defend 10C
South attack 7D, North take`;

/** The English verb, the Russian one, and what follows it. */
const VERBS = [
  ["attack", "ходит", "9C 9D"],
  ["defend", "бьёт", "10C"],
  ["transfer", "переводит", "9H"],
  ["show", "показывает", "9S"],
  ["take", "берёт", ""],
  ["end_attack", "пас", ""],
  ["resign", "сдаётся", ""],
];

export function notationHelp() {
  const rows = VERBS.map(([english, russian, cards]) =>
    el(
      "tr",
      el("td", { lang: "en" }, el("code", `${english} ${cards}`)),
      el("td", { lang: "ru" }, el("code", `${russian} ${cards}`)),
    ),
  );
  return el(
    "details.notation-help",
    { open: true },
    el("summary", t("How to write a game")),
    el("pre", { lang: "en" }, EXAMPLE),
    el("p", t("A move is a name, a verb and any cards. Passes may be left out.")),
    el("table", { "aria-label": t("Verbs") }, rows),
    el("p", t("A card is 6 to 10, J, Q, K or A, and then C, D, H or S, or ♣, ♦, ♥ or ♠.")),
    el(
      "p",
      t("For clocks and house moves there are also these verbs:"),
      " ",
      el("code", { lang: "en" }, "claim_timeout, timeout, come_back, house"),
    ),
  );
}
