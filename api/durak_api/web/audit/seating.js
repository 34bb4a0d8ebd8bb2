// @ts-check
// Who sits where. The entropy of a deal is that of the players who are seated when it starts.

import { demand } from "./failure.js";
import { isSoundKey } from "./player-keys.js";

/** @typedef {import("./failure.js").Logged} Logged */
/** @typedef {{seat: number, name: string, entropy: string, isBot: boolean, key?: string}} Player */

export class Seating {
  /** @type {Map<unknown, Player>} in the order of joining */
  #seated = new Map();
  #isCancelled = false;
  #setup;
  /** @type {Set<unknown>} */
  #freed = new Set();
  wasSeatRetaken = false;
  /** @type {number[]} the seats as they were numbered before an early start, if there was one */
  formerSeats = [];

  /** @param {import("./failure.js").Setup} setup */
  constructor(setup) {
    const { min_players: fewest, rules, hosted, position } = setup;
    const mayStartEarly = setup.rules_revision >= 3 && hosted === true && position === undefined;
    const fits = Number.isInteger(fewest) && Number(fewest) >= 2 && Number(fewest) <= rules.players;
    const isSound = fewest === undefined || (mayStartEarly && fits);
    demand(isSound, "rules", 1, "This table cannot start early.");
    this.#setup = setup;
  }

  get isFull() {
    return this.#seated.size === (this.formerSeats.length || this.#setup.rules.players);
  }

  get players() {
    return [...this.#seated.values()].sort((one, other) => one.seat - other.seat);
  }

  get entropy() {
    return this.players.map((player) => player.entropy);
  }

  /** A bot adds no entropy, so the person before it has the last word on the deal. */
  get lastPerson() {
    return [...this.#seated.values()].filter((player) => !player.isBot).pop();
  }

  /** @param {unknown} seat */
  playerIn(seat) {
    return this.#seated.get(seat);
  }

  /** @param {Logged} event any event of the game, in order */
  follow(event) {
    const { type, version, data } = event;
    if (type === "player_joined") {
      this.#join(event);
    } else if (type === "player_left") {
      const isFreed = this.#isWaitingWithHost && this.#seated.delete(data.seat);
      demand(isFreed, "rules", version, "This seat cannot be freed now.");
      this.#freed.add(data.seat);
    } else if (type === "game_started") {
      this.#start(event);
    } else if (type === "game_cancelled") {
      demand(this.#isWaitingWithHost, "rules", version, "This game cannot be cancelled now.");
      this.#isCancelled = true;
    }
  }

  get #isWaitingWithHost() {
    return this.#setup.hosted === true && !this.isFull && !this.#isCancelled;
  }

  /** @param {Logged} event */
  #start({ version, data }) {
    const seats = this.players.map((player) => player.seat);
    const hasEnough = seats.length >= Number(this.#setup.min_players);
    demand(this.#isWaitingWithHost && hasEnough, "rules", version, "This game cannot start now.");
    const isListed = JSON.stringify(data.former_seats) === JSON.stringify(seats);
    demand(isListed, "rules", version, "These are not the seats that are taken, in order.");
    const moved = [...this.#seated.values()].map((player) => ({
      ...player,
      seat: seats.indexOf(player.seat),
    }));
    this.#seated = new Map(moved.map((player) => [player.seat, player]));
    this.formerSeats = seats;
  }

  /** @param {Logged} event */
  #join({ version, data }) {
    const { seat, name, entropy, bot, public_key: key } = data;
    const seats = [...Array(this.#setup.rules.players).keys()];
    const isSound = typeof seat === "number" && seats.includes(seat) && typeof entropy === "string";
    if (this.#setup.hosted === true) {
      const isFree = isSound && this.#isWaitingWithHost && !this.#seated.has(seat);
      demand(isFree, "rules", version, "This seat cannot be taken now.");
    } else {
      const inTurn = isSound && seat === this.#seated.size;
      demand(inTurn, "shuffle", version, "The seats are not taken in order.");
    }
    const isBot = typeof bot === "string";
    demand(typeof name === "string", "rules", version, "The player has no name.");
    demand(!isBot || !entropy, "rules", version, "A bot of the server's adds no entropy.");
    if (key !== undefined) {
      demand(isSoundKey(key), "player_key", version, "The player's key is weak or malformed.");
      demand(
        this.#setup.signatures === true && !isBot,
        "rules",
        version,
        "Only a player at a table with signatures gives a key.",
      );
    }
    this.#seated.set(seat, { seat, name, entropy, isBot, key });
    this.wasSeatRetaken ||= this.#freed.has(seat);
  }
}
