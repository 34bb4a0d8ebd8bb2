// @ts-check
// Finds the games in which this browser has a seat, or that it hosts, as the server has them now.

import { EVENTS_OF_AN_ENDING, endingOf } from "../play/endings.js";
import { inBrowser, myGames, seatsIn } from "../saved.js";
import { hostedTables } from "../seats/hosting.js";
import { codeOf, keyringGames } from "../seats/keyring.js";

/** @import { Api, Game, Held, KeyringGame, Replies } from "../contract.js" */
/** @import { Ending } from "../play/endings.js" */
/**
 * @typedef {object} Entry
 * @property {Game | KeyringGame} game
 * @property {number} [seat]
 * @property {string} [token]
 * @property {boolean} isMyTurn
 * @property {boolean} [isAway]
 * @property {Ending} [ending]
 */

const MOST_UNFINISHED = 100;
const MOST_FINISHED = 20;
export const GONE = ["unauthorized", "game_not_found", "game_damaged", "game_hidden"];

/** @returns {string[]} */
export const forgotten = () => inBrowser.read("forgotten") ?? [];

/** @param {Entry} entry */
const urgency = ({ game, isMyTurn, isAway }) => {
  if (game.closed || "left" in game || game.status === "finished") return 3;
  return isMyTurn || isAway ? 0 : 1 + ["playing", "waiting"].indexOf(game.status);
};

export class MySeats {
  #client;
  /** @type {Map<string, Entry | null>} what cannot change any more, by game and seat */
  #settled = new Map();

  /** @param {Api} client */
  constructor(client) {
    this.#client = client;
  }

  /** The most urgent first. */
  async list() {
    const onKeyrings = await this.#fromKeyrings();
    const all = [...onKeyrings, ...(await this.#fromTokens(onKeyrings))];
    const entries = [...new Map(all.map((e) => [`${e.game.id} ${e.seat}`, e])).values()]
      .filter(({ game }) => !forgotten().includes(game.id))
      .sort((one, other) => urgency(one) - urgency(other));
    return Promise.all(entries.map(async (e) => ({ ...e, ending: await this.#endingOf(e) })));
  }

  /** After a change that no event marks, such as an erased name. */
  askAgain() {
    this.#settled.clear();
  }

  /** @returns {Promise<Entry[]>} */
  async #fromKeyrings() {
    const queries = [
      { limit: MOST_FINISHED }, // a closed game is under no status
      { status: "waiting", limit: MOST_UNFINISHED },
      { status: "playing", limit: MOST_UNFINISHED },
      { status: "finished", limit: MOST_FINISHED },
    ];
    const pages = [];
    // One after another, so that a game that ends meanwhile is listed twice, and not left out.
    for (const query of queries) pages.push(...(await keyringGames(this.#client, query)));
    return pages.map(({ entry, token }) => ({
      game: entry,
      seat: entry.seat ?? undefined,
      token,
      isMyTurn: entry.your_turn,
      isAway: entry.away,
    }));
  }

  /**
   * Seats and tables from before the page had a keyring.
   * @param {Entry[]} listed
   */
  async #fromTokens(listed) {
    /** @type {string[]} */
    const ids = myGames();
    /** @type {{ id: string, held?: Held }[]} */
    const wanted = [
      ...ids.flatMap((id) =>
        /** @type {Held[]} */ (seatsIn(id))
          .filter((held) => !held.isOnKeyring)
          .map((held) => ({ id, held })),
      ),
      ...Object.keys(hostedTables())
        .filter((id) => !listed.some(({ game }) => game.id === id))
        .map((id) => ({ id })),
    ];
    const entries = await Promise.all(wanted.map(({ id, held }) => this.#fromToken(id, held)));
    return entries.filter((entry) => entry !== null);
  }

  /**
   * @param {string} id
   * @param {Held} [held]
   * @returns {Promise<Entry | null>}
   */
  async #fromToken(id, held) {
    const { seat, token } = held ?? {};
    const key = `${id} ${seat}`;
    if (this.#settled.has(key)) return this.#settled.get(key) ?? null;
    try {
      /** @type {Game} */
      const game = await this.#client.as(token).get(`games/${id}`, { revision: 2 });
      const isMyTurn = Boolean(game.you?.legal_actions.length) && game.round?.turn === seat;
      const entry = held || game.status === "waiting" ? { game, seat, token, isMyTurn } : null;
      if (game.status === "finished") this.#settled.set(key, entry);
      return entry;
    } catch (error) {
      if (!GONE.includes(codeOf(error))) throw error;
      this.#settled.set(key, null);
      return null;
    }
  }

  /**
   * A list does not say how a game ended, so its last events are read once and kept.
   * @param {Entry} entry
   * @returns {Promise<Ending | undefined>}
   */
  async #endingOf({ game: { id, status, version }, seat, token }) {
    if (status !== "finished") return undefined;
    try {
      if (!inBrowser.read(`ending.${id}`)) {
        const query = { after: Math.max(0, version - EVENTS_OF_AN_ENDING) };
        /** @type {Replies["events"]} */
        const { events } = await this.#client.as(token, seat).get(`games/${id}/events`, query);
        inBrowser.write(`ending.${id}`, endingOf(events));
      }
    } catch (error) {
      if (!GONE.includes(codeOf(error))) throw error;
    }
    return inBrowser.read(`ending.${id}`) ?? undefined;
  }
}
