// @ts-check
// Which cards each event moves, as docs/audit.md gives it, and following them through a round.

import { demand } from "./failure.js";

/** @typedef {import("./failure.js").Logged & {private?: {cards?: unknown}}} Logged */
/** @typedef {{cards: unknown, source: unknown, target: unknown}} Movement a hand is its seat */
/** @typedef {(data: Logged["data"], hidden: Logged["private"]) => Movement[]} Account */

/** @type {Account} */
const nothing = () => [];
/** @type {Account} */
const played = ({ card, seat }) => [{ cards: [card], source: seat, target: "table" }];

/**
 * One of the zones between which a house move may move cards, or else nothing.
 * @param {{zone?: unknown, seat?: unknown} | undefined} shown
 */
function openZone(shown) {
  if (shown?.zone === "hand") return Number.isInteger(shown.seat) ? shown.seat : undefined;
  return shown?.zone === "trump" || shown?.zone === "discard" ? shown.zone : undefined;
}

/** The events that open a round. Those are checked against the deck or the position. */
export const OPENINGS = ["dealer_chosen", "cards_dealt", "trump_revealed", "position_set"];

/** @type {Record<string, Account>} every other event */
const MOVEMENTS = {
  attacked: played,
  defended: played,
  transferred: played,
  shown: ({ card, seat }) => [{ cards: [card], source: seat, target: seat }],
  bout_ended: ({ cards, taken_by }) => [{ cards, source: "table", target: taken_by ?? "discard" }],
  cards_drawn: ({ seat }, hidden) => [{ cards: hidden?.cards, source: "pile", target: seat }],
  house_moved: ({ card, seat }) => (card ? [{ cards: [card], source: seat, target: seat }] : []),
  cards_moved: ({ cards }) =>
    (Array.isArray(cards) ? cards : [null]).map((moved) => ({
      cards: [moved?.card],
      source: openZone(moved?.source),
      target: openZone(moved?.target),
    })),
  game_created: nothing,
  player_joined: nothing,
  player_left: nothing,
  game_cancelled: nothing,
  game_started: nothing,
  action_signed: nothing,
  first_attacker_chosen: nothing,
  taken: nothing,
  attack_ended: nothing,
  went_out: nothing,
  points_given: nothing,
  round_ended: nothing,
  resigned: nothing,
  timed_out: nothing,
  deadline_passed: nothing,
  went_away: nothing,
  came_back: nothing,
  game_ended: nothing,
};

/**
 * @param {Logged} event
 * @param {import("./failure.js").Setup} setup
 */
export function requireKnown({ type, version, data }, { rules_revision: revision, packs }) {
  const isKnown = OPENINGS.includes(type) || Object.hasOwn(MOVEMENTS, type);
  const isEffect = ["house_moved", "cards_moved", "points_given"].includes(type) || data.voided;
  const suitsTable = !isEffect || (revision >= 3 && Array.isArray(packs) && packs.length > 0);
  demand(isKnown && suitsTable, "rules", version, "It is no event that a game can have.");
}

/** @param {Logged} event one that is known, and opens no round */
export const movementsOf = (event) => MOVEMENTS[event.type](event.data, event.private);

/**
 * Checks that every card of an ended round comes from where it lay.
 * @param {Logged[]} play the events after those that open the round
 * @param {{hands: unknown[][], pile: unknown[], table?: unknown[], discard?: unknown[]}} start
 */
export function followCards(play, { hands, pile: dealtPile, table = [], discard = [] }) {
  const pile = [...dealtPile];
  /** @type {Map<unknown, Set<unknown>>} */
  const zones = new Map(hands.map((hand, seat) => [seat, new Set(hand)]));
  zones.set("table", new Set(table)).set("discard", new Set(discard));

  for (const event of play) {
    const { type, version } = event;
    demand(!OPENINGS.includes(type), "shuffle", version, "The round is dealt twice.");
    const trumpPlace = new Set(pile.slice(-1));
    zones.set("trump", trumpPlace);
    const movements = movementsOf(event);
    for (const { cards, source, target } of movements) {
      if (source === "pile") {
        const due = pile.splice(0, Number(event.data.count));
        const isDue = JSON.stringify(event.private) === JSON.stringify({ cards: due });
        const isWhole = due.length === event.data.count;
        demand(isDue && isWhole, "shuffle", version, "These cards were not next in the pile.");
      }
      const [from, to] = [zones.get(source), zones.get(target)];
      demand(to && Array.isArray(cards), "rules", version, "The cards have nowhere to go.");
      for (const card of cards) {
        const wasThere = source === "pile" || from?.delete(card);
        demand(wasThere, "rules", version, "A card is taken from where it does not lie.");
        to.add(card);
      }
    }
    const moved = movements.flatMap(({ cards }) => cards);
    demand(new Set(moved).size === moved.length, "rules", version, "A card is moved twice.");
    if (!movements.some(({ source, target }) => [source, target].includes("trump"))) continue;
    const isRefilled = trumpPlace.size === Math.min(pile.length, 1);
    demand(isRefilled, "rules", version, "The trump card can only be exchanged for another.");
    pile.splice(-1, 1, ...trumpPlace);
  }
}
