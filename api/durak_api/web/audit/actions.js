// @ts-check
// The words in which an action is signed, and the events that record it.

/** @typedef {import("./failure.js").Logged} Logged */
/** @typedef {{type: string, card?: unknown, against?: unknown, move?: unknown}} Action */

const CARD = "(?:[2-9JQKA]|10)[CDHS]";
const SPELLINGS = [
  `(attack|transfer|show)( ${CARD})+`,
  `defend ${CARD}( against ${CARD})?`,
  `house [a-z][a-z0-9-]{2,63}( ${CARD})?`,
  "take|end_attack|resign|claim_timeout|come_back",
];
const ONE_SPELLING = new RegExp(`^(${SPELLINGS.join("|")})$`);
export const ACTION_OF_EVENT = new Map([
  ["attacked", "attack"],
  ["defended", "defend"],
  ["transferred", "transfer"],
  ["shown", "show"],
  ["taken", "take"],
  ["attack_ended", "end_attack"],
  ["house_moved", "house"],
  ["resigned", "resign"],
  ["timed_out", "claim_timeout"],
  ["came_back", "come_back"],
]);

/** @param {Action} action */
export const isMove = ({ type }) => !["resign", "claim_timeout", "come_back"].includes(type);

export const MOVE_EVENTS = [...ACTION_OF_EVENT]
  .filter(([, type]) => isMove({ type }))
  .map(([event]) => event);

/** @param {{rule: unknown}} event */
export const isMarkedAway = ({ rule }) => rule === "bot-plays-for-away-player";

/**
 * Whether a bot plays the cards of a player who has left.
 * @param {{leaving?: unknown}} rules
 */
export const outlivesLeavers = ({ leaving }) =>
  leaving === "plays_on" || leaving === "ends_with_last_person";

/**
 * @param {unknown} words
 * @returns {Action[]} one for each event that is due, and none if the words are misspelled
 */
export function actionsIn(words) {
  if (typeof words !== "string" || !ONE_SPELLING.test(words)) return [];
  const [type = "", ...cards] = words.split(" ");
  if (type === "house") return [{ type, move: cards[0], card: cards[1] }];
  if (type === "defend") return [{ type, card: cards[0], against: cards[2] }];
  return [{ type, card: cards[0] }, ...cards.slice(1).map((card) => ({ type: "attack", card }))];
}

/**
 * The action that an event records, and whose it is. A late seat's pass is its claimant's action.
 * @param {Logged} event
 * @returns {(Action & {seat: unknown}) | undefined}
 */
export function actionBehind({ type, data }) {
  const action = ACTION_OF_EVENT.get(type);
  if (action === undefined) return undefined;
  if (type === "timed_out" || (type === "attack_ended" && "claimed_by" in data)) {
    return { type: "claim_timeout", seat: data.claimed_by };
  }
  return { type: action, seat: data.seat, card: data.card, against: data.against, move: data.move };
}

/**
 * The attacks that are unbeaten after an event, oldest first. A defense that names none, in its
 * words or in its event, beats the oldest.
 * @param {unknown[]} unbeaten
 * @param {Logged} event
 * @returns {unknown[]}
 */
export function unbeatenAfter(unbeaten, { type, data }) {
  if (type === "attacked" || type === "transferred") return [...unbeaten, data.card];
  if (type === "defended") return unbeaten.filter((card) => card !== (data.against ?? unbeaten[0]));
  if (type === "position_set" && Array.isArray(data.table)) {
    return data.table.filter((pair) => !pair?.defense).map((pair) => pair?.attack);
  }
  return type === "bout_ended" || type === "cards_dealt" ? [] : unbeaten;
}
