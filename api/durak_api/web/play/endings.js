// @ts-check
// How a game ended, and what that means for one seat.

import { t, tn } from "../i18n/translate.js";
import { nameOf } from "../words.js";

/** @import { Game, GameEvent, ListedGame } from "../contract.js" */
/**
 * @typedef {object} Ending
 * @property {string | null} rule the one that ended the game
 * @property {{ type: string, seat: number }} [leaving] the resignation or loss on time behind it
 * @property {number[]} [losers] of the last round
 */

/** A departure, the round's end and the game's. */
export const EVENTS_OF_AN_ENDING = 3;
export const ABANDONED = "deserted-game-is-abandoned";
const LAST_PERSON_LEFT = "game-ends-with-last-person";
const ONE_ROUND = "position-is-one-round";

/**
 * @param {GameEvent[]} events that end with `game_ended`
 * @returns {Ending}
 */
export function endingOf(events) {
  const last = events.slice(-EVENTS_OF_AN_ENDING);
  const left = last.find((event) => event.type === "resigned" || event.type === "timed_out");
  return {
    rule: last.at(-1)?.rule ?? null,
    leaving: left && { type: left.type, seat: left.data.seat },
    losers: last.find((event) => event.type === "round_ended")?.data.losers,
  };
}

/**
 * Equal scores share the win, so a game that everyone has won is a draw. So is a game of one round
 * that had no durak.
 * @param {Pick<Game | ListedGame, "players" | "winners">} game
 * @param {Ending | undefined} ending which the lobby does not know
 */
export const isDrawn = ({ players, winners }, ending) =>
  winners.length > 0 &&
  (winners.length === players.length || (ending?.rule === ONE_ROUND && !ending.losers?.length));

/**
 * @param {Game} view
 * @param {GameEvent[]} events
 * @returns {Game}
 */
export const withoutWinnersOfADraw = (view, events) =>
  isDrawn(view, endingOf(events)) ? { ...view, winners: [] } : view;

/**
 * From a position, whoever was out already has the point, so not being the durak is not a loss.
 * @param {number | undefined} seat
 * @param {Game | ListedGame} game
 * @param {Ending} [ending]
 */
export function resultFor(seat, game, ending) {
  if (isDrawn(game, ending)) return "drawn";
  if (seat === undefined || !game.winners.length) return undefined;
  if (game.winners.includes(seat)) return "won";
  return ending?.rule === ONE_ROUND && !ending.losers?.includes(seat) ? "escaped" : "lost";
}

/**
 * Nothing, for a game that was played to its end.
 * @param {Ending} ending
 * @param {(Game | ListedGame)["players"]} players
 */
export function tellEarlyEnd({ rule, leaving }, players) {
  if (!leaving) return undefined;
  const gaps = { who: nameOf(players, leaving.seat) };
  const told =
    leaving.type === "resigned" ? tn("{who} resigns.", gaps) : tn("{who} loses on time.", gaps);
  return rule === LAST_PERSON_LEFT ? [told, " ", t("Only bots are left, so it ends here.")] : told;
}
