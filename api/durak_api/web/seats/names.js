// @ts-check
// Erasable names. Events have only a pseudonym, so the page tells them with the names of a view.

import { Problem } from "../api.js";
import { ask, button } from "../dom.js";
import { t } from "../i18n/translate.js";
import { isPseudonym } from "../words.js";

/** @import { Api, Game, GameEvent, Screen, Speaker } from "../contract.js" */

export const hasErasableNames = () => Boolean(document.querySelector("[data-erasable-names]"));

/** @param {{ bot: string | null }} player who left before the deal, which drops the name */
const nameless = ({ bot }) => (bot ? t("A bot") : t("A guest"));

/**
 * The seat that a join became. An early start renumbers it, and whoever left has none.
 * @param {Extract<GameEvent, {type: "player_joined"}>} join
 * @param {GameEvent[]} events
 */
function seatNow({ version, data: { seat } }, events) {
  const later = events.slice(version);
  if (later.some((event) => event.type === "player_left" && event.data.seat === seat))
    return undefined;
  const start = later.find((event) => event.type === "game_started");
  return start ? start.data.former_seats.indexOf(seat) : seat;
}

/**
 * @param {GameEvent} event
 * @param {GameEvent[]} events
 * @param {Game} game
 * @returns {GameEvent}
 */
export function withGivenName(event, events, { players }) {
  if (event.type !== "player_joined" || !isPseudonym(event.data.name)) return event;
  const seat = seatNow(event, events);
  const name = players.find((player) => player.seat === seat)?.name ?? nameless(event.data);
  return { ...event, data: { ...event.data, name } };
}

/**
 * A past view has the pseudonym of someone who left before the deal.
 * @param {Game} past
 * @param {Game} game
 * @returns {Game}
 */
export function withoutLeaversPseudonyms(past, game) {
  /** @param {string} name */
  const hasLeft = (name) => isPseudonym(name) && !game.players.some((each) => each.name === name);
  const players = past.players.map((player) =>
    hasLeft(player.name) ? { ...player, name: nameless(player) } : player,
  );
  return { ...past, players };
}

/**
 * Nothing, unless this seat has a name that the server may be able to erase.
 * @param {Screen} screen
 * @param {Api} client whose token holds the seat
 * @param {Pick<Game, "id" | "version"> & { players: { seat: number, name: string }[] }} game
 * @param {number | undefined} seat
 * @param {{ onErased: () => unknown, notice: Speaker }} outcome
 */
export function eraseButton({ guard, signal }, client, game, seat, { onErased, notice }) {
  const me = game.players.find((player) => player.seat === seat);
  if (!me || !hasErasableNames() || isPseudonym(me.name)) return null;

  async function erase() {
    const question = t("Erase your name from this game for good? A pseudonym takes its place.");
    if (!(await ask(question, [[true, t("Erase it")]], signal, "danger"))) return;
    try {
      await client.delete(`games/${game.id}/players/${seat}/name`, { seen_version: game.version });
    } catch (error) {
      if (!(error instanceof Problem) || Reflect.get(error, "code") !== "name_not_erasable")
        throw error;
      throw new Problem({ detail: t("This name is in the game’s record, and cannot be erased.") });
    }
    await onErased();
  }
  return button(t("Erase my name"), guard(erase, notice), "quiet", `erase ${game.id} ${seat}`);
}
