// A second verifier, written from docs/audit.md. It checks the chain, the signature, the seeds,
// the shuffle, receipts and signed moves with WebCrypto. It holds no rules: `durak verify` checks
// that the moves are legal.

import { Deadlines } from "./audit/deadlines.js";
import { isWeak, satisfiesEquation } from "./audit/ed25519.js";
import { demand, Failure } from "./audit/failure.js";
import { followCards, requireKnown } from "./audit/movements.js";
import { checkPins, readPins } from "./audit/player-keys.js";
import { Seating } from "./audit/seating.js";
import { SignedMoves } from "./audit/signed-moves.js";
import { fromHex, toHex, utf8 } from "./bytes.js";
import { findings } from "./findings.js";
import { cutForDealer, randomBytes, shuffled } from "./shuffle.js";

const FORMATS = ["durak-record/1", "durak-record/2", "durak-record/3"];
const REVISIONS = [1, 2, 3];
const DEALING_EVENTS = ["dealer_chosen", "cards_dealt", "trump_revealed"];
const DEALING_RULES = ["deal-six", "turn-up-trump", "dealer-shows-trump"];
const CUTTING_RULES = ["cut-for-dealer", "arranged-dealer"];
const HAND_SIZE = 6;

/** No verdict can be given: this is not a record, or the cryptography is missing. */
export class CannotVerify extends Error {}

const isHex = (text, length) =>
  typeof text === "string" && text.length === length && !/[^0-9a-f]/.test(text);
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const same = (one, other) => canonical(one) === canonical(other);
const hasExactly = (value, names) =>
  isObject(value) && same(Object.keys(value).sort(), [...names].sort());

export async function sha256(bytes) {
  return toHex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)));
}

export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

export async function chainHash(previous, { version, type, at, rule, data }) {
  const body = utf8(canonical({ version, type, at, rule, data }));
  const bytes = new Uint8Array(32 + body.length);
  bytes.set(fromHex(previous));
  bytes.set(body, 32);
  return sha256(bytes);
}

export async function isSigned(receipt) {
  if (!hasExactly(receipt, ["game", "version", "hash", "key", "signature"])) return false;
  const { game, version, hash, key, signature } = receipt;
  if (!isHex(game, 32) || !Number.isSafeInteger(version) || !isHex(hash, 64)) return false;
  return verifies(key, signature, `durak-receipt/1\n${game}\n${version}\n${hash}`);
}

export async function verifies(key, signature, message) {
  if (!isHex(key, 64) || !isHex(signature, 128) || isWeak(key)) return false;
  if (isWeak(signature.slice(0, 64))) return satisfiesEquation(key, signature, message);
  const text = utf8(message);
  try {
    const signer = await crypto.subtle.importKey("raw", fromHex(key), "Ed25519", false, ["verify"]);
    return await crypto.subtle.verify("Ed25519", signer, fromHex(signature), text);
  } catch (error) {
    if (error.name !== "NotSupportedError") return false;
    throw new CannotVerify(
      "This browser cannot check Ed25519 signatures. Update it, or run durak verify.",
    );
  }
}

/** `events` run from a round's `dealer_chosen` through its `round_ended`. */
async function checkDeal(events, number, setup, entropy) {
  const [chosen, dealt, trump, ...play] = events;
  const { seed } = events.at(-1).data;
  const { deck_size: deckSize } = setup.rules;
  const players = entropy.length; // after an early start, fewer than the table had seats for
  const seats = [...Array(players).keys()];
  const shuffle = (label) => shuffled(deckSize, randomBytes(seed, label, setup.id, entropy));
  const expect = (event, holds, what) => demand(holds, "shuffle", event.version, what);

  const opening = [chosen.type, dealt?.type, trump?.type];
  expect(chosen, same(opening, DEALING_EVENTS), "The round does not open with a deal.");
  const isUsual =
    [dealt, trump].every(({ rule }) => DEALING_RULES.includes(rule)) &&
    (number > 1 || CUTTING_RULES.includes(chosen.rule));
  if (setup.packs?.length && !isUsual) {
    throw new CannotVerify("A rule pack deals in this game. Run durak verify with that pack.");
  }
  const arranged = setup.deals[number - 1];
  const named = number > 1 ? chosen.data.seat : (arranged?.dealer ?? null);
  const choice = named === null ? await cutForDealer(seats, shuffle) : { seat: named, cuts: [] };
  expect(
    chosen,
    seats.includes(choice.seat) && same(chosen.data, choice),
    "The cut does not follow from the seed.",
  );
  expect(
    dealt,
    dealt.data.dealer === choice.seat && dealt.data.round === number,
    "This is not the deal that was due.",
  );

  const deck = arranged ? arranged.deck : await shuffle("durak/1/deck");
  const inHands = deck.slice(0, HAND_SIZE * players);
  const hands = seats.map((seat) => ({
    seat,
    cards: inHands.filter((_, position) => (choice.seat + 1 + position) % players === seat),
  }));
  const rest = deck.slice(inHands.length);
  const pile = [...rest.slice(1), ...rest.slice(0, 1)];
  expect(
    dealt,
    same(dealt.private, { hands, pile }),
    `The cards of round ${number} are not the ones that were fixed for it.`,
  );
  expect(
    trump,
    trump.data.card === (rest[0] ?? deck.at(-1)),
    "The trump card is not the next in the deck.",
  );
  followCards(play, { hands: hands.map(({ cards }) => cards), pile });
}

