// What this browser remembers: preferences, seats and receipts.

const PREFIX = "durak.";
const unsaved = new Map();

/** Where the browser refuses storage, values last as long as the page does. */
function shelf(storage) {
  return {
    read(name, fallback = null) {
      if (unsaved.has(name)) return unsaved.get(name) ?? fallback;
      try {
        return JSON.parse(window[storage].getItem(PREFIX + name)) ?? fallback;
      } catch {
        return fallback;
      }
    },
    write(name, value) {
      try {
        if (value === null) window[storage].removeItem(PREFIX + name);
        else window[storage].setItem(PREFIX + name, JSON.stringify(value));
        unsaved.delete(name);
      } catch {
        unsaved.set(name, value);
      }
    },
  };
}

export const inBrowser = shelf("localStorage");
export const inTab = shelf("sessionStorage");
export const isStorageRefused = () => unsaved.size > 0;

/** Each is a `Held` of contract.d.ts. */
export const seatsIn = (id) => inBrowser.read(`seats.${id}`, []);

export function dropSeat(id, seat) {
  inBrowser.write(
    `seats.${id}`,
    seatsIn(id).filter((held) => held.seat !== seat),
  );
}

export function keepSeat(id, held) {
  inBrowser.write(`seats.${id}`, [...seatsIn(id).filter(({ seat }) => seat !== held.seat), held]);
  inBrowser.write("games", [id, ...myGames().filter((other) => other !== id)]);
}

/** Ids, newest first. */
export const myGames = () => inBrowser.read("games", []);

export function forgetGame(id) {
  for (const name of ["seats", "receipts", "summary", "read", "ending"]) inBrowser.write(`${name}.${id}`, null);
  inBrowser.write(
    "games",
    myGames().filter((other) => other !== id),
  );
}

export const receiptsFor = (id) => inBrowser.read(`receipts.${id}`, []);

/** Keeps the newest receipt of each round, and any that `events` contradict: those are evidence. */
export function keepReceipt(receipt, events) {
  const roundStart =
    events.findLast((e) => e.type === "cards_dealt" && e.version <= receipt.version)?.version ?? 0;
  const isCovered = ({ version, hash }) =>
    version >= roundStart && version <= receipt.version && events[version - 1]?.hash === hash;
  inBrowser.write(`receipts.${receipt.game}`, [
    ...receiptsFor(receipt.game).filter((old) => !isCovered(old)),
    receipt,
  ]);
}
