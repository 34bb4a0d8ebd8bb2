// @ts-check
// The button for a rematch, and word of who else wants one.

import { pause } from "../api.js";
import { button, el, fill } from "../dom.js";
import { t, tn } from "../i18n/translate.js";
import { linkTo } from "../links.js";
import { joinRematch } from "../seating.js";
import { seatsAt } from "../seats/keyring.js";
import { namesOf } from "../words.js";

/** @import { Api, Game, Replies, Screen, Speaker } from "../contract.js" */

const LOOK_MS = 3000;

/**
 * Sits down at the rematch, unless this seat has already, and goes there.
 * @param {Api} client for the seat
 * @param {Pick<Game, "id" | "signatures">} finished
 * @param {number | undefined} seat
 */
export async function acceptRematch(client, finished, seat) {
  /** @type {Replies["rematch"]} */
  const planned = await client.get(`games/${finished.id}/rematch`);
  const held = await seatsAt(client, planned.id);
  if (!held.some((each) => each.seat === seat)) await joinRematch(client, finished, seat, planned);
  location.hash = `${linkTo("game", planned.id)}?seat=${seat}`;
}

/**
 * @param {Screen} screen
 * @param {Api} client for the seat
 * @param {Game} view of the finished game
 * @param {Speaker} notice
 */
export function rematchOffer({ guard, signal }, client, view, notice) {
  const seat = view.you?.seat;
  const news = el("span.rematch-news");
  const accept = () => acceptRematch(client, view, seat);

  async function watch() {
    for (; !signal.aborted; await pause(LOOK_MS, signal)) {
      if (document.hidden) continue;
      /** @type {Replies["rematch"]} */
      const { game } = await client.get(`games/${view.id}/rematch`);
      const players = game?.players ?? [];
      const others = players.filter((each) => !each.bot && each.seat !== seat);
      const names = namesOf(
        players,
        others.map((each) => each.seat),
      );
      if (game && game.status !== "waiting") return fill(news);
      fill(news, others.length > 0 && tn("Ready for a rematch: {names}", { names }));
    }
  }

  if (view.players.filter(({ bot }) => !bot).length > 1) guard(watch, notice)();
  return { news, control: button(t("Rematch"), guard(accept, notice), "primary") };
}
