// @ts-check
// What pressing a card could mean. It only sorts `legal_actions`, and decides nothing.

import { chip } from "../cards.js";
import { t, tn } from "../i18n/translate.js";
import { isHouseMove } from "./house-moves.js";

/** @import { Action, Game } from "../contract.js" */

/** @param {string} card */
const rankOf = (card) => card.slice(0, -1);

/**
 * @param {Action[]} actions
 * @param {string} card
 */
export const waysToPlay = (actions, card) =>
  actions.filter((action) => "card" in action && action.card === card && !isHouseMove(action));

/**
 * @param {Action[]} actions
 * @param {string} card
 */
export function onlyTransfers(actions, card) {
  const ways = waysToPlay(actions, card);
  return ways.length > 0 && ways.every(({ type }) => type === "transfer" || type === "show");
}

/**
 * @param {string} one
 * @param {string} other
 */
export const sameRank = (one, other) => rankOf(one) === rankOf(other);

/**
 * What a card that is not listed was most likely meant as. Its refusal then names the right rule.
 * @param {Game} view
 * @param {string} card
 * @returns {Action}
 */
export function likelyMeant({ rules, round, you }, card) {
  if (round?.defender !== you?.seat) return { type: "attack", card };
  const isAlike = round?.table.some(({ attack }) => sameRank(attack, card));
  return { type: rules.transfer && isAlike ? "transfer" : "defend", card };
}

/**
 * @param {Extract<Action, {card: string}>} way
 * @param {Action[]} ways
 */
export function wayLabel(way, ways) {
  switch (way.type) {
    case "transfer":
      return t("Transfer");
    case "show":
      return t("Show it, and transfer");
    case "attack":
      return t("Attack");
    case "defend": {
      const hasTargets = ways.filter(({ type }) => type === "defend").length > 1;
      const against = hasTargets && way.against;
      return against ? tn("Beat {card}", { card: chip(against) }) : t("Defend");
    }
    default:
      // The type checker fails here while some move that plays a card has no label.
      throw new Error(`No label for ${JSON.stringify(/** @satisfies {never} */ (way))}`);
  }
}
