// @ts-check
// The keys with which this browser signs moves. docs/audit.md gives the message.

import { fromHex, toHex, utf8 } from "../bytes.js";
import { inBrowser } from "../saved.js";

/** @import { ActionRequest } from "../contract.js" */
/** @typedef {{ publicKey: string, privateKey: string }} SigningKey */

const ED25519 = { name: "Ed25519" };

/** @returns {SigningKey[]} */
export const signingKeys = () => inBrowser.read("signingKeys") ?? [];

/** Resolves to nothing where the browser cannot sign: on plain http, or with no Ed25519. */
export async function ownPublicKey() {
  try {
    const [known] = signingKeys();
    if (known) return (await imported(known)) && known.publicKey;
    const pair = /** @type {CryptoKeyPair} */ (
      await crypto.subtle.generateKey(ED25519, true, ["sign", "verify"])
    );
    const key = {
      publicKey: toHex(new Uint8Array(await crypto.subtle.exportKey("raw", pair.publicKey))),
      privateKey: toHex(new Uint8Array(await crypto.subtle.exportKey("pkcs8", pair.privateKey))),
    };
    inBrowser.write("signingKeys", [...signingKeys(), key]);
    return key.publicKey;
  } catch {
    return undefined;
  }
}

/** @param {SigningKey} key */
const imported = ({ privateKey }) =>
  crypto.subtle.importKey("pkcs8", fromHex(privateKey), ED25519, false, ["sign"]);

/** @param {ActionRequest} action */
function inWords(action) {
  if ("cards" in action) return [action.type, ...action.cards].join(" ");
  if (action.type === "house") return ["house", action.move, action.card].filter(Boolean).join(" ");
  if (!("card" in action)) return action.type;
  const against = "against" in action && action.against ? ` against ${action.against}` : "";
  return `${action.type} ${action.card}${against}`;
}

/**
 * Resolves to nothing if this browser lacks that key, or cannot use it.
 * @param {string} publicKey
 * @param {{ game: string, seat: number, version: number, hash: string }} seen
 * @param {ActionRequest} action
 */
export async function signatureOf(publicKey, { game, seat, version, hash }, action) {
  const key = signingKeys().find((each) => each.publicKey === publicKey);
  const message = ["durak-move/1", game, seat, version, hash, inWords(action)].join("\n");
  try {
    if (!key) return undefined;
    const signed = await crypto.subtle.sign(ED25519, await imported(key), utf8(message));
    return toHex(new Uint8Array(signed));
  } catch {
    return undefined;
  }
}
