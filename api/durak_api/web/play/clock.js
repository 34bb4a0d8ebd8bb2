// @ts-check
// The time for a move.

import { pause, serverNow } from "../api.js";
import { el } from "../dom.js";
import { t } from "../i18n/translate.js";
import { isDeserted } from "./lateness.js";

/** @import { Game } from "../contract.js" */

const TICK_MS = 500;
const LONGEST_GAP_MS = 15_000;

/** @param {Pick<Game, "deadline"> | undefined} view */
export const secondsLeft = (view) =>
  view?.deadline
    ? Math.max(0, Math.ceil((Date.parse(view.deadline) - serverNow()) / 1000))
    : Number.POSITIVE_INFINITY;

/** @param {number} seconds */
export function clockText(seconds) {
  /** @param {number} number */
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  if (seconds < 3600) return `${Math.floor(seconds / 60)}:${two(seconds % 60)}`;
  const [hours, minutes] = [Math.floor(seconds / 3600), two((seconds % 3600) / 60)];
  return t("{hours} h {minutes} min", { hours, minutes });
}

export class Clock {
  element = el("span.clock", {
    role: "timer",
    "aria-label": t("Time for this move"),
    hidden: true,
  });

  /**
   * Only the server knows if time is really up, so at zero `lookAgain` is called, ever less often.
   * @param {() => Game | undefined} timed the view whose deadline to show, if any
   * @param {() => Promise<void>} lookAgain
   * @param {AbortSignal} signal
   */
  async run(timed, lookAgain, signal) {
    let [gapMs, lookAt] = [TICK_MS, 0];
    while (!signal.aborted) {
      const view = timed();
      // The server's time is known only to a second, which must not show as more than a move has.
      const most = view && isDeserted(view) ? Number.POSITIVE_INFINITY : view?.seconds_per_move;
      const seconds = Math.min(secondsLeft(view), most ?? 0);
      this.element.hidden = !view?.deadline;
      this.element.textContent = clockText(seconds);
      this.element.classList.toggle("low", seconds <= 10);
      if (this.element.hidden || seconds > 0) {
        [gapMs, lookAt] = [TICK_MS, 0];
      } else if (performance.now() >= lookAt) {
        await lookAgain();
        [gapMs, lookAt] = [Math.min(gapMs * 1.3, LONGEST_GAP_MS), performance.now() + gapMs];
      }
      await pause(TICK_MS, signal);
    }
  }
}
