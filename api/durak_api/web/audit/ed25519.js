// @ts-check
// The corner of Ed25519 on which implementations of WebCrypto disagree: points of small order.

import { fromHex, toHex, utf8 } from "../bytes.js";

/** @typedef {[x: bigint, y: bigint, z: bigint]} Point it stands for (x / z, y / z) */

const P = 2n ** 255n - 19n;
const GROUP_ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;
const D = 37095705934669439343138083508754565189542113879843219016388785533085940283555n;
const BASE_POINT = "5866666666666666666666666666666666666666666666666666666666666666";
const Y_OF_ORDER_8 = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;
const Y_OF_SMALL_ORDER = [0n, 1n, P - 1n, Y_OF_ORDER_8, P - Y_OF_ORDER_8];
const SIGN_BIT = 2n ** 255n;

/** @param {string} hex */
const littleEndian = (hex) => BigInt(`0x${toHex(fromHex(hex).reverse())}`);

/**
 * Whether a key, or the first half of a signature, has small order or is not canonical.
 * @param {string} point 64 hexadecimal digits
 */
export function isWeak(point) {
  const y = littleEndian(point) % SIGN_BIT;
  return y >= P || Y_OF_SMALL_ORDER.includes(y);
}

/**
 * Checks that [S]B - [k]A is written as R. It is for a signature with a weak R, which some
 * platforms refuse outright. An earlier server stored such moves, and its records are honest.
 * @param {string} key
 * @param {string} signature
 * @param {string} message
 */
export async function satisfiesEquation(key, signature, message) {
  const [r, s] = [signature.slice(0, 64), littleEndian(signature.slice(64))];
  const [base, signer] = [decoded(BASE_POINT), decoded(key)];
  if (!base || !signer || s >= GROUP_ORDER) return false;
  const hashed = new Uint8Array([...fromHex(r + key), ...utf8(message)]);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-512", hashed));
  const [x, y, z] = multiple(littleEndian(toHex(digest)) % GROUP_ORDER, signer);
  return encoded(sum(multiple(s, base), [mod(-x), y, z])) === littleEndian(r);
}

/** @param {bigint} value */
const mod = (value) => ((value % P) + P) % P;

/** @param {bigint} value */
const inverse = (value) => power(value, P - 2n);

/**
 * @param {bigint} value
 * @param {bigint} exponent
 */
function power(value, exponent) {
  let result = 1n;
  for (const bit of exponent.toString(2)) {
    result = mod(result * result * (bit === "1" ? value : 1n));
  }
  return result;
}

/**
 * @param {string} hex
 * @returns {Point | undefined} nothing if it is not on the curve
 */
function decoded(hex) {
  const [y, sign] = [littleEndian(hex) % SIGN_BIT, littleEndian(hex) / SIGN_BIT];
  const square = mod((y * y - 1n) * inverse(D * y * y + 1n));
  const guess = power(square, (P + 3n) / 8n);
  const rootOfMinusOne = power(2n, (P - 1n) / 4n);
  const x = [guess, mod(guess * rootOfMinusOne)].find((root) => mod(root * root) === square);
  return x === undefined ? undefined : [x % 2n === sign ? x : mod(-x), y, 1n];
}

/** @param {Point} point */
const encoded = ([x, y, z]) => mod(y * inverse(z)) + (mod(x * inverse(z)) % 2n) * SIGN_BIT;

/**
 * The curve's addition law, with its two denominators gathered in z.
 * @param {Point} one
 * @param {Point} other
 * @returns {Point}
 */
function sum([x1, y1, z1], [x2, y2, z2]) {
  const zz = mod(z1 * z2);
  const cross = mod(D * x1 * x2 * y1 * y2);
  const [underX, underY] = [mod(zz * zz + cross), mod(zz * zz - cross)];
  return [
    mod((x1 * y2 + x2 * y1) * zz * underY),
    mod((y1 * y2 + x1 * x2) * zz * underX),
    mod(underX * underY),
  ];
}

/**
 * @param {bigint} times
 * @param {Point} point
 */
function multiple(times, point) {
  /** @type {Point} */
  let result = [0n, 1n, 1n];
  for (const bit of times.toString(2)) {
    result = sum(result, result);
    if (bit === "1") result = sum(result, point);
  }
  return result;
}
