// A player's own hand: one stop for Tab, with the arrow keys moving along it.

import { cardFace, cardName, sortedHand, suitOf } from "./cards.js";
import { el } from "./dom.js";
import { t } from "./i18n/translate.js";
import { redraw } from "./input/redraw.js";
import { onlyTransfers, waysToPlay } from "./play/choices.js";
import { handOf } from "./table.js";

export class Hand {
  #onChoose;
  #place = 0;
  #wasMyTurn = false;
  element = handOf([], {
    role: "toolbar",
    "aria-label": t("Your hand"),
    "data-repeatable": true,
    onkeydown: (event) => this.#onKey(event),
  });

  constructor(onChoose) {
    this.#onChoose = onChoose;
  }

  get #slots() {
    return [...this.element.children];
  }

  draw({ you, round }, actions, chosen, sending) {
    const cards = sortedHand(you.hand, round.trump_card);
    const isPlayable = (card) => waysToPlay(actions, card).length > 0;
    const isMyTurn = cards.some(isPlayable) || (actions.length > 0 && round.turn === you.seat);
    if (isMyTurn && !this.#wasMyTurn && cards.some(isPlayable))
      this.#place = cards.findIndex(isPlayable);
    this.#wasMyTurn = isMyTurn;
    const slots = cards.map((card, place) => {
      const isTrump = suitOf(card) === suitOf(round.trump_card);
      const transfers = onlyTransfers(actions, card);
      const use = transfers ? t("transfers") : isPlayable(card) && t("playable");
      const label = [cardName(card), isTrump && t("trump"), use]
        .filter(Boolean)
        .join(", ");
      const attributes = {
        type: "button",
        "data-key": card,
        class: [
          isPlayable(card) ? "playable" : isMyTurn && "idle",
          transfers && "transfers",
          sending.includes(card) && "sending",
        ]
          .filter(Boolean)
          .join(" "),
        "aria-pressed": chosen.includes(card) && "true",
        "aria-label": label,
        onclick: (event) => this.#onChoose(card, event.detail > 1),
        onfocus: () => this.#moveTo(place),
      };
      return el("button.slot", attributes, cardFace(card));
    });
    const place = Math.max(0, Math.min(this.#place, cards.length - 1));
    const hadFocus = this.element.contains(document.activeElement);
    redraw(this.element, slots);
    this.element.style.setProperty("--count", cards.length);
    this.#moveTo(place);
    if (hadFocus) this.focus();
    return this.element;
  }

  focus() {
    this.#slots[this.#place]?.focus({ preventScroll: true });
  }

  #moveTo(place) {
    this.#place = place;
    this.#slots.forEach((slot, index) => (slot.tabIndex = index === place ? 0 : -1));
  }

  #onKey(event) {
    const count = this.#slots.length;
    const place = { ArrowLeft: this.#place - 1, ArrowRight: this.#place + 1, Home: 0, End: -1 }[
      event.key
    ];
    if (place === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#slots[(place + count) % count].focus();
  }
}
