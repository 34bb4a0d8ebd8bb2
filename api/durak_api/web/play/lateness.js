// @ts-check
// Words for a clock that has run out, and for players who are away or about to leave.

import { outlivesLeavers } from "../audit/actions.js";
import { t, tn } from "../i18n/translate.js";
import { UNTIL_NOBODY_IS_LEFT } from "../room/self-running.js";
import { nameOf } from "../words.js";

/** @import { Game } from "../contract.js" */

/** @param {Game} view */
export const isDeserted = ({ players }) =>
  players.some(({ away }) => away) && players.every(({ bot, left, away }) => bot || left || away);

/** @param {Game} view of a player who is away */
export const awayPrompt = (view) =>
  isDeserted(view)
    ? t("You are away. The game is abandoned when the clock runs out.")
    : t("You are away, so a bot plays your cards.");

/** @param {Game} view */
const isLastPerson = ({ players, you }) =>
  players.every(({ bot, left, seat }) => bot || left || seat === you?.seat);

/** @param {Game} view */
const serverKeepsTime = ({ on_timeout: onTimeout = "claim" }) => onTimeout !== "claim";

/** @param {Game} view */
export function resignQuestion(view) {
  const { rules } = view;
  const needsAPerson = rules.leaving === UNTIL_NOBODY_IS_LEFT || serverKeepsTime(view);
  return outlivesLeavers(rules) && rules.players > 2 && !(needsAPerson && isLastPerson(view))
    ? t("Resign? A bot will play your cards if the others go on.")
    : t("Resign? That ends the whole game.");
}

/** @param {Game} view of a player whose own time is up */
export function lateness(view) {
  if (serverKeepsTime(view)) return t("Time is up.");
  return isLastPerson(view)
    ? t("Time is up, but bots never claim it. Play on.")
    : t("Time is up. Move before someone claims it.");
}

/**
 * A claim's button and its explanation, as the rules of the chapter "Leaving" have it.
 * @param {Game} view in which a claim is listed
 */
export function claimInWords({ rules, round, players }) {
  const gaps = { who: nameOf(players, round?.turn) };
  const goesOn = outlivesLeavers(rules);
  if (goesOn && round?.table.length && round.turn !== round.defender) {
    const prompt = tn("{who} is late. Calling time only passes for them.", gaps);
    return { label: t("Call time: they pass"), prompt };
  }
  const prompt = tn("{who} is out of time.", gaps);
  if (goesOn && rules.players > 2) return { label: t("Call time: they lose"), prompt };
  const isMelee = rules.players > 2 && !rules.teams;
  return { label: isMelee ? t("End the game on time") : t("Claim the win on time"), prompt };
}
