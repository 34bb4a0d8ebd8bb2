// @ts-check
// This browser's keyrings. It has one, unless it has taken over another device's too.

import { Problem, randomHex } from "../api.js";
import { inBrowser, inTab, seatsIn } from "../saved.js";

/** @import { Api, Held, Replies } from "../contract.js" */

/** @returns {string[]} the tokens, the one for new seats first */
export const keyrings = () => inBrowser.read("keyrings") ?? [];

/** @param {unknown} error */
export const isUnauthorized = (error) => codeOf(error) === "unauthorized";

/** @param {unknown} error */
export const codeOf = (error) => (error instanceof Problem ? Reflect.get(error, "code") : null);

/**
 * Runs `work` with this browser's keyring, making one if there is none that the server knows.
 * @template Result
 * @param {Api} client
 * @param {(withKeyring: Api) => Promise<Result>} work
 */
export async function withKeyring(client, work) {
  const [known] = keyrings();
  try {
    if (known) return await work(client.as(known));
  } catch (error) {
    if (!isUnauthorized(error)) throw error;
  }
  /** @type {Replies["keyring"]} */
  const { token } = await client.post("keyrings", {}, randomHex());
  inBrowser.write("keyrings", [token, ...keyrings()]);
  return work(client.as(token));
}

/**
 * One reply for each keyring. One that the server does not know is kept, in case it is restored.
 * @template Reply
 * @param {Api} client
 * @param {string} path
 * @param {Record<string, unknown>} query
 * @returns {Promise<{ reply: Reply, token: string }[]>}
 */
export async function fromEachKeyring(client, path, query) {
  const replies = keyrings().map(async (token) => {
    try {
      return [{ reply: /** @type {Reply} */ (await client.as(token).get(path, query)), token }];
    } catch (error) {
      if (isUnauthorized(error)) return [];
      throw error;
    }
  });
  return (await Promise.all(replies)).flat();
}

/**
 * @param {Api} client
 * @param {Record<string, unknown>} query
 */
export async function keyringGames(client, query) {
  /** @type {{ reply: Replies["keyringGames"], token: string }[]} */
  const pages = await fromEachKeyring(client, "keyring/games", query);
  return pages.flatMap(({ reply, token }) => reply.games.map((entry) => ({ entry, token })));
}

/**
 * Every seat that this browser holds in a game: by keyring, or by a token of its own.
 * @param {Api} client
 * @param {string} id
 * @returns {Promise<Held[]>}
 */
export async function seatsAt(client, id) {
  const found = await keyringGames(client, { game: id });
  // An early start renumbers the seats. The keyring has the new numbers, and the browser the old.
  const mayBeRenumbered = found.some(({ entry }) => entry.min_players);
  /** @type {Held[]} */
  const saved = seatsIn(id);
  const current = saved.filter((held) => !(mayBeRenumbered && held.isOnKeyring));
  const onKeyrings = found.flatMap(({ entry: { seat }, token }) =>
    seat === null ? [] : [{ seat, token }],
  );
  /** @type {Held[]} */
  const all = [...current, ...onKeyrings];
  const bySeat = new Map(all.map((held) => [held.seat, held]));
  return [...bySeat.values()].sort((one, other) => one.seat - other.seat);
}

/**
 * Whether a request was refused because that number is no longer one of this browser's seats.
 * @param {unknown} error
 * @param {Api} client
 * @param {string} id
 * @param {Held} held
 */
export async function isRenumbered(error, client, id, held) {
  if (codeOf(error) !== "forbidden") return false;
  return (await seatsAt(client, id)).every(({ seat }) => seat !== held.seat);
}

/**
 * Each tab plays one of them: the one in its address, or else the one that it played last.
 * @param {Held[]} seats
 * @param {string} id
 * @param {string | null} asked
 */
export function seatOfThisTab(seats, id, asked = null) {
  const wanted = asked === null ? inTab.read(`seat.${id}`) : Number(asked);
  const held = seats.find(({ seat }) => seat === wanted) ?? seats.at(0);
  if (held) inTab.write(`seat.${id}`, held.seat);
  return held;
}
