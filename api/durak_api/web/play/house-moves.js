// @ts-check
// The moves that a rule pack adds, and what they do, in words.

import { chip } from "../cards.js";
import { t, tn } from "../i18n/translate.js";
import { counted, joined, nameOf } from "../words.js";

/** @import { Action, Game, GameEvent } from "../contract.js" */

/**
 * A house move has a button of its own, so that pressing a card never makes one.
 * @param {Action} action
 */
export const isHouseMove = ({ type }) => type === "house";

/** @param {Action} action */
export const playsCard = (action) => "card" in action && !isHouseMove(action);

/**
 * @param {Extract<Action, {type: "house"}>} action
 * @param {Game} view
 */
export function houseMoveLabel({ move, card }, view) {
  const words = packsWords(move, view);
  return card ? [words, " ", chip(card)] : words;
}

/**
 * @param {string} move
 * @param {Game} view
 */
const packsWords = (move, { house_moves: moves }) =>
  moves?.find((each) => each.move === move)?.button ?? move;

/**
 * An event has a house move's name, and only a view has the pack's words for it.
 * @param {GameEvent} event
 * @param {Game} view
 * @returns {GameEvent}
 */
export const withPacksWords = (event, view) =>
  event.type === "house_moved"
    ? { ...event, data: { ...event.data, move: packsWords(event.data.move, view) } }
    : event;

/**
 * Nothing, unless the event is a house move or a pack's effect.
 * @param {GameEvent} event
 * @param {Game["players"]} players
 */
export function tellHouseRule(event, players) {
  /** @param {{zone: string, seat?: number}} zone */
  const place = ({ zone, seat }) => {
    if (seat !== undefined) return nameOf(players, seat);
    return zone === "trump" ? t("under the pile") : t("the discard");
  };
  switch (event.type) {
    case "house_moved": {
      const { seat, move, card } = event.data;
      const gaps = { who: nameOf(players, seat), move: card ? [move, " ", chip(card)] : move };
      return tn("{who} makes a house move: {move}", gaps);
    }
    case "cards_moved": {
      const told = event.data.cards.map(({ card, source, target }) => [
        chip(card),
        ": ",
        place(source),
        " → ",
        place(target),
      ]);
      return joined(told, "; ");
    }
    case "points_given": {
      const { seat, points } = event.data;
      const gaps = { who: nameOf(players, seat), points: counted(points, "point") };
      return tn("{who} gets {points} more", gaps);
    }
    default:
      return undefined;
  }
}
