// @ts-check
// What a valid record cannot prove of a table that started early, or where the server kept the time.

import { counted, t } from "../i18n/translate.js";

/** @import { Deadlines } from "../audit/deadlines.js" */
/** @import { Seating } from "../audit/seating.js" */

/**
 * @param {Seating} seating
 * @param {Deadlines} deadlines
 * @returns {{check: string, text: string}[]}
 */
export function selfRunningFindings({ formerSeats, players }, { enforced, awayMoves }) {
  const found = [];
  if (formerSeats.length) {
    const text = t(
      "That the host did not choose among deals with the operator's help: it started early, with the players in seats {former}, which are called {seats} here.",
      { former: formerSeats.join(", "), seats: [...formerSeats.keys()].join(", ") },
    );
    found.push({ check: "early_start", text });
  }
  if (enforced) {
    const text = t(
      "That no move was held back until its deadline: the dates are the server's word. Deadlines that it enforced: {count}.",
      { count: enforced },
    );
    found.push({ check: "deadline", text });
  }
  for (const { seat } of players.filter(({ seat }) => awayMoves.has(seat))) {
    const text = t(
      "Who chose the moves of seat {seat} while its player was away: the server made {moves} for it, unsigned.",
      { seat, moves: counted(awayMoves.get(seat) ?? 0, "move") },
    );
    found.push({ check: "away", text });
  }
  return found;
}
