// @ts-check
// Which finished games have a rematch that waits for this browser.

import { codeOf, keyrings } from "../seats/keyring.js";
import { GONE } from "./my-seats.js";

/** @import { Api, Game, Replies } from "../contract.js" */
/** @import { Entry } from "./my-seats.js" */

/** Each game is asked once, and again only when a keyring's feed has news of its rematch. */
export class Rematches {
  #client;
  /** @type {Map<string, Game | null>} by the finished game */
  #known = new Map();
  /** @type {Map<string, string>} by keyring */
  #cursors = new Map();

  /** @param {Api} client */
  constructor(client) {
    this.#client = client;
  }

  /** @param {Entry[]} entries */
  async update(entries) {
    const withFriends = entries.filter(
      ({ game, seat }) =>
        seat !== undefined &&
        game.status === "finished" &&
        game.players.filter(({ bot }) => !bot).length > 1,
    );
    if (!withFriends.length) return;
    await Promise.all(keyrings().map((token) => this.#readFeed(token)));
    const unasked = withFriends.filter(({ game }) => !this.#known.has(game.id));
    await Promise.all(unasked.map((entry) => this.#ask(entry)));
  }

  /**
   * Once this seat has sat down, the rematch is in the list by itself.
   * @param {Entry} entry
   * @param {Entry[]} entries
   */
  awaits({ game, seat }, entries) {
    const next = this.#known.get(game.id);
    const hasJoined = entries.some((each) => each.game.id === next?.id && each.seat === seat);
    const others = next?.players.filter((each) => !each.bot && each.seat !== seat) ?? [];
    return next?.status === "waiting" && others.length > 0 && !hasJoined;
  }

  /** @param {string} token */
  async #readFeed(token) {
    try {
      const query = { cursor: this.#cursors.get(token) ?? "now" };
      /** @type {Replies["feedPage"]} */
      const { cursor, rematches = [] } = await this.#client.as(token).get("keyring/events", query);
      this.#cursors.set(token, cursor);
      for (const { game } of rematches) this.#known.delete(game);
    } catch (error) {
      if (codeOf(error) === "unauthorized") return;
      if (codeOf(error) !== "stale_cursor") throw error;
      this.#cursors.delete(token);
      this.#known.clear();
    }
  }

  /** @param {Entry} entry */
  async #ask({ game: { id, winners, on_timeout: onTimeout }, seat, token }) {
    const wasNeverDealt = !winners.length && onTimeout !== "autoplay";
    if (wasNeverDealt) return;
    try {
      /** @type {Replies["rematch"]} */
      const { game } = await this.#client.as(token, seat).get(`games/${id}/rematch`);
      this.#known.set(id, game);
    } catch (error) {
      if (![...GONE, "not_applicable"].includes(codeOf(error))) throw error;
      this.#known.set(id, null);
    }
  }
}
