// Events in plain words, and the rounds and bouts that they fall into.

import { ACTION_OF_EVENT } from "./audit/actions.js";
import { chip, chips } from "./cards.js";
import { el } from "./dom.js";
import { t, tn } from "./i18n/translate.js";
import { endingOf, isDrawn } from "./play/endings.js";
import { tellHouseRule, withPacksWords } from "./play/house-moves.js";
import { tellSelfRunning, withAwayMark } from "./replay/self-running.js";
import { withGivenName } from "./seats/names.js";
import { counted, describeTable, joined, nameOf, namesOf, scoreText } from "./words.js";

/** The rule that an event cites or, for a move, the narrowest of those that it had to pass. */
export function ruleOf({ type, rule }, rulesInForce) {
  const move = ACTION_OF_EVENT.get(type);
  const passed = rulesInForce.filter(({ restricts }) => restricts.includes(move));
  return rule ?? passed.sort((a, b) => a.restricts.length - b.restricts.length)[0]?.id;
}

/** A signature is no part of the story: the action that it covers follows at once. */
export const isTold = ({ type }) => type !== "action_signed";

function roundResult({ data: { round, losers, voided }, rule }, players) {
  const gaps = { round, names: namesOf(players, losers) };
  if (voided) return tn("Round {round} is voided.", gaps);
  if (losers.length > 1) return tn("{names} are the durak of round {round}.", gaps);
  if (losers.length) return tn("{names} is the durak of round {round}.", gaps);
  if (rule?.includes("draw")) return tn("Round {round} is drawn.", gaps);
  return tn("Round {round} ends unfinished.", gaps);
}

/** An event with what only the rest of its game tells: given names, a pack's words, and a draw. */
export function forTelling(event, events, view) {
  if (event.type === "game_ended") return { ...event, isDrawn: isDrawn(view, endingOf(events)) };
  return withPacksWords(withGivenName(event, events, view), view);
}

/** `sees(seat)` says whose hidden cards may be told, since an ended round's events hold them all. */
export function tell(event, players, sees = () => false) {
  return (
    tellSelfRunning(event, players) ??
    withAwayMark(event, tellHouseRule(event, players) ?? inWords(event, players, sees))
  );
}

function inWords(event, players, sees) {
  const { type, data } = event;
  const name = (seat) => players.some((player) => player.seat === seat) && nameOf(players, seat);
  const gaps = {
    who: name(data.seat ?? data.taken_by ?? data.attacker),
    whom: name(data.defender),
    card: data.card && chip(data.card),
    cards: data.cards && chips(data.cards),
    names: namesOf(players, data.seats ?? data.winners ?? []),
  };
  switch (type) {
    case "game_created":
      return t("The table is set: {table}", { table: describeTable(data, data) });
    case "player_joined":
      return tn("{who} sits down", { who: nameOf([data], data.seat) });
    case "player_left":
      return t("Seat {seat} is free again", { seat: data.seat });
    case "game_cancelled":
      return t("The host calls it off.");
    case "action_signed":
      return tn("{who} signs the next action", gaps);
    case "dealer_chosen": {
      const cuts = data.cuts.map((cut) => chips(cut.map(({ card }) => card)));
      if (!cuts.length) return tn("{who} deals", gaps);
      return tn("{who} deals after the cut: {cuts}", { ...gaps, cuts: joined(cuts, " → ") });
    }
    case "cards_dealt":
      return t("Round {round}: {count} cards each", data);
    case "trump_revealed":
      return tn("{card} sets the trump suit", gaps);
    case "first_attacker_chosen":
      return tn("{who} leads against {whom}", gaps);
    case "position_set":
      return tn("From a position: {who} attacks {whom}", gaps);
    case "attacked":
      return tn("{who} attacks with {card}", gaps);
    case "defended":
      if (!data.against) return tn("{who} defends with {card}", gaps);
      return tn("{who} beats {attack} with {card}", { ...gaps, attack: chip(data.against) });
    case "transferred":
      return tn("{who} transfers to {whom} with {card}", gaps);
    case "shown":
      return tn("{who} shows {card}, and transfers to {whom}", gaps);
    case "taken":
      return tn("{who} takes", gaps);
    case "attack_ended":
      if (data.claimed_by !== undefined) return tn("{who} is late, and passes", gaps);
      return players.length > 2 ? tn("{who} passes", gaps) : tn("{who} ends the attack", gaps);
    case "bout_ended":
      if (data.taken_by === null) return tn("Discarded: {cards}", gaps);
      return tn("{who} picks up {cards}", gaps);
    case "cards_drawn": {
      const isSeen = event.private && sees(data.seat);
      const cards = isSeen ? chips(event.private.cards) : counted(data.count, "card");
      return tn("{who} draws {cards}", { ...gaps, cards });
    }
    case "went_out":
      return data.seats.length > 1 ? tn("{names} are out", gaps) : tn("{names} is out", gaps);
    case "round_ended": {
      const score = scoreText(data.scores, players[0].team !== null);
      return el("b", roundResult(event, players), " ", t("Score: {score}", { score }));
    }
    case "resigned":
      return tn("{who} resigns.", gaps);
    case "timed_out":
      return tn("{who} loses on time.", gaps);
    case "game_ended":
      if (!data.winners.length) return el("b", t("The game is cancelled."));
      if (event.isDrawn) return el("b", t("The game is drawn."));
      return el(
        "b",
        data.winners.length > 1
          ? tn("{names} win the game.", gaps)
          : tn("{names} wins the game.", gaps),
      );
    default:
      return type.replaceAll("_", " ");
  }
}

/** Gives `[{number, first, last, bouts}]`, where `bouts` holds the version of each lead. */
export function roundsOf(events) {
  const rounds = [{ number: 1, first: 1, last: 1, bouts: [] }];
  let [isDealt, isInBout] = [false, false];
  for (const { type, version, data } of events) {
    if (type === "dealer_chosen") {
      if (isDealt) rounds.push({ number: rounds.at(-1).number + 1, first: version, bouts: [] });
      [isDealt, isInBout] = [true, false];
    } else if (type === "cards_dealt") {
      rounds.at(-1).number = data.round;
    } else if (!isInBout && (type === "attacked" || data.table?.length)) {
      rounds.at(-1).bouts.push(version);
      isInBout = true;
    } else if (type === "bout_ended") {
      isInBout = false;
    }
    rounds.at(-1).last = version;
  }
  return rounds;
}

/** The newest closed bout up to `version`: its `bout_ended`, and its cards as they lay. */
export function lastBout(events, version) {
  const end = events.findLastIndex(
    (event) => event.version <= version && event.type === "bout_ended",
  );
  if (end < 0) return null;
  const start = events.findLastIndex(
    ({ type }, index) =>
      index < end && ["bout_ended", "cards_dealt", "position_set"].includes(type),
  );
  const table = (events[start]?.data.table ?? []).map((pair) => ({ ...pair }));
  for (const { type, data } of events.slice(start, end)) {
    if (["attacked", "transferred"].includes(type)) table.push({ attack: data.card });
    const isBeaten = ({ attack, defense }) => (data.against ? attack === data.against : !defense);
    if (type === "defended") table.find(isBeaten).defense = data.card;
  }
  return { ended: events[end], table };
}
