// @ts-check
// The endgame mistakes of a replay, and an honest word on how much was judged.

import { el, fill } from "../dom.js";
import { counted, t, tn } from "../i18n/translate.js";
import { analysedRounds } from "../mistakes.js";
import { codeOf } from "../seats/keyring.js";
import { nameOf } from "../words.js";

/** @import { Api, Game, Mistake } from "../contract.js" */

export class Analysis {
  /** @type {Map<number, Mistake>} by version */
  mistakes = new Map();
  #summary = el("small");
  #list = el("div.row");
  element = el(
    "div.analysis",
    { role: "group", "aria-label": t("Endgame mistakes") },
    this.#summary,
    this.#list,
  );

  /** @param {string} summary */
  #conclude(summary) {
    fill(this.#summary, summary);
    return summary;
  }

  /**
   * Resolves to the summary.
   * @param {Api} client
   * @param {Game} game
   * @param {(version: number) => void} onJump
   * @param {() => void} onFound
   */
  async run(client, game, onJump, onFound) {
    if (!game.last_result) return this.#conclude(t("Mistakes are marked once a round has ended."));
    fill(this.#summary, t("Looking for endgame mistakes…"));
    let [judged, isComplete, stopped] = [0, true, ""];
    try {
      for await (const round of analysedRounds(client.slowly(), game.id)) {
        [judged, isComplete] = [judged + round.judged_moves, isComplete && round.complete];
        for (const mistake of round.mistakes) {
          this.mistakes.set(mistake.version, mistake);
          const gaps = { name: nameOf(game.players, mistake.seat), round: round.round };
          const attributes = { type: "button", onclick: () => onJump(mistake.version) };
          this.#list.append(el("button.mistake", attributes, tn("{name}, round {round}", gaps)));
        }
        if (round.mistakes.length) onFound();
      }
    } catch (error) {
      if (!codeOf(error)) throw error;
      if (codeOf(error) === "not_applicable")
        return this.#conclude(t("Mistakes are not marked under rule packs."));
      stopped = t("The server would not judge the rest just now. Reload to ask again.");
    }
    const found = counted(this.mistakes.size, "endgame mistake");
    const sentences = [
      judged > 0 && t("{found} found. Moves judged: {judged}.", { found, judged }),
      judged === 0 && !stopped && t("No move was judged."),
      judged === 0 && !stopped && isComplete && t("No round reached an endgame for two."),
      !isComplete && t("Some positions were too deep to judge."),
      stopped,
    ];
    return this.#conclude(sentences.filter(Boolean).join(" "));
  }
}
