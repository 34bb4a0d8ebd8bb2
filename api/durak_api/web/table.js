// Draws one view of a game: the seats, the pile, the bout and the nearest hand.

import { cardBack, cardFace, cardName, chip, chips, sortedHand, suitIcon } from "./cards.js";
import { el, fill } from "./dom.js";
import { counted, nameOf } from "./words.js";

const MOST_BACKS = 12;

function roleOf({ round, status, winners, players, last_result: result }, seat) {
  if (status === "finished") return winners.includes(seat) ? "winner" : null;
  if (!round) return null;
  if (result?.round === round.number) {
    const isPartner =
      players[seat].team !== null && players[seat].team === players[result.durak]?.team;
    return result.durak === seat || isPartner ? "durak" : null;
  }
  if (round.out.includes(seat)) return "out";
  if (round.defender === seat) return round.taking ? "takes" : "defends";
  if (round.passed.includes(seat)) return "passed";
  return round.attacker === seat ? "attacks" : null;
}

function plate(view, seat) {
  const { bot, team, score, card_count: count } = view.players[seat];
  const role = roleOf(view, seat);
  const facts = [counted(count, "card"), bot && "bot", team !== null && `team ${"AB"[team]}`];
  return el(
    "div.plate",
    { "aria-current": view.round?.turn === seat && "true" },
    el("span.score", { role: "img", "aria-label": counted(score, "point"), title: "Score" }, score),
    el("span.who", nameOf(view.players, seat), el("small", facts.filter(Boolean).join(" · "))),
    role && el(`span.role.${role}`, role),
  );
}

const backs = (count) => Array.from({ length: Math.min(count, MOST_BACKS) }, cardBack);

function farSeat(view, seat, hand) {
  const cards = hand
    ? el("div.shown", chips(sortedHand(hand, view.round.trump_card)))
    : el("div.fan", backs(view.players[seat].card_count));
  return el("li.seat", { "data-seat": seat }, plate(view, seat), cards);
}

function pile({ pile_count: count, trump_card: trump }) {
  const label = `Pile: ${counted(count, "card")}.${trump ? ` The trump card is the ${cardName(trump)}.` : ""}`;
  return el(
    "div.stack.pile",
    { role: "img", "aria-label": label },
    el(
      "div.place",
      trump && (count ? cardFace(trump) : suitIcon(trump)),
      count > (trump ? 1 : 0) && cardBack(),
    ),
    el("small", count ? `${count} left` : "Pile empty"),
    trump && el("small.trumps", "Trump ", chip(trump)),
  );
}

function discard({ discard_count: count }) {
  const attributes = { role: "img", "aria-label": `Discarded: ${counted(count, "card")}` };
  return el(
    "div.stack.discard",
    attributes,
    el("div.place", backs(Math.min(count, 3))),
    el("small", `${count} discarded`),
  );
}

export function pairs(table, alreadyShown) {
  const face = (card) => {
    const element = cardFace(card);
    element.classList.toggle("fresh", Boolean(alreadyShown) && !alreadyShown.has(card));
    return element;
  };
  return table.map(({ attack, defense }) => {
    const label = `${cardName(attack)}, ${defense ? `beaten by ${cardName(defense)}` : "not beaten"}`;
    return el("li.pair", { "aria-label": label }, face(attack), defense && face(defense));
  });
}

export const handOf = (items, attributes) =>
  el("div.hand", { "--count": items.length, ...attributes }, items);

/** `band` is for the screen's own prompt and buttons, and `hand` for the nearest seat's cards. */
export class Table {
  #far = el("ul.seats", { "aria-label": "Other players" });
  #middle = el("div.centre");
  #near = el("div.seat.near");
  #onTable = null;
  band = el("div.band");
  hand = el("div.holder");
  element = el(
    "section.felt",
    { "aria-label": "Table" },
    this.#far,
    this.#middle,
    this.band,
    this.hand,
    this.#near,
  );

  /** `hands[seat]` is drawn face up where it is given. `nearHand` stands in for the nearest one. */
  draw(view, nearSeat, hands = [], nearHand = null) {
    const { players, round } = view;
    const size = view.rules.players;
    const clockwise = Array.from({ length: size - 1 }, (_, step) => (nearSeat + 1 + step) % size);
    fill(
      this.#far,
      clockwise.filter((seat) => players[seat]).map((seat) => farSeat(view, seat, hands[seat])),
    );
    const bout = el(
      "ul.bout",
      { "aria-label": "Cards on the table" },
      pairs(round?.table ?? [], this.#onTable),
    );
    fill(this.#middle, round && pile(round), bout, round && discard(round));
    this.#onTable = new Set(round?.table.flatMap(Object.values));

    const cards = hands[nearSeat]
      ? sortedHand(hands[nearSeat], round?.trump_card).map(cardFace)
      : backs(players[nearSeat]?.card_count ?? 0);
    fill(this.hand, nearHand ?? handOf(cards.map((card) => el("span.slot", card))));
    fill(this.#near, players[nearSeat] && plate(view, nearSeat));
    this.#near.dataset.seat = nearSeat;
    Object.assign(this.element.dataset, { version: view.version, players: size });
  }
}
