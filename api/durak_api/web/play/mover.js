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
 * Resigns wherever the game has got to. If it is over for this seat already, nothing is sent.
 * A seat that signs does so once: a server that only claims to be overtaken gets no second choice.
 * @param {Api} client
 * @param {string} id
 */
export const resign = (client, id) =>
  sendAtThePresent(client, id, { type: "resign" }, (me) => (me.public_key ? 1 : MOST_TRIES));

/**
 * Takes the seat back from the bot, however fast that plays.
 * @param {Api} client
 * @param {string} id
 */
export const comeBack = (client, id) =>
  sendAtThePresent(client, id, { type: "come_back" }, () => MOST_TRIES);

/**
 * @param {Api} client
 * @param {string} id
 * @param {{ type: "resign" } | { type: "come_back" }} action
 * @param {(me: Game["players"][number]) => number} triesFor
 */
async function sendAtThePresent(client, id, action, triesFor) {
  for (let tries = 0; ; tries++) {
    /** @type {Game} */
    const view = await client.get(`games/${id}`);
    const me = view.players.find(({ seat }) => seat === view.you?.seat);
    const isBack = action.type === "come_back" && !me?.away;
    if (view.status === "finished" || !me || me.left || isBack) return [];
    if (tries >= triesFor(me)) {
      throw new Problem({ detail: t("The game moved on first, so that was not played.") });
    }
    try {
      return await sendAction(client, view, action, false);
    } catch (error) {
      if (!isOvertaken(error)) throw error;
    }
  }
}
