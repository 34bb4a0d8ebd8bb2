// The shuffle and the cut, as docs/audit.md gives them.

import { fromHex, u32, utf8 } from "./bytes.js";

const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];

export async function* randomBytes(seed, label, game, entropy) {
  const message = [label, game, ...entropy]
    .map(utf8)
    .flatMap((part) => [...u32(part.length), ...part]);
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", fromHex(seed), hmac, false, ["sign"]);
  for (let block = 0; ; block++) {
    yield* new Uint8Array(
      await crypto.subtle.sign("HMAC", key, Uint8Array.from([...message, ...u32(block)])),
    );
  }
}

export async function shuffled(deckSize, bytes) {
  const deck = [..."CDHS"].flatMap((suit) => RANKS.slice(-deckSize / 4).map((rank) => rank + suit));
  for (let size = deckSize; size >= 2; size--) {
    let byte;
    do byte = (await bytes.next()).value;
    while (byte >= 256 - (256 % size));
    [deck[size - 1], deck[byte % size]] = [deck[byte % size], deck[size - 1]];
  }
  return deck;
}

export async function cutForDealer(seats, shuffle) {
  const rank = ({ card }) => RANKS.indexOf(card.slice(0, -1));
  const cuts = [];
  while (seats.length > 1) {
    const deck = await shuffle(`durak/1/cut/${cuts.length + 1}`);
    const cut = seats.map((seat, position) => ({ seat, card: deck[position] }));
    const lowest = Math.min(...cut.map(rank));
    seats = cut.filter((drawn) => rank(drawn) === lowest).map((drawn) => drawn.seat);
    cuts.push(cut);
  }
  return { seat: seats[0], cuts };
}
