// The server's endgame analysis, for a replay.

import { chip } from "./cards.js";
import { el } from "./dom.js";
import { t, tn } from "./i18n/translate.js";
import { REVISION } from "./seating.js";

/** Yields each ended round's analysis. Small pages, since solving a round can take seconds. */
export async function* analysedRounds(client, id) {
  for (let after = 0; ;) {
    const { rounds, rounds_ended: ended } = await client.get(`games/${id}/analysis`, {
      after,
      limit: 3,
      revision: REVISION,
    });
    yield* rounds;
    after = rounds.at(-1)?.round ?? ended;
    if (after >= ended) return;
  }
}

export function tellMistake({ better, better_cards: cards, wait, before, after }) {
  const card = better.card && el("span", ...(cards ?? [better.card]).map((each) => chip(each)));
  const changes = {
    "win draw": t("This turned a win into a draw."),
    "win loss": t("This turned a win into a loss."),
    "draw loss": t("This turned a draw into a loss."),
  };
  const advice = {
    attack: tn("Better: attacking with {card}", { card }),
    defend: tn("Better: defending with {card}", { card }),
    transfer: tn("Better: transferring with {card}", { card }),
    show: tn("Better: showing {card}", { card }),
    take: t("Better: taking"),
    end_attack: t("Better: ending the attack"),
  };
  const change = changes[`${before} ${after}`];
  if (wait) return [change, " ", t("Better: keeping this card until the defender has answered")];
  return [change, " ", advice[better.type]];
}
