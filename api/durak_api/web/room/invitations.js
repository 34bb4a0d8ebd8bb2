// @ts-check
// The links of a waiting room: those that its host sends, and the one that a guest came by.

import { el, field } from "../dom.js";
import { t, tn } from "../i18n/translate.js";
import { copyButton, fullUrl, linkTo } from "../links.js";
import { hostingOf } from "../seats/hosting.js";
import { isUnauthorized } from "../seats/keyring.js";
import { nameOf } from "../words.js";

/** @import { Api, Game } from "../contract.js" */

/**
 * A link under its label, whole, with a button that copies it.
 * @param {string} label
 * @param {string} hash
 * @param {string} style
 */
export function linkRow(label, hash, style = "plain") {
  /** @param {FocusEvent} event */
  const onfocus = ({ target }) => /** @type {HTMLTextAreaElement} */ (target).select();
  const text = el("textarea", { readonly: true, rows: 3, onfocus }, fullUrl(hash));
  return el(
    "div.row.link",
    { "data-key": hash },
    field(label, text),
    copyButton(t("Copy"), () => hash, style),
  );
}

/**
 * As the server has them now, since another device may have withdrawn one.
 * @param {Api} host
 * @param {string} id
 * @returns {Promise<string[]>} by seat
 */
export async function invitationsOf(host, id) {
  const kept = hostingOf(id);
  if (kept) return kept.invitations;
  /** @type {Game} */
  const { invitations = [] } = await host.get(`games/${id}`, { invitations: true });
  return invitations;
}

/**
 * @param {Game} view
 * @param {string[]} invitations
 */
export function invitationRows({ id, players }, invitations) {
  const rows = invitations.flatMap((secret, seat) => {
    if (players.some((player) => player.seat === seat)) return [];
    const link = `${linkTo("game", id)}/invitation/${secret}`;
    return linkRow(t("Invitation to seat {seat}", { seat }), link, "primary");
  });
  return [el("p", t("Send each friend a link of their own. One link seats one person.")), rows];
}

/**
 * Why an invitation would get no seat. Nothing, if it is good.
 * @param {Api} client
 * @param {string} id
 * @param {string} invitation
 */
export async function faultOfInvitation(client, id, invitation) {
  try {
    /** @type {Game} */
    const { invited_seat: seat, players } = await client.as(invitation).get(`games/${id}`);
    if (!players.some((player) => player.seat === seat)) return undefined;
    const gaps = { who: nameOf(players, seat) };
    return tn("This invitation is used: {who} has its seat. Ask the host for another.", gaps);
  } catch (error) {
    if (!isUnauthorized(error)) throw error;
    return t("This invitation was withdrawn, or is not whole. Ask the host for another.");
  }
}
