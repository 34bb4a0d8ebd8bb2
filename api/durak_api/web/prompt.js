// What to tell the person at the table. It only words `legal_actions`, and decides nothing.

import { el } from "./dom.js";
import { tell } from "./story.js";
import { nameOf } from "./words.js";

const VERBS = {
  attack: "add a card",
  defend: "defend",
  transfer: "transfer",
  take: "take",
  end_attack: "end the attack",
};

export function actionLabel({ type }, { rules }) {
  const labels = {
    take: "Take",
    end_attack: rules.players > 2 ? "Pass" : "End attack",
    claim_timeout:
      rules.players > 2 && !rules.teams ? "End the game on time" : "Claim the win on time",
  };
  return labels[type] ?? type;
}

function myTurn({ round, players, rules }, actions) {
  if (!round.table.length) return ["Your turn: attack ", nameOf(players, round.defender)];
  const verbs = { ...VERBS, ...(rules.players > 2 && { end_attack: "pass" }) };
  const open = Object.keys(verbs).filter((type) => actions.some((action) => action.type === type));
  const choices = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    open.map((type) => verbs[type]),
  );
  return [
    round.taking && [nameOf(players, round.defender), " takes. "],
    `Your turn: ${open.length === 1 ? "you can only " : ""}${choices}`,
  ];
}

function outcome({ players, winners, you }, events) {
  const cause = events
    .slice(-3)
    .find(({ type }) => ["resigned", "timed_out", "round_ended"].includes(type));
  const headline =
    you && winners.includes(you.seat) ? "You win the game!" : tell(events.at(-1), players);
  return [el("strong.headline", headline), cause && el("span", tell(cause, players))];
}

export function promptFor(view, actions, events) {
  const { round, players, you, version } = view;
  const event = events[version - 1];
  if (view.status === "finished") return outcome(view, events);
  if (event.type === "round_ended") {
    const isMine = you && event.data.scorers.includes(you.seat);
    const isLost = you && event.data.losers.includes(you.seat);
    const headline = isMine
      ? "You win the round"
      : isLost
        ? "You are the durak"
        : "The round is over";
    return [el("strong.headline", headline), el("span", tell(event, players))];
  }
  if (actions.length && round.turn === you.seat) return el("strong", myTurn(view, actions));
  if (round.turn === null || round.turn === you?.seat) return el("span", tell(event, players));
  return el(
    "span",
    nameOf(players, round.turn),
    round.turn === round.defender ? " is defending…" : " is attacking…",
  );
}
