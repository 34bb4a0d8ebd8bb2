// What to tell the person at the table. It only words `legal_actions`, and decides nothing.

import { el } from "./dom.js";
import { language, t, tn } from "./i18n/translate.js";
import { secondsLeft } from "./play/clock.js";
import { ABANDONED, endingOf, resultFor, tellEarlyEnd } from "./play/endings.js";
import { houseMoveLabel, isHouseMove, playsCard } from "./play/house-moves.js";
import { claimInWords, lateness } from "./play/lateness.js";
import { forTelling, tell } from "./story.js";
import { nameOf } from "./words.js";

const VERBS = {
  attack: t("add a card"),
  defend: t("defend"),
  transfer: t("transfer"),
  show: t("show a trump"),
  take: t("take"),
  end_attack: t("end the attack"),
  house: t("make a house move"),
};

export function actionLabel(action, view) {
  if (isHouseMove(action)) return houseMoveLabel(action, view);
  const { type } = action;
  if (type === "claim_timeout") return claimInWords(view).label;
  const labels = {
    take: t("Take"),
    end_attack: view.rules.players > 2 ? t("Pass") : t("End attack"),
  };
  return labels[type] ?? type;
}

function myTurn({ round, players, rules }, actions) {
  const who = nameOf(players, round.defender);
  if (!round.table.length) return tn("Your turn: attack {who}", { who });
  const verbs = { ...VERBS, ...(rules.players > 2 && { end_attack: t("pass") }) };
  const open = Object.keys(verbs).filter((type) => actions.some((action) => action.type === type));
  const choices = new Intl.ListFormat(language === "en" ? "en-GB" : language, {
    type: "disjunction",
  }).format(open.map((type) => verbs[type]));
  return [
    round.taking && [tn("{who} takes", { who }), ". "],
    open.length === 1
      ? t("Your turn: you can only {choices}", { choices })
      : t("Your turn: {choices}", { choices }),
  ];
}

function outcome(view, events) {
  const { players, you } = view;
  const ending = endingOf(events);
  const headlines = {
    won: t("You win the game!"),
    drawn: t("The game is drawn."),
    escaped: t("You are not the durak."),
  };
  const headline = headlines[resultFor(you?.seat, view, ending)] ?? tell(events.at(-1), players);
  const lastRound = events.at(-2).type === "round_ended" && ending.rule !== ABANDONED;
  const cause = tellEarlyEnd(ending, players) ?? (lastRound && tell(events.at(-2), players));
  return [el("strong.headline", headline), cause && el("span", cause)];
}

function roundResult({ players, you }, event, isMyTurnNow) {
  const isMine = you && event.data.scorers.includes(you.seat);
  const isLost = you && event.data.losers.includes(you.seat);
  const headline = isMine
    ? t("You win the round")
    : isLost
      ? t("You are the durak")
      : t("The round is over");
  return [
    el("strong.headline", headline),
    el("span", tell(event, players)),
    isMyTurnNow && el("strong.aside", t("The next round has begun, and it is your turn.")),
  ];
}

/** `isMyTurnNow` is about the game itself, which goes on while a round's result is shown. */
export function promptFor(view, actions, events, isMyTurnNow) {
  const { round, players, you, version } = view;
  const event = forTelling(events[version - 1], events, view);
  if (view.status === "finished") return outcome(view, events);
  if (event.type === "round_ended") return roundResult(view, event, isMyTurnNow);
  if (you && players[you.seat].left) return el("span", t("You have left. A bot plays your cards."));
  if (actions.length && round.turn === you.seat)
    return el("strong", secondsLeft(view) ? myTurn(view, actions) : lateness(view));
  if (actions.some(({ type }) => type === "claim_timeout"))
    return el("span", claimInWords(view).prompt);
  if (round.turn === null || round.turn === you?.seat) return el("span", tell(event, players));
  const who = nameOf(players, round.turn);
  return el(
    "span",
    round.turn === round.defender
      ? tn("{who} is defending…", { who })
      : tn("{who} is attacking…", { who }),
    actions.some(playsCard) && [" ", el("strong.aside", t("You may throw in."))],
  );
}
