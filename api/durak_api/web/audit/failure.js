// @ts-check
// A check that a record does not pass.

/**
 * An event that has passed the chain check. Nothing in `data` can be trusted yet.
 * @typedef {object} Logged
 * @property {number} version
 * @property {string} type
 * @property {unknown} at
 * @property {unknown} rule
 * @property {string} hash
 * @property {Record<string, unknown>} data
 */

/**
 * The `data` of `game_created`, as far as these checks read it.
 * @typedef {object} Setup
 * @property {string} id
 * @property {number} rules_revision
 * @property {{players: number, order?: unknown, leaving?: unknown}} rules
 * @property {unknown} [seconds_per_move]
 * @property {unknown} [packs]
 * @property {unknown} [hosted]
 * @property {unknown} [signatures]
 * @property {unknown} [position]
 * @property {unknown} [on_timeout]
 * @property {unknown} [min_players]
 */

export class Failure extends Error {
  /**
   * @param {string} check
   * @param {number | null} version
   * @param {string} message
   */
  constructor(check, version, message) {
    super(message);
    this.check = check;
    this.version = version;
  }
}

/**
 * @param {unknown} holds
 * @param {string} check
 * @param {number | null} version
 * @param {string} message
 * @returns {asserts holds}
 */
export function demand(holds, check, version, message) {
  if (!holds) throw new Failure(check, version, message);
}
