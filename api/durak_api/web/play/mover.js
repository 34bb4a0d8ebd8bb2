// @ts-check
// Sends a seat's actions, signed if the seat signs, and tied to what the player saw.

import { Problem, randomHex } from "../api.js";
import { t } from "../i18n/translate.js";
import { signatureOf } from "../seats/signing.js";

/** @import { ActionRequest, Api, Game, GameEvent, Replies } from "../contract.js" */

const OVERTAKEN = ["stale_version", "signature-must-be-current", "signature-holds-in-bout"];
const MOST_TRIES = 10;

/** @param {unknown} error */
const reasonOf = (error) =>
  error instanceof Problem ? (Reflect.get(error, "rule") ?? Reflect.get(error, "code")) : null;

/** @param {unknown} error */
export const isOvertaken = (error) => OVERTAKEN.includes(reasonOf(error));

/**
 * @param {Api} client
 * @param {Game} view on which the player decided
 * @param {ActionRequest} action
 * @param {boolean} outlastsThrowIns in open play, it may land anywhere in this bout
 * @returns {Promise<GameEvent[]>}
 */
export async function sendAction(client, view, action, outlastsThrowIns) {
  const { id, version, hash, players, round, rules, you } = view;
  const inBout = outlastsThrowIns && rules.order === "open";
  /** @type {ActionRequest} */
  const body = inBout
    ? { ...action, expected_bout: round?.bout }
    : { ...action, expected_version: version };
  const me = players.find(({ seat }) => seat === you?.seat);
  if (me?.public_key) {
    const seen = { game: id, seat: me.seat, version, hash };
    body.seen_version = version;
    body.signature = await signatureOf(me.public_key, seen, action);
    if (!body.signature)
      throw new Problem({
        detail: t("This seat signs its moves, and this browser cannot use its key."),
      });
  }
  /** @type {Replies["acted"]} */
  const { events } = await client.post(`games/${id}/actions`, body, randomHex());
  return events;
}

/**
 * Resigns, or comes back, wherever the game has got to. If that is moot by now, nothing is sent.
 * A resignation is signed once: a server that only claims to be overtaken gets no second choice.
 * @param {Api} client
 * @param {string} id
 * @param {"resign" | "come_back"} type
 */
export async function sendAtThePresent(client, id, type) {
  for (let tries = 0; ; tries++) {
    /** @type {Game} */
    const view = await client.get(`games/${id}`);
    const me = view.players.find(({ seat }) => seat === view.you?.seat);
    if (view.status === "finished" || me?.left || (type === "come_back" && !me?.away)) return [];
    if (tries >= (type === "resign" && me?.public_key ? 1 : MOST_TRIES)) {
      throw new Problem({ detail: t("The game moved on first, so that was not played.") });
    }
    try {
      return await sendAction(client, view, /** @type {ActionRequest} */ ({ type }), false);
    } catch (error) {
      if (!isOvertaken(error)) throw error;
    }
  }
}
