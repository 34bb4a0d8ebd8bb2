// @ts-check
// Words for what happens only at a table that may start early, or where the server keeps the time.

import { isMarkedAway } from "../audit/actions.js";
import { el } from "../dom.js";
import { t, tn } from "../i18n/translate.js";
import { nameOf } from "../words.js";

/** @import { Game, GameEvent } from "../contract.js" */

/**
 * Nothing, for an event that is told as at any other table.
 * @param {GameEvent} event
 * @param {Game["players"]} players
 */
export function tellSelfRunning(event, players) {
  const who = (/** @type {number} */ seat) => ({ who: nameOf(players, seat) });
  switch (event.type) {
    case "game_started":
      return t("The host starts early. The free seats are removed.");
    case "deadline_passed": // its outcome names the seat, if one is at fault
      return t("The deadline passes");
    case "went_away":
      return tn("{who} is away", who(event.data.seat));
    case "came_back":
      return tn("{who} comes back", who(event.data.seat));
    case "attack_ended":
      if (!event.rule || isMarkedAway(event) || "claimed_by" in event.data) return undefined;
      return tn("{who} is late, and passes", who(event.data.seat));
    case "game_ended":
      if (event.rule !== "deserted-game-is-abandoned") return undefined;
      return el("b", t("Everyone was away, so the game is abandoned."));
    default:
      return undefined;
  }
}

/**
 * A move that the bot made must not be read as the player's own.
 * @param {GameEvent} event
 * @param {unknown} words
 */
export const withAwayMark = (event, words) =>
  isMarkedAway(event) ? [words, " ", t("(away, so the bot moved)")] : words;
