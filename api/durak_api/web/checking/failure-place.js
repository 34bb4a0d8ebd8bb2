// @ts-check
// Where in a game a record fails: the round, the player, and the moment in the replay.

import { el } from "../dom.js";
import { t, tn } from "../i18n/translate.js";
import { linkTo } from "../links.js";
import { isPseudonym, nameOf } from "../words.js";
import { joinsBySeat } from "./evidence.js";

/** @import { Game } from "../contract.js" */
/** @import { GameRecord } from "./evidence.js" */

/**
 * The record may be anything, so nothing in it is taken for granted.
 * @param {GameRecord["events"]} events
 * @param {Game["players"]} [shown] the server's, which has the names behind any pseudonyms
 */
function playersIn(events, shown) {
  return joinsBySeat(events).flatMap((join, seat) => {
    const name = shown?.find((player) => player.seat === seat)?.name ?? join?.data?.name;
    return typeof name === "string" && !isPseudonym(name) ? [{ seat, name }] : [];
  });
}

/**
 * @param {GameRecord} record
 * @param {number} version of the first bad event
 * @param {Game["players"]} [shown]
 */
export function placeOfFailure({ game, events }, version, shown) {
  const before = events.slice(0, version - 1);
  const round = events
    .slice(0, version)
    .filter((event) => ["dealer_chosen", "position_set"].includes(event?.type)).length;
  const seat = Reflect.get(Object(events[version - 1]?.data), "seat");
  const players = round ? playersIn(before, shown) : [];
  const who = players.some((player) => player.seat === seat)
    ? nameOf(players, seat)
    : t("seat {seat}", { seat });
  const inReplay = `${linkTo("replay", game)}?v=${version}`;
  return [
    round
      ? t("The first fault is in round {round}, at event {version}.", { round, version })
      : t("The first fault is before the deal, at event {version}.", { version }),
    Number.isInteger(seat) && [" ", tn("That event is about {who}.", { who })],
    /^[0-9a-f]{32}$/.test(game) && [
      " ",
      el("a", { href: inReplay }, t("See that moment in this server’s replay")),
    ],
  ];
}
