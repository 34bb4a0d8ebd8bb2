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

/** Each is `{seat, token, entropy, commitment}`. */
export const seatsIn = (id) => inBrowser.read(`seats.${id}`, []);

/** One browser may hold several seats of a game, and each tab plays one of them. */
export function seatIn(id) {
  const seats = seatsIn(id);
  const held = seats.find(({ seat }) => seat === inTab.read(`seat.${id}`)) ?? seats[0];
  if (held) inTab.write(`seat.${id}`, held.seat);
  return held;
}

export function keepSeat(id, held) {
  inBrowser.write(`seats.${id}`, [...seatsIn(id).filter(({ seat }) => seat !== held.seat), held]);
  inTab.write(`seat.${id}`, held.seat);
  inBrowser.write("games", [id, ...myGames().filter((other) => other !== id)]);
}

/** Ids, newest first. */
export const myGames = () => inBrowser.read("games", []);

export function forgetGame(id) {
  for (const name of ["seats", "receipts", "summary"]) inBrowser.write(`${name}.${id}`, null);
  inBrowser.write(
    "games",
    myGames().filter((other) => other !== id),
  );
}

export const summaryOf = (id) => inBrowser.read(`summary.${id}`);

export function keepSummary({ id, status, rules, arranged, seconds_per_move, players, winners }) {
  inBrowser.write(`summary.${id}`, {
    id,
    status,
    rules,
    arranged,
    seconds_per_move,
    players,
    winners,
  });
}

export const receiptsFor = (id) => inBrowser.read(`receipts.${id}`, []);

/** Keeps the newest receipt of each round, and any that `events` contradict: those are evidence. */
export function keepReceipt(receipt, events) {
  const roundStart =
    events.findLast((e) => e.type === "cards_dealt" && e.version <= receipt.version)?.version ?? 0;
  const isCovered = ({ version, hash }) =>
    version >= roundStart && version <= receipt.version && events[version - 1].hash === hash;
  inBrowser.write(`receipts.${receipt.game}`, [
    ...receiptsFor(receipt.game).filter((old) => !isCovered(old)),
    receipt,
  ]);
}