/** `events` run from `position_set` through `round_ended`. */
function checkPosition([laid, ...play], number, position) {
  const { hands, pile, trump, attacker, table, taking, discard } = position;
  const counts = { card_counts: hands.map((hand) => hand.length), pile_count: pile.length };
  const { defender, out } = laid.data; // these follow from rules
  const due = { ...counts, trump, attacker, defender, table, taking, discard, out };
  demand(
    number === 1 && laid.type === "position_set" && same(laid.data, due),
    "shuffle",
    laid.version,
    "The round does not open with the game's position.",
  );
  followCards(play, { hands, pile, table: table.flatMap(Object.values), discard });
}

async function checkLink(event, version, previous, isRevealed) {
  const hidden =
    isRevealed && ["cards_dealt", "cards_drawn"].includes(event?.type) ? ["private"] : [];
  const fields = ["version", "type", "at", "rule", "data", "hash"];
  demand(
    isObject(event) && event.version === version,
    "chain",
    version,
    "An event is missing, repeated or out of order.",
  );
  demand(
    fields.every((name) => name in event) && isObject(event.data),
    "chain",
    version,
    "The event lacks a field.",
  );
  demand(
    event.hash === (await chainHash(previous, event)),
    "chain",
    version,
    "The event does not match its hash.",
  );
  demand(
    hasExactly(event, [...fields, ...hidden]),
    "chain",
    version,
    "The event has a field too many, or lacks its cards.",
  );
}

/** Later rules may deal or sign in ways that would look forged here. */
async function requireKnownRules(created) {
  const revision = created?.data?.rules_revision;
  if (typeof revision !== "number" || revision <= REVISIONS.at(-1)) return;
  if (created.hash !== (await chainHash("0".repeat(64), created))) return;
  throw new CannotVerify(`Revision ${revision} of the rules is newer than this release's: upgrade.`);
}

function setupOf({ format, game, events: [{ type, data }] }) {
  const { rules, deals, commitment, position } = data;
  const sound =
    type === "game_created" &&
    REVISIONS.includes(data.rules_revision) &&
    isHex(commitment, 64) &&
    [2, 3, 4, 5, 6].includes(rules?.players) &&
    [24, 32, 36, 52].includes(rules.deck_size) &&
    Array.isArray(deals) &&
    deals.every((deal) => Array.isArray(deal?.deck)) &&
    (position === undefined ||
      (Array.isArray(position?.hands) &&
        [...position.hands, position.pile, position.table, position.discard].every(Array.isArray) &&
        position.table.every(isObject)));
  demand(sound, "chain", 1, "The first event does not create a game.");
  demand(data.id === game, "chain", 1, "The events belong to another game.");
  const isItsFormat = format === FORMATS[data.rules_revision - 1];
  demand(isItsFormat, "format", null, "The record's format is not that of its rules.");
  return data;
}

