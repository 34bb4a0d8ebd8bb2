// @ts-check
// One game in a list.

import { el } from "../dom.js";
import { counted, t, tn } from "../i18n/translate.js";
import { ABANDONED, isDrawn, tellEarlyEnd } from "../play/endings.js";
import { describeTable, joined, nameOf, namesOf } from "../words.js";

/** @import { Game, ListedGame } from "../contract.js" */
/** @import { Ending } from "../play/endings.js" */

/**
 * @param {ListedGame | Game} game
 * @param {Ending} [ending]
 */
function howItEnded(game, ending) {
  const { players, winners, on_timeout: onTimeout } = game;
  if (ending?.rule === ABANDONED) return t("Everyone was away, so the game is abandoned.");
  if (!winners.length) return !ending && onTimeout === "autoplay" ? t("No winner") : t("Cancelled");
  if (isDrawn(game, ending)) return t("The game is drawn.");
  const why = ending && tellEarlyEnd(ending, players);
  return [tn("Won by {names}.", { names: namesOf(players, winners) }), why && [" ", why]];
}

/**
 * Each score stands beside its owners. Partners sit in alternate seats.
 * @param {ListedGame | Game} game
 */
function namesAndScores({ players, rules, status, winners }) {
  const hasScores = status === "playing" || winners.length > 0 || players.some((p) => p.score);
  if (!players.length) return t("Empty table");
  const names = players.map(({ seat }) => nameOf(players, seat));
  if (!hasScores) return joined(names, ", ");
  const sides = (rules.teams ? players.slice(0, 2) : players).map(({ seat, score }, side) => {
    const partners = players.filter((each) => each.seat % 2 === side).map((each) => each.seat);
    return [namesOf(players, rules.teams ? partners : [seat]), ":\u00a0", el("b", score)];
  });
  return joined(sides, " · ");
}

/**
 * @param {ListedGame | Game} game
 * @param {unknown[]} controls
 * @param {{ tags?: unknown, ending?: Ending }} own what only its players are told
 */
export function gameRow(game, controls, { tags, ending } = {}) {
  const { players, rules, status } = game;
  const isOpen = status === "waiting" && !("closed" in game);
  return el(
    "li",
    el(
      "span.who",
      el("span", tags, " ", namesAndScores(game)),
      isOpen && el("small", counted(rules.players - players.length, "free seat")),
      status === "finished" && el("small", howItEnded(game, ending)),
      el("small", describeTable(game)),
    ),
    el("span.controls", controls),
  );
}
