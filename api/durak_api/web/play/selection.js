// @ts-check
// Cards that are chosen to go down together: a lead, or a transfer with more cards of its rank.

import { chips } from "../cards.js";
import { counted, t, tn } from "../i18n/translate.js";
import { sameRank, waysToPlay } from "./choices.js";

/** @import { Action, ActionRequest, Game } from "../contract.js" */
/** @typedef {"attack" | "transfer" | "show"} Kind */

/**
 * How many cards one such action may have, by the limits that the view states.
 * @param {Game} view
 * @param {string} type
 */
function roomFor({ rules, round, players, you, rules_revision: revision = 1 }, type) {
  if (rules.order !== "open" || !round) return 1;
  if (type === "attack") return round.table.length ? 1 : (round.attack_limit ?? 1);
  if (type !== "transfer" && type !== "show") return 1;
  const signs = players.some(({ seat, public_key: key }) => seat === you?.seat && key);
  if (signs && revision < 3) return 1; // there, a signature covers one card of a transfer
  const staysInHand = type === "show" ? 1 : 0;
  return Math.max(1, (round.transfer_limit ?? 0) - round.table.length + staysInHand);
}

export class Selection {
  /** @type {string[]} */
  cards = [];
  /** @type {Kind} */
  #type = "attack";
  /** @type {number | undefined} */
  #bout;

  get isPending() {
    return this.cards.length > 0;
  }

  get action() {
    const cards = this.cards.length > 1 ? { cards: this.cards } : { card: this.cards[0] };
    return /** @type {ActionRequest} */ ({ type: this.#type, ...cards });
  }

  get label() {
    const gaps = { cards: chips(this.cards) };
    if (this.#type === "attack") return tn("Lead {cards}", gaps);
    return this.#type === "show" ? tn("Show {cards}", gaps) : tn("Transfer {cards}", gaps);
  }

  /** @param {Game} view */
  prompt(view) {
    if (!this.#hasMoreToChoose(view)) return t("Confirm, or choose again.");
    return this.#type === "attack"
      ? t("Choose more cards of this rank, or lead now.")
      : t("Choose more cards of this rank, or transfer now.");
  }

  clear() {
    this.cards = [];
  }

  /**
   * Holds a move back if more cards could go down with it, and says whether it did.
   * @param {Game} view
   * @param {Extract<Action, {card: string}>} way
   */
  begin(view, { type, card }) {
    [this.cards, this.#type, this.#bout] = [[card], /** @type {Kind} */ (type), view.round?.bout];
    if (!this.#hasMoreToChoose(view)) this.clear();
    return this.isPending;
  }

  /**
   * A press on a card while some are chosen. It never plays one.
   * @param {Game} view
   * @param {Action[]} actions
   * @param {string} card
   * @returns {string | undefined} why nothing changed
   */
  press(view, actions, card) {
    const room = roomFor(view, this.#type);
    if (this.#type === "show" && card === this.cards[0]) this.clear();
    else if (this.cards.includes(card)) this.cards = this.cards.filter((each) => each !== card);
    else if (sameRank(card, this.cards[0])) {
      if (this.cards.length >= room)
        return t("There is room for only {cards}.", { cards: counted(room, "card") });
      this.cards = [...this.cards, card];
    } else if (this.#isListed(actions, card)) this.cards = [card];
    else return t("Only cards of one rank go down together. Cancel to play another.");
    return undefined;
  }

  /**
   * Drops what the game has moved on from, and says whether it left only some of the cards.
   * @param {Game} view
   * @param {Action[]} actions
   */
  follow(view, actions) {
    const isLeadOver = this.#type === "attack" && Boolean(view.round?.table.length);
    const stands = view.round?.bout === this.#bout && this.#isListed(actions, this.cards[0]);
    const held = this.cards.filter((card) => view.you?.hand.includes(card));
    this.cards = stands && !isLeadOver ? held.slice(0, roomFor(view, this.#type)) : [];
    return this.isPending && this.cards.length < held.length;
  }

  /**
   * @param {Action[]} actions
   * @param {string} card
   */
  #isListed(actions, card) {
    return waysToPlay(actions, card).some(({ type }) => type === this.#type);
  }

  /** @param {Game} view */
  #hasMoreToChoose(view) {
    const alike = view.you?.hand.filter((card) => sameRank(card, this.cards[0])) ?? [];
    return this.cards.length < Math.min(alike.length, roomFor(view, this.#type));
  }
}
