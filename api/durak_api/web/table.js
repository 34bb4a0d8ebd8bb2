// Draws one view of a game: the seats, the pile, the bout and the nearest hand.

import { cardBack, cardFace, cardName, chip, chips, sortedHand, suitIcon } from "./cards.js";
import { el, fill } from "./dom.js";
import { t } from "./i18n/translate.js";
import { counted, joined, nameOf } from "./words.js";

const MOST_BACKS = 12;
const ROLES = {
  winner: t("winner"),
  durak: t("durak"),
  out: t("out"),
  takes: t("takes"),
  defends: t("defends"),
  passed: t("passed"),
  attacks: t("attacks"),
};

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
  const { bot, team, score, left, away, card_count: count } = view.players[seat];
  const role = roleOf(view, seat);
  const mine = view.you?.seat;
  const isPartner = team !== null && seat !== mine && team === view.players[mine]?.team;
  const facts = [
    isPartner && el("span.partner", t("your partner")),
    counted(count, "card"),
    left ? t("has left") : away ? el("span.away", t("away")) : bot && t("bot"),
    team !== null && !isPartner && t("team {letter}", { letter: "AB"[team] }),
  ];
  return el(
    "div.plate",
    { "aria-current": view.round?.turn === seat && "true", "data-team": team },
    el("span.score", { role: "img", "aria-label": counted(score, "point"), title: t("Score") }, score),
    el("span.who", nameOf(view.players, seat), el("small", joined(facts.filter(Boolean), " · "))),
    role && el(`span.role.${role}`, ROLES[role]),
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
  const label =
    t("Pile: {cards}.", { cards: counted(count, "card") }) +
    (trump ? ` ${t("The trump card is the {card}.", { card: cardName(trump) })}` : "");
  return el(
    "div.stack.pile",
    { role: "img", "aria-label": label },
    el(
      "div.place",
      trump && (count ? cardFace(trump) : suitIcon(trump)),
      count > (trump ? 1 : 0) && cardBack(),
    ),
    el("small", count ? t("{count} left", { count }) : t("Pile empty")),
    trump && el("small.trumps", t("Trump"), " ", chip(trump)),
  );
}

function discard({ discard_count: count }) {
  const label = t("Discarded: {cards}", { cards: counted(count, "card") });
  const attributes = { role: "img", "aria-label": label };
  return el(
    "div.stack.discard",
    attributes,
    el("div.place", backs(Math.min(count, 3))),
    el("small", t("{count} discarded", { count })),
  );
}

export function pairs(table, alreadyShown) {
  const face = (card) => {
    const element = cardFace(card);
    element.classList.toggle("fresh", Boolean(alreadyShown) && !alreadyShown.has(card));
    return element;
  };
  return table.map(({ attack, defense }) => {
    const label = defense
      ? t("{attack}, beaten by {defense}", { attack: cardName(attack), defense: cardName(defense) })
      : t("{attack}, not beaten", { attack: cardName(attack) });
    return el("li.pair", { "aria-label": label }, face(attack), defense && face(defense));
  });
}

export const handOf = (items, attributes) =>
  el("div.hand", { "--count": items.length, ...attributes }, items);

/** `band` is for the screen's own prompt and buttons, and `hand` for the nearest seat's cards. */
export class Table {
  #far = el("ul.seats", { "aria-label": t("Other players") });
  #middle = el("div.centre");
  #near = el("div.seat.near");
  #onTable = null;
  band = el("div.band");
  hand = el("div.holder");
  element = el(
    "section.felt",
    { "aria-label": t("Table") },
    this.#far,
    this.#middle,
    this.band,
    this.hand,
    this.#near,
  );

  /** `hands[seat]` is drawn face up where it is given. `nearHand` stands in for the nearest one. */
  draw(given, nearSeat, hands = [], nearHand = null) {
    // Before the deal, a hosted table may have a free seat below a taken one.
    const players = [];
    for (const player of given.players) players[player.seat] = player;
    const view = { ...given, players };
    const { round } = view;
    const size = view.rules.players;
    const clockwise = Array.from({ length: size - 1 }, (_, step) => (nearSeat + 1 + step) % size);
    fill(
      this.#far,
      clockwise.filter((seat) => players[seat]).map((seat) => farSeat(view, seat, hands[seat])),
    );
    const bout = el(
      "ul.bout",
      { "aria-label": t("Cards on the table") },
      pairs(round?.table ?? [], this.#onTable),
    );
    fill(this.#middle, round && pile(round), bout, round && discard(round));
    this.#onTable = new Set(round?.table.flatMap(Object.values));

    const cards = hands[nearSeat]
      ? sortedHand(hands[nearSeat], round?.trump_card).map(cardFace)
      : backs(players[nearSeat]?.card_count ?? 0);
    if (!nearHand) fill(this.hand, handOf(cards.map((card) => el("span.slot", card))));
    else if (nearHand.parentNode !== this.hand) fill(this.hand, nearHand);
    fill(this.#near, players[nearSeat] && plate(view, nearSeat));
    this.#near.dataset.seat = nearSeat;
    Object.assign(this.element.dataset, { version: view.version, players: size });
  }
}
