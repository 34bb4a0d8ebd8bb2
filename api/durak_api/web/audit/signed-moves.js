// @ts-check
// Signed moves, as docs/audit.md gives them. Whether an action was legal is not checked here.

import {
  actionBehind,
  actionsIn,
  isMarkedAway,
  isMove,
  outlivesLeavers,
  unbeatenAfter,
} from "./actions.js";
import { demand } from "./failure.js";

/** @typedef {import("./failure.js").Logged} Logged */
/** @typedef {import("./actions.js").Action} Action */
/** @typedef {(key: string, signature: unknown, text: string) => Promise<boolean>} Verifies */

const CHECK = "signed_move";
const MOST_UNSEEN = 1000;

/**
 * @param {string} game
 * @param {number} seat
 * @param {{version: number, hash: string}} seen
 * @param {string} words
 */
export const moveMessage = (game, seat, seen, words) =>
  ["durak-move/1", game, seat, seen.version, seen.hash, words].join("\n");

export class SignedMoves {
  /** @type {Set<number>} the seats that have signed an action */
  signers = new Set();
  /** @type {Set<unknown>} the seats that have resigned or lost on time */
  left = new Set();
  /** @type {(Action & {seat: number})[]} signed, with their events still to come */
  #due = [];
  /** @type {unknown[]} */
  #unbeaten = [];
  #setup;
  #seating;
  #deadlines;
  #events;
  #verifies;

  /**
   * @param {import("./failure.js").Setup} setup
   * @param {import("./seating.js").Seating} seating
   * @param {import("./deadlines.js").Deadlines} deadlines it follows each event after this does
   * @param {Logged[]} events the whole log, of which only those already followed are read
   * @param {Verifies} verifies checks an Ed25519 signature
   */
  constructor(setup, seating, deadlines, events, verifies) {
    this.#setup = setup;
    this.#seating = seating;
    this.#deadlines = deadlines;
    this.#events = events;
    this.#verifies = verifies;
  }

  /** @param {Logged} event any event of the game, in order */
  async follow(event) {
    if (this.#setup.signatures !== true) {
      const isSigned = event.type === "action_signed";
      demand(!isSigned, CHECK, event.version, "This table takes no signatures.");
      return;
    }
    const [due, action] = [this.#due.shift(), actionBehind(event)];
    if (due) {
      const isDue = action && this.#isSame(due, action) && !isMarkedAway(event);
      demand(isDue, CHECK, event.version, "This is not the action that was signed.");
    } else if (action) {
      if (!this.#deadlines.awaitsOutcome) this.#checkUnsigned(action, event.version);
    } else if (event.type === "action_signed") {
      await this.#checkSigned(event);
    }
    if (action?.type === "claim_timeout") {
      // A claim makes a seat pass or leave without its signature, so it must have some ground.
      const hasClock = typeof this.#setup.seconds_per_move === "number";
      demand(hasClock, "rules", event.version, "A timeout is claimed in a game with no clock.");
    }
    if (event.type === "resigned" || event.type === "timed_out") this.left.add(event.data.seat);
    this.#unbeaten = unbeatenAfter(this.#unbeaten, event);
  }

  /** Call it at the end of a log that was not cut off. */
  finish() {
    const next = this.#events.length + 1;
    demand(!this.#due.length, CHECK, next, "The log stops before the action that was signed.");
  }

  /**
   * @param {Action & {seat: unknown}} signed
   * @param {Action & {seat: unknown}} recorded
   */
  #isSame(signed, recorded) {
    const oldest = this.#unbeaten[0];
    return (
      signed.seat === recorded.seat &&
      signed.type === recorded.type &&
      signed.move === recorded.move &&
      signed.card === recorded.card &&
      (signed.against ?? oldest) === (recorded.against ?? oldest)
    );
  }

  /**
   * @param {Action & {seat: unknown}} action
   * @param {number} version
   */
  #checkUnsigned(action, version) {
    const player = this.#seating.playerIn(action.seat);
    demand(player, "rules", version, "Nobody sits in the seat that acts.");
    const hasLeft = outlivesLeavers(this.#setup.rules) && this.left.has(player.seat);
    const isStandIn = (hasLeft || this.#deadlines.away.has(player.seat)) && isMove(action);
    demand(
      player.key === undefined || isStandIn,
      CHECK,
      version,
      `Seat ${player.seat} has a key, and did not sign this action.`,
    );
  }

  /** @param {Logged} event */
  async #checkSigned({ version, data }) {
    const { seat, action: words, seen_version: seenVersion, signature } = data;
    const [player, actions] = [this.#seating.playerIn(seat), actionsIn(words)];
    demand(player?.key, CHECK, version, "The action is signed for a seat that has no key.");
    demand(actions.length, CHECK, version, "The signed words are not an action's one spelling.");
    const addsToTransfer = actions.length > 1 && actions[0]?.type !== "attack";
    demand(
      !addsToTransfer || this.#setup.rules_revision >= 3,
      CHECK,
      version,
      "Under this revision of the rules, a signed transfer has one card.",
    );
    const isInReach =
      typeof seenVersion === "number" &&
      seenVersion < version &&
      seenVersion >= version - 1 - MOST_UNSEEN;
    const seen = isInReach ? this.#events[seenVersion - 1] : undefined;
    demand(seen, CHECK, version, "No signature over that version can serve here.");
    const message = moveMessage(this.#setup.id, player.seat, seen, String(words));
    demand(
      await this.#verifies(player.key, signature, message),
      CHECK,
      version,
      `The signature is not that of seat ${player.seat} for this action, game and history.`,
    );
    const mayBeOvertaken = this.#setup.rules.order === "open" && actions.every(isMove);
    const isAnothersAction = (/** @type {Logged} */ unseen) =>
      (unseen.type === "action_signed" || actionBehind(unseen)) && unseen.data.seat !== seat;
    demand(
      this.#events
        .slice(seen.version, version - 1)
        .every((unseen) => mayBeOvertaken && isAnothersAction(unseen)),
      CHECK,
      version,
      "The signature was used already, or the game had moved on from where it was meant.",
    );
    this.signers.add(player.seat);
    this.#due = actions.map((action) => ({ ...action, seat: player.seat }));
  }
}
