// @ts-check
// Deadlines that the server keeps, and who is away, as docs/audit.md gives them. Each takes a seat
// from its player without a signature, so it must have some ground. Whose turn it was is not checked.

import { actionBehind, actionsIn, isMarkedAway, isMove } from "./actions.js";
import { demand } from "./failure.js";

/** @typedef {import("./failure.js").Logged} Logged */
/** @typedef {import("./actions.js").Action & {seat: unknown}} SeatsAction */

const CHECK = "rules";
const CLOCKS_UNTIL_ABANDONED = 10;
const [LOSES, PASSES, IS_AWAY, ABANDONED] = [
  "late-player-loses",
  "late-thrower-passes",
  "late-player-is-away",
  "deserted-game-is-abandoned",
];

export class Deadlines {
  /** @type {Set<unknown>} */
  away = new Set();
  /** @type {Map<unknown, number>} how many moves were made for each seat while it was away */
  awayMoves = new Map();
  enforced = 0;
  /** @type {Set<unknown>} */
  #left = new Set();
  /** @type {{event: Logged, waited: number} | null} a deadline whose outcome is still to come */
  #passed = null;
  #isAbandoning = false;
  #isOver = false;
  #lastTime = 0;
  #setup;
  #seating;

  /**
   * @param {import("./failure.js").Setup} setup
   * @param {import("./seating.js").Seating} seating
   */
  constructor(setup, seating) {
    const { on_timeout: onTimeout, rules_revision: revision, seconds_per_move: seconds } = setup;
    const hasClock = Number.isSafeInteger(seconds) && Number(seconds) > 0;
    const isKnown = revision >= 3 && (onTimeout === "lose" || onTimeout === "autoplay");
    const isSound = onTimeout === undefined || (isKnown && hasClock);
    demand(isSound, CHECK, 1, "The server cannot keep the time at this table.");
    this.#setup = setup;
    this.#seating = seating;
  }

  /** Whether the next event is the server's answer to a deadline, and so nobody's action. */
  get awaitsOutcome() {
    return this.#passed !== null;
  }

  /** @param {Logged} event the next one */
  isOutcomeOfUnknownRule({ rule }) {
    return this.awaitsOutcome && ![LOSES, PASSES, IS_AWAY, ABANDONED].includes(String(rule));
  }

  /** @param {Logged} event any event of the game, in order */
  follow(event) {
    const { type, version, rule, data } = event;
    if (this.#setup.on_timeout === undefined) {
      const needsServer = ["deadline_passed", "went_away", "came_back"].includes(type);
      const isSound = !needsServer && !isMarkedAway(event);
      demand(isSound, CHECK, version, "The server does not keep the time at this table.");
      return;
    }
    const waited = this.#waitBefore(event);
    if (this.#passed) {
      this.#checkDeadline(this.#passed.event, this.#passed.waited);
      this.#checkOutcome(event, this.#passed.event.data.seat);
      this.#passed = null;
    } else if (this.#isAbandoning) {
      const hasNoWinner = Array.isArray(data.winners) && !data.winners.length;
      const isEnd = type === "game_ended" && rule === ABANDONED && hasNoWinner;
      demand(isEnd, CHECK, version, "An abandoned game ends at once, and nobody wins.");
      this.#isAbandoning = false;
    } else if (type === "deadline_passed") {
      this.#passed = { event, waited };
    } else {
      const needsDeadline = type === "went_away" || rule === ABANDONED;
      demand(!needsDeadline, CHECK, version, "No deadline has passed.");
      this.#checkAction(event);
    }
    this.#note(event);
  }

  /**
   * Call it at the end of a log that was not cut off.
   * @param {number} next the version that would come next
   */
  finish(next) {
    const isWhole = !this.#passed && !this.#isAbandoning;
    demand(isWhole, CHECK, next, "The log stops before the outcome of a deadline.");
  }

