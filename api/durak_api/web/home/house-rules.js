// @ts-check
// The rule sets and options in plain words. One that is not here gets the server's own.

import { el } from "../dom.js";
import { t } from "../i18n/translate.js";

/** @import { Rules } from "../contract.js" */

/** @type {Record<string, { name: string, about: string }>} */
export const PRESETS = {
  classic: {
    name: t("Classic"),
    about: t("As at a real table: lead pairs, and throw in whenever you can."),
  },
  podkidnoy: { name: t("Podkidnoy"), about: t("Throw-in Durak, with everyone taking turns.") },
  perevodnoy: {
    name: t("Perevodnoy"),
    about: t("Podkidnoy in which the defender may pass the attack on."),
  },
  basic: { name: t("Basic"), about: t("The simplest game: the first player out wins at once.") },
};

/** @type {Record<string, { label: string, values?: Record<string, string> }>} */
export const OPTIONS = {
  players: { label: t("Players") },
  points_to_win: { label: t("Points to win") },
  teams: {
    label: t("Teams"),
    values: { false: t("Everyone for themselves"), true: t("Two teams, in alternate seats") },
  },
  deck_size: { label: t("Deck size") },
  order: {
    label: t("Order of play"),
    values: {
      in_turn: t("One card at a time, in turn"),
      open: t("Lead pairs, and throw in at any time"),
    },
  },
  defense: {
    label: t("What beats a card"),
    values: {
      suit_or_trump: t("A higher card of its suit, or a trump"),
      any_suit: t("A higher card of any suit, or a trump"),
      any_card: t("Any card beats any other"),
    },
  },
  max_attacks: { label: t("Most attacks in a bout") },
  opening_limit: {
    label: t("The first bouts"),
    values: {
      none: t("No lower limit at the start"),
      first_bout: t("At most five attacks in the first bout"),
      until_discard: t("At most five attacks until the first discard"),
    },
  },
  throw_in_by: {
    label: t("Who throws in"),
    values: {
      all: t("Every opponent may throw in"),
      neighbours: t("Only the defender’s neighbours throw in"),
      leader: t("Only the leader throws in"),
    },
  },
  throw_in_after_take: {
    label: t("After a take"),
    values: { false: t("A take ends the bout"), true: t("Cards may be added after a take") },
  },
  transfer: {
    label: t("Transfers"),
    values: { false: t("No transfers"), true: t("The defender may pass the attack on") },
  },
  transfer_by_showing: {
    label: t("Showing a trump"),
    values: {
      false: t("A transfer costs the card"),
      true: t("Showing a trump of the rank is enough"),
    },
  },
  ending: {
    label: t("Going out"),
    values: {
      first_out: t("Out as soon as your hand is empty"),
      end_of_bout: t("Out once the bout ends, so draws happen"),
    },
  },
  next_leader: {
    label: t("Who leads the next round"),
    values: {
      left_of_dealer: t("The player after the dealer leads"),
      right_of_dealer: t("The player before the dealer leads"),
      lowest_trump: t("The lowest trump always leads"),
    },
  },
  leaving: {
    label: t("If someone leaves"),
    values: {
      ends_game: t("Leaving ends the game"),
      plays_on: t("A bot plays for whoever leaves"),
      ends_with_last_person: t("A bot plays for whoever leaves, while any person is left"),
    },
  },
};

// What every Durak player expects, and so need not be told.
const USUAL = ["suit_or_trump", "none", "all", "left_of_dealer", "ends_game", "end_of_bout"];
const WORTH_SAYING_IF_OFF = ["transfer", "throw_in_after_take"];

/** @param {Rules} rules */
export function houseRules(rules) {
  const phrases = Object.entries(OPTIONS).flatMap(([name, { values }]) => {
    const value = Reflect.get(rules, name);
    const isUsual = value === false ? !WORTH_SAYING_IF_OFF.includes(name) : USUAL.includes(value);
    return (!isUsual && values?.[value]) || [];
  });
  if (rules.deck_size !== 36) phrases.push(t("Deck size: {size}", { size: rules.deck_size }));
  if (rules.packs?.length)
    phrases.push(t("Rule packs: {names}", { names: rules.packs.join(", ") }));
  return el(
    "ul.house-rules",
    { "aria-label": t("House rules") },
    phrases.map((phrase) => el("li", phrase)),
  );
}
