// @ts-check
// What the page asks for, so that a table looks after itself.

/** @import { NewGame } from "../contract.js" */

/** The page offers `plays_on`, and asks for this in its place. */
export const UNTIL_NOBODY_IS_LEFT = "ends_with_last_person";

/**
 * Each setting is left out where it would change nothing, since it puts a game under revision 3.
 * @param {NewGame} chosen
 * @param {string} [bot] that gets the other seats, if no friends are invited
 * @returns {NewGame}
 */
export function selfRunning(chosen, bot) {
  const { players = 2, teams, leaving } = chosen.rules ?? {};
  const fewest = teams ? 4 : 2;
  const botsCouldBeLeftAlone = leaving === "plays_on" && players > 2;
  return {
    ...chosen,
    ...(botsCouldBeLeftAlone && { rules: { ...chosen.rules, leaving: UNTIL_NOBODY_IS_LEFT } }),
    ...(chosen.seconds_per_move && { on_timeout: "autoplay" }),
    ...(!bot && players > fewest && { min_players: fewest }),
  };
}
