// @ts-check
// Which keys a player may have, and holding a seat to the key that was pinned for it.

import { isWeak } from "./ed25519.js";
import { demand } from "./failure.js";

/**
 * Anyone can sign for a point of small order, so its owner could deny any action.
 * @param {unknown} key
 * @returns {key is string}
 */
export function isSoundKey(key) {
  return typeof key === "string" && /^[0-9a-f]{64}$/.test(key) && !isWeak(key);
}

/**
 * @param {Record<number, string> | Map<number, string>} playerKeys
 * @returns {Map<number, string> | null} null unless each entry is a seat and a sound key
 */
export function readPins(playerKeys) {
  const given = playerKeys instanceof Map ? [...playerKeys] : Object.entries(playerKeys);
  const pins = new Map();
  for (const [seat, text] of given) {
    const key = String(text).trim().toLowerCase();
    if (!/^[0-5]$/.test(String(seat)) || !isSoundKey(key)) return null;
    pins.set(Number(seat), key);
  }
  return pins;
}

/**
 * @param {Map<number, string>} pins
 * @param {import("./seating.js").Seating} seating
 */
export function checkPins(pins, seating) {
  for (const [seat, key] of pins) {
    const now = seating.formerSeats.indexOf(seat);
    const isMoved = now >= 0 && now !== seat;
    const hint = isMoved ? ` The host started early, and seat ${seat} became seat ${now}.` : "";
    demand(
      seating.playerIn(seat)?.key === key,
      "player_key",
      null,
      `Seat ${seat} does not have the key that was pinned for it.${hint}`,
    );
  }
}
