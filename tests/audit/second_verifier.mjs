// Runs the browser's verifier for test_second_verifier.py: a job on stdin, its results on stdout.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const load = (name) => import(pathToFileURL(`${process.argv[2]}/${name}`));
const { readJsonFile } = await load("record-file.js");
const { randomBytes, shuffled } = await load("shuffle.js");
const verifier = await load("verify.js");

/** Makes any Node refuse the identity as a signature's R, as Node 26 does. */
function makeWebCryptoStrict() {
  const lenient = crypto.subtle.verify.bind(crypto.subtle);
  const isIdentity = (signature) => signature.slice(0, 32).every((byte, at) => byte === +(at === 0));
  crypto.subtle.verify = async (name, key, signature, text) =>
    !isIdentity(signature) && lenient(name, key, signature, text);
}

async function reportOn({ base64, mebibytes, keys, receipts, player_keys: playerKeys }) {
  const padding = Array(mebibytes ?? 0).fill(new Blob([" ".repeat(2 ** 20)]));
  try {
    const record = await readJsonFile(new Blob([Buffer.from(base64, "base64"), ...padding]));
    return await verifier.verifyRecord(record, { keys, receipts, playerKeys });
  } catch (error) {
    if (error instanceof verifier.CannotVerify) return { unreadable: error.message };
    throw error;
  }
}

async function recompute({ seed_1: seed, seed_2: nextSeed, game, entropy, event, receipt }) {
  const bytes = (label) => randomBytes(seed, label, game, entropy);
  const block = [];
  for await (const byte of bytes("durak/1/deck")) if (block.push(byte) === 32) break;
  return {
    seed_1: await verifier.sha256(Buffer.from(nextSeed, "hex")),
    commitment: await verifier.sha256(Buffer.from(seed, "hex")),
    deck_block_0: Buffer.from(block).toString("hex"),
    deck_36: (await shuffled(36, bytes("durak/1/deck"))).join(" "),
    cut_1: (await shuffled(36, bytes("durak/1/cut/1"))).slice(0, 2).join(" "),
    canonical: verifier.canonical(event),
    hash: await verifier.chainHash("0".repeat(64), event),
    receipt: (await verifier.isSigned(receipt)) ? receipt : null,
  };
}

async function recomputeMoves({ game, seat, seen, public_key: key, moves, weak_keys: weak }) {
  const { moveMessage } = await load("audit/signed-moves.js");
  const { isSoundKey } = await load("audit/player-keys.js");
  const checked = async ({ action, signature }) => {
    const message = moveMessage(game, seat, seen, action);
    const isGenuine = await verifier.verifies(key, signature, message);
    return { action, message, signature: isGenuine ? signature : null };
  };
  return {
    moves: await Promise.all(moves.map(checked)),
    weak_keys: [key, ...weak].filter((each) => !isSoundKey(each)),
  };
}

function run({ vectors, move_vectors: moveVectors, files }) {
  if (files?.some((file) => file.strict_web_crypto)) makeWebCryptoStrict();
  if (vectors) return recompute(vectors);
  return moveVectors ? recomputeMoves(moveVectors) : Promise.all(files.map(reportOn));
}

console.log(JSON.stringify(await run(JSON.parse(readFileSync(0, "utf8")))));
