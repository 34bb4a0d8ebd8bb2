// @ts-check
// What this browser knows of a game, and which of it bears on a given record.

import { counted, t } from "../i18n/translate.js";
import { receiptsFor, seatsIn } from "../saved.js";
import { canonical } from "../verify.js";

/** @import { GameEvent, Held, Receipt } from "../contract.js" */
/** @typedef {{ game: string, events: GameEvent[] }} GameRecord */

const EVERY_SEAT = [0, 1, 2, 3, 4, 5];

/**
 * A saved file may be older than this browser's receipts, and a chosen receipt another game's.
 * Neither is a fault of the record.
 * @param {GameRecord} record
 * @param {Receipt[]} chosen
 */
export function receiptsForFile({ game, events }, chosen) {
  /** @type {Receipt[]} */
  const kept = receiptsFor(game);
  const inReach = kept.filter(({ version }) => version <= events.length);
  const ofThisGame = chosen.filter((receipt) => receipt.game === game);
  const [later, foreign] = [kept.length - inReach.length, chosen.length - ofThisGame.length];
  const remarks = [
    inReach.length > 0 &&
      t("Also used: {receipts} that this browser kept.", {
        receipts: counted(inReach.length, "receipt"),
      }),
    later > 0 &&
      t("This browser has receipts from later in the game, so the file is not the whole of it."),
    foreign > 0 &&
      t("Left out, as another game’s: {receipts}.", { receipts: counted(foreign, "receipt") }),
  ];
  const once = new Map([...ofThisGame, ...inReach].map((each) => [canonical(each), each]));
  return { receipts: [...once.values()], remarks: remarks.filter(Boolean) };
}

/**
 * @param {GameEvent[]} events
 * @param {number[]} seats by their numbers before any early start
 */
function lastJoins(events, seats) {
  const joins = events.filter((event) => event?.type === "player_joined");
  return seats.map((seat) => joins.findLast(({ data }) => data?.seat === seat));
}

/**
 * The join that last took each seat of a game that started early, by its new number.
 * @param {GameEvent[]} events
 */
function renumberedJoins(events) {
  const seats = events.find((event) => event?.type === "game_started")?.data?.former_seats;
  return Array.isArray(seats) ? lastJoins(events, seats) : undefined;
}

/**
 * The join that last took each seat.
 * @param {GameEvent[]} events
 */
export const joinsBySeat = (events) => renumberedJoins(events) ?? lastJoins(events, EVERY_SEAT);

/**
 * An early start renumbers the seats, which this browser may not have seen. What it sent tells.
 * @param {GameRecord} record whose chain may not be sound
 * @param {Held} held
 */
export function seatInRecord({ events }, { seat, entropy, publicKey }) {
  const found = renumberedJoins(events)?.findIndex(
    (join) => join?.data.entropy === entropy && join?.data.public_key === publicKey,
  );
  return found === undefined || found < 0 ? seat : found;
}

/**
 * This browser's seats that the record has got as far as, and the join that last took each.
 * @param {GameRecord} record
 */
export function ownSeats({ game, events }) {
  /** @type {Held[]} */
  const seats = seatsIn(game);
  const isDealt = events.some(({ type }) => type === "dealer_chosen" || type === "position_set");
  const renumbered = renumberedJoins(events);
  return seats.flatMap((held) => {
    if (renumbered) return [{ held, joined: renumbered[seatInRecord({ game, events }, held)] }];
    const joins = events.filter((event) => event.type === "player_joined");
    const ofSeat = joins.filter(({ data }) => data.seat === held.seat);
    // Before the deal, the seat may yet go from an earlier player to this browser.
    const joined = isDealt
      ? ofSeat.at(-1)
      : ofSeat.find(({ data }) => data.entropy === held.entropy);
    return joined || isDealt ? [{ held, joined }] : [];
  });
}

/**
 * Only the browser that joined knows which commitment it saw, and which entropy and key it sent.
 * @param {GameRecord} record whose chain is sound
 */
export function ownSeatFailure(record) {
  const [created] = record.events;
  for (const { held, joined } of ownSeats(record)) {
    const version = joined?.version;
    if (created.type !== "game_created" || created.data.commitment !== held.commitment) {
      const message = t("This is not the commitment that you saw before joining.");
      return { check: "seed", version: 1, message };
    }
    if (joined?.data.entropy !== held.entropy) {
      const message = t("The entropy that this browser sent is not in the record.");
      return { check: "shuffle", version, message };
    }
    if (joined?.data.public_key !== held.publicKey) {
      const message = t("The signing key that this browser sent is not in the record.");
      return { check: "key", version, message };
    }
  }
  return undefined;
}
