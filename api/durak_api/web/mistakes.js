// The server's endgame analysis, for a replay.

import { chip } from "./cards.js";

const VERBS = {
  attack: "attacking with ",
  defend: "defending with ",
  transfer: "transferring with ",
  take: "taking",
  end_attack: "ending the attack",
};

/** Yields each ended round's analysis. Small pages, since solving a round can take seconds. */
export async function* analysedRounds(client, id) {
  for (let after = 0; ;) {
    const { rounds, rounds_ended: ended } = await client.get(`games/${id}/analysis`, {
      after,
      limit: 3,
    });
    yield* rounds;
    after = rounds.at(-1)?.round ?? ended;
    if (after >= ended) return;
  }
}

export function tellMistake({ better, before, after }) {
  return [
    `This turned a ${before} into a ${after}. Better: `,
    VERBS[better.type],
    better.card && chip(better.card),
  ];
}