  get #people() {
    const staying = this.#seating.players.filter(({ seat }) => !this.#left.has(seat));
    return staying.filter(({ isBot }) => !isBot).map(({ seat }) => seat);
  }

  get #isDeserted() {
    return this.away.size > 0 && this.#people.every((seat) => this.away.has(seat));
  }

  /**
   * Every date is checked, since a deadline could be met by moving the event before it back.
   * @param {Logged} event
   */
  #waitBefore({ version, at }) {
    const time = typeof at === "string" && /^\d{4}-/.test(at) ? Date.parse(at) : Number.NaN;
    const isTime = time >= 0 && new Date(time).toISOString() === at;
    demand(isTime, "time", version, "The event's date is not a time in UTC.");
    const waited = time - this.#lastTime;
    demand(waited >= 0, "time", version, "The event is dated before the one that it follows.");
    this.#lastTime = time;
    return waited;
  }

  /**
   * @param {Logged} event
   * @param {number} waited in milliseconds
   */
  #checkDeadline({ version, data }, waited) {
    const clocks = this.#isDeserted ? CLOCKS_UNTIL_ABANDONED : 1;
    const allowed = clocks * Number(this.#setup.seconds_per_move) * 1000;
    const isInPlay = this.#seating.isFull && !this.#isOver;
    demand(isInPlay && waited > allowed, CHECK, version, "No deadline has passed.");
    const seat = this.#seating.playerIn(data.seat)?.seat;
    const hasClock =
      seat !== undefined &&
      (this.#isDeserted || (this.#people.includes(seat) && !this.away.has(seat)));
    demand(hasClock, CHECK, version, "That seat has no deadline.");
  }

  /**
   * @param {Logged} event
   * @param {unknown} late the seat of the deadline
   */
  #checkOutcome({ type, version, rule, data }, late) {
    let isDue = data.seat === late;
    if (this.#isDeserted) {
      isDue = type === "round_ended" && rule === ABANDONED;
      this.#isAbandoning = true;
    } else if (this.#setup.on_timeout === "autoplay") {
      isDue &&= type === "went_away" && rule === IS_AWAY;
    } else if (type === "attack_ended") {
      isDue &&= rule === PASSES && !("claimed_by" in data);
    } else {
      isDue &&= type === "timed_out" && rule === LOSES && data.claimed_by === null;
    }
    demand(isDue, CHECK, version, "This is not the outcome of the deadline.");
  }

  /** @param {Logged} event */
  #checkAction(event) {
    const { type, version, rule, data } = event;
    const [signed] = type === "action_signed" ? actionsIn(data.action) : [];
    /** @type {SeatsAction | undefined} */
    const action = signed ? { ...signed, seat: data.seat } : actionBehind(event);
    if (!action) return;
    const isAway = this.away.has(action.seat);
    const isClaim = action.type === "claim_timeout";
    demand(!isClaim, CHECK, version, "Where the server keeps the time, only a deadline counts.");
    if (action.type === "come_back") {
      demand(isAway && !this.#isOver, CHECK, version, "Only a player who is away comes back.");
    }
    if (!isMove(action)) return;
    const isMarkedRight = isAway ? !signed && isMarkedAway(event) : rule === null;
    demand(isMarkedRight, CHECK, version, "A bot moves for a player just while they are away.");
    demand(!this.#isDeserted, CHECK, version, "Nothing is played while everyone is away.");
    if (isAway) this.awayMoves.set(action.seat, (this.awayMoves.get(action.seat) ?? 0) + 1);
  }

  /** @param {Logged} event */
  #note({ type, data }) {
    if (type === "deadline_passed") this.enforced += 1;
    if (type === "went_away") this.away.add(data.seat);
    if (["came_back", "resigned", "timed_out"].includes(type)) this.away.delete(data.seat);
    if (type === "resigned" || type === "timed_out") this.#left.add(data.seat);
    if (type === "game_ended") this.#isOver = true;
  }
}
