// @ts-check
// Hosting. The keyring is the host, so every device that has it can invite, remove and start.

import { inBrowser } from "../saved.js";
import { keyringGames } from "./keyring.js";

/** @import { Api } from "../contract.js" */
/** @typedef {{ token: string, invitations: string[] }} Hosting */

/**
 * An earlier release kept a table's secrets in the browser. They are dropped at the deal.
 * @returns {Record<string, Hosting>} by game
 */
export const hostedTables = () => inBrowser.read("hosting") ?? {};

/**
 * @param {string} id
 * @returns {Hosting | undefined}
 */
export const hostingOf = (id) => hostedTables()[id];

/**
 * @param {string} id
 * @param {Hosting | undefined} hosting
 */
export function keepHosting(id, hosting) {
  if (hosting || hostingOf(id)) inBrowser.write("hosting", { ...hostedTables(), [id]: hosting });
}

/**
 * Nothing, unless this browser is the table's host.
 * @param {Api} client
 * @param {string} id
 */
export async function hostTokenOf(client, id) {
  const found = await keyringGames(client, { game: id });
  return found.find(({ entry }) => entry.host)?.token ?? hostingOf(id)?.token;
}
