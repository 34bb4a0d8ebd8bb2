// @ts-check
// The waiting room of a rematch, whose seats are kept for the players of the game before it.

import { el } from "../dom.js";
import { t } from "../i18n/translate.js";
import { linkTo } from "../links.js";
import { codeOf } from "../seats/keyring.js";
import { linkRow } from "./invitations.js";

/** @import { Api, Game } from "../contract.js" */

/** @param {Game} view */
export const isRematch = (view) => view.rematch_of !== undefined;

/**
 * The players of the game before, by seat. Only its own players are told which game that was.
 * @param {Api} client with this seat's token, which is needed if that game is hidden
 * @param {Game} view
 * @returns {Promise<Game["players"] | undefined>}
 */
export async function formerPlayers(client, { rematch_of: id }) {
  if (!id) return undefined;
  try {
    /** @type {Game} */
    const { players } = await client.get(`games/${id}`);
    return players;
  } catch (error) {
    if (!codeOf(error)) throw error;
    return undefined;
  }
}

/** @param {Game} view */
export function howToJoinRematch({ rematch_of: id }) {
  if (!id)
    return el("p", t("Only the last game’s players can sit here. They join from Your games."));
  return [
    el("p", t("The others press Rematch at the end of your last game, or in Your games.")),
    linkRow(t("Link to your last game"), linkTo("game", id)),
  ];
}
