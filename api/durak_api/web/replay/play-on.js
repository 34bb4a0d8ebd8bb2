// @ts-check
// Playing on from a moment of a replay, against bots.

import { inBrowser } from "../saved.js";
import { startGame } from "../seating.js";

/** @import { Api, Game, NewGame } from "../contract.js" */

/**
 * The position that a view shows, if all its cards are known and somebody is to move.
 * @param {Game} view
 * @returns {NewGame["position"]}
 */
export function positionIn({ round, revealed }) {
  if (!round || !revealed || round.turn === null) return undefined;
  const { attacker, table, taking, trump_card: trump } = round;
  const { hands, pile, discard } = revealed;
  if (attacker === null || trump === null || [...hands.flat(), ...pile].includes("?"))
    return undefined;
  // A written game may give only the trump's suit, as "?H".
  return { hands, pile, discard, trump: trump.replace("?", ""), attacker, table, taking };
}

/**
 * @param {Api} client
 * @param {Game} view
 * @param {number | null} seat by default, the one with the turn
 */
export function playOn(client, view, seat) {
  const rules = /** @type {NewGame["rules"]} */ (view.rules);
  const mine = seat ?? view.round?.turn ?? 0;
  const bot = inBrowser.read("bot") ?? "steady";
  return startGame(client, { rules, position: positionIn(view) }, bot, mine);
}