async function checkEvents(record) {
  const lastEnding = record.events.findLastIndex((event) => event?.type === "round_ended");
  const isCutOff = record.receipt?.version > record.events.length;
  let seating, deadlines, moves;
  let [hash, setup, lastSeed, round, ended] = ["0".repeat(64), null, null, [], 0];
  for (const [index, event] of record.events.entries()) {
    // A record that was cut off keeps cards of a round that it no longer ends. The cut is the fault.
    const isRevealed = index < lastEnding || (isCutOff && event?.private !== undefined);
    await checkLink(event, index + 1, hash, isRevealed);
    const { version, type, data } = event;
    hash = event.hash;
    setup ??= setupOf(record);
    seating ??= new Seating(setup);
    deadlines ??= new Deadlines(setup, seating);
    moves ??= new SignedMoves(setup, seating, deadlines, record.events, verifies);
    if (setup.packs?.length && deadlines.isOutcomeOfUnknownRule(event)) {
      throw new CannotVerify("A rule pack decides a deadline here. Run durak verify with that pack.");
    }
    requireKnown(event, setup);
    seating.follow(event);
    await moves.follow(event);
    deadlines.follow(event);
    if (
      round.length ||
      ["dealer_chosen", "position_set", "cards_dealt", "cards_drawn", "round_ended"].includes(type)
    ) {
      demand(seating.isFull, "shuffle", version, "Cards are dealt before everyone has joined.");
      round.push(event);
    }
    if (type !== "round_ended") continue;
    const committed =
      isHex(data.seed, 64) && (await sha256(fromHex(data.seed))) === (lastSeed ?? setup.commitment);
    demand(
      committed,
      "seed",
      version,
      `The seed of round ${ended + 1} is not the one that the server committed to.`,
    );
    if (setup.position) checkPosition(round, ended + 1, setup.position);
    else await checkDeal(round, ended + 1, setup, seating.entropy);
    [lastSeed, round, ended] = [data.seed, [], ended + 1];
  }
  if (!isCutOff) moves.finish();
  if (!isCutOff) deadlines.finish(record.events.length + 1);
  return { setup, seating, deadlines, moves, ended, unfinished: round.length > 0 };
}

async function checkSignatures({ game, events, receipt }, keys, receipts) {
  const last = events.length;
  demand(await isSigned(receipt), "signature", last, "The record's signature is not valid.");
  demand(
    receipt.version <= last,
    "signature",
    last + 1,
    `The record is cut off: ${receipt.version} events were signed.`,
  );
  const isForHead =
    receipt.game === game && receipt.version === last && receipt.hash === events.at(-1).hash;
  demand(isForHead, "signature", last, "The signature is for another log.");
  demand(
    !keys.length || keys.includes(receipt.key),
    "key",
    null,
    "The record is signed with a key that is not pinned.",
  );
  for (const saved of receipts) {
    demand(await isSigned(saved), "receipt", null, "A receipt's signature is not valid.");
    demand(saved.game === game, "receipt", null, "A receipt is for another game.");
    demand(
      !keys.length || keys.includes(saved.key),
      "key",
      null,
      "A receipt is signed with a key that is not pinned.",
    );
    demand(
      saved.version <= last,
      "receipt",
      last + 1,
      `The record stops short of a receipt for version ${saved.version}.`,
    );
    const isExtended = events[saved.version - 1]?.hash === saved.hash;
    demand(
      isExtended,
      "receipt",
      saved.version,
      "The record tells another history than the one in the receipt.",
    );
  }
}

/**
 * Check a parsed record. `keys` are pinned public keys, and `receipts` were saved during play.
 * `playerKeys`, an object or a Map, pins a seat to the key that it must have.
 * Gives `{valid, failure: {check, version, message} | null, proved, notProved}`.
 */
export async function verifyRecord(record, { keys = [], receipts = [], playerKeys = {} } = {}) {
  if (!globalThis.crypto?.subtle) {
    throw new CannotVerify(
      "Browsers offer cryptography only over https or on localhost, so nothing can be checked here. " +
        "Download the record and run durak verify.",
    );
  }
  if (!FORMATS.includes(record?.format)) {
    const isNewer =
      typeof record?.format === "string" && /^durak-record\/[1-9]\d*$/.test(record.format);
    throw new CannotVerify(
      isNewer
        ? `This record has a newer format than ${FORMATS.at(-1)}. Use a newer release.`
        : "This is not a Durak record.",
    );
  }
  await requireKnownRules(record.events?.[0]);
  if (keys.some((key) => isHex(key, 64) && isWeak(key))) {
    throw new CannotVerify("A pinned key is a weak Ed25519 key, for which anyone could sign.");
  }
  const pins = readPins(playerKeys);
  if (!pins) {
    throw new CannotVerify("A pin is a seat from 0 to 5 and a sound key of 64 hexadecimal digits.");
  }
  try {
    const isWhole =
      hasExactly(record, ["format", "game", "events", "receipt"]) && Array.isArray(record.events);
    demand(
      isWhole && record.events.length,
      "format",
      null,
      "A record has exactly a format, a game, events and a receipt.",
    );
    const facts = await checkEvents(record);
    await checkSignatures(record, keys, receipts);
    checkPins(pins, facts.seating);
    return { valid: true, failure: null, ...findings(record, facts, keys, receipts, pins) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { check, version, message } = error;
    return { valid: false, failure: { check, version, message }, proved: [], notProved: [] };
  }
}
