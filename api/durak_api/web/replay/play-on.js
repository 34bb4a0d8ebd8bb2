// @ts-check
// Playing on from a moment of a replay, against bots.

import { button, el, fill } from "../dom.js";
import { t, tn } from "../i18n/translate.js";
import { inBrowser } from "../saved.js";
import { startGame } from "../seating.js";
import { nameOf } from "../words.js";

/** @import { Game, Mistake, NewGame, Screen } from "../contract.js" */

/**
 * Why no game can start from a view. Nothing, if one can.
 * @param {Game} view
 * @param {boolean} isBetweenRounds
 */
function obstacleIn({ round, revealed }, isBetweenRounds) {
  if (!round || isBetweenRounds) return t("Step to a moment within a round to play on.");
  if (!revealed) return t("You can play on once this round has ended.");
  if ([...revealed.hands.flat(), ...revealed.pile].includes("?"))
    return t("Playing on needs every card to be known.");
  return round.turn === null ? t("Step to a moment when someone is to move.") : undefined;
}

/**
 * @param {Game} view that has no obstacle
 * @returns {NewGame["position"]}
 */
function positionIn({ round, revealed }) {
  if (!round || !revealed) return undefined;
  const { attacker, table, taking, trump_card: trump } = round;
  const { hands, pile, discard } = revealed;
  // A written game may give only the trump's suit, as "?H".
  const suitOrCard = trump?.replace("?", "");
  return { hands, pile, discard, trump: suitOrCard, attacker: attacker ?? 0, table, taking };
}

export class PlayOn {
  /** Says whose cards the player would get, or why there is no game to start. */
  note = el("small", { id: "play-on-note" });
  control;
  #start = { version: 0, seat: 0 };

  /**
   * @param {Screen} screen
   * @param {(version: number) => Promise<Game>} viewAt
   * @param {HTMLElement} notice
   */
  constructor({ client, guard }, viewAt, notice) {
    const play = async () => {
      const { version, seat } = this.#start;
      const view = await viewAt(version);
      const rules = /** @type {NewGame["rules"]} */ (view.rules);
      const bot = inBrowser.read("bot") ?? "steady";
      await startGame(client, { rules, position: positionIn(view) }, bot, seat);
    };
    this.control = button(t("Play on from here"), guard(play, notice));
    this.control.setAttribute("aria-describedby", this.note.id);
  }

  /**
   * From a mistake, the player gets the seat that made it, and the chance to do better.
   * @param {Game} view
   * @param {{ mistake?: Mistake, seat?: number, isBetweenRounds: boolean }} moment `seat` is the
   *     one that the reader follows, if any
   */
  draw(view, { mistake, seat, isBetweenRounds }) {
    const obstacle = mistake ? undefined : obstacleIn(view, isBetweenRounds);
    this.control.disabled = Boolean(obstacle);
    if (obstacle) return fill(this.note, obstacle);
    const isStillIn = seat !== undefined && !view.round?.out.includes(seat);
    this.#start = mistake
      ? { version: mistake.version_before ?? mistake.version - 1, seat: mistake.seat }
      : { version: view.version, seat: isStillIn ? seat : (view.round?.turn ?? 0) };
    const gaps = { who: nameOf(view.players, this.#start.seat) };
    fill(
      this.note,
      mistake
        ? tn("You get the cards of {who}, from before this move.", gaps)
        : tn("You get the cards of {who}.", gaps),
    );
  }
}
