// Small pieces of text that several screens share.

import { el } from "./dom.js";
import { PRESETS } from "./home/house-rules.js";
import { rulesUrl } from "./i18n/masthead.js";
import { counted, t } from "./i18n/translate.js";

export { counted };

const SECONDS_IN = { day: 86400, hour: 3600, minute: 60, second: 1 };

export const titled = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

export const joined = (items, separator) =>
  items.flatMap((item, index) => (index ? [separator, item] : [item]));

const UNSEEN = /^[\p{Z}\p{Cc}\p{Cf}\p{M}\p{Default_Ignorable_Code_Point}\u2800]*$/u;
const REORDERING = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
const shownName = ({ name }) =>
  UNSEEN.test(name) ? t("(blank name)") : name.replace(REORDERING, escaped);

/** What the log has in place of an erasable name. */
export const isPseudonym = (name) => /^Player [0-9a-f]{8}$/.test(name);

export function nameText(players, seat) {
  const name = shownName(players.find((player) => player?.seat === seat));
  return players.filter((player) => shownName(player) === name).length > 1
    ? t("{name} (seat {seat})", { name, seat })
    : name;
}

/** `bdi` keeps a right-to-left name from reordering the sentence around it. */
export const nameOf = (players, seat) => el("bdi.name", nameText(players, seat));

export const namesOf = (players, seats) =>
  joined(
    seats.map((seat) => nameOf(players, seat)),
    ` ${t("and")} `,
  );

export const prose = (sentence) =>
  sentence.split("`").map((piece, index) => (index % 2 ? el("code", piece) : piece));

export const ruleLink = (id, label = t("rule")) =>
  el(
    "a.rule-link",
    { href: `${rulesUrl()}#${id}`, target: "_blank", title: id, "aria-label": `${label}: ${id}` },
    label,
  );

export function problemText(problem) {
  if (problem.rule) return [prose(problem.sentence), " ", ruleLink(problem.rule)];
  const status = problem.status ?? "";
  const known = {
    game_not_found: t("No game has this id."),
    game_hidden: t("The site’s operator has hidden this game."),
    game_closed: t("This game has been closed, and cannot go on."),
    rate_limited: t("Too many requests. Wait a minute, and try again."),
    stale_version: t("The game moved on first, so that was not played."),
    body_too_large: t("That text is too long."),
  };
  return known[problem.code] ?? (problem.message || t("The server answered {status}.", { status }));
}

export const moderationText = ({ hidden, closed }) => [
  hidden && el("p.warning", t("The site’s operator has hidden this game from all but its players.")),
  closed && el("p.warning", t("This game has been closed, and cannot go on.")),
];

export function duration(seconds) {
  const [unit, size] = Object.entries(SECONDS_IN).find(([, size]) => seconds % size === 0);
  return counted(seconds / size, unit);
}

/** Partners have the same score, so a game of teams has two. */
export const scoreText = (scores, inTeams) =>
  (inTeams ? scores.slice(0, 2) : scores).join("\u00a0–\u00a0");

/** Only `created`, the data of a game's first event, tells a position from an arranged deck. */
export function describeTable(game, created = undefined) {
  const { rules, seconds_per_move: seconds, arranged } = game;
  const isFromPosition = Boolean(created?.position);
  const isSeries = created ? !isFromPosition : !arranged;
  const facts = [
    PRESETS[rules.preset]?.name ?? titled(rules.preset),
    counted(rules.players, "player") + (rules.teams ? ` ${t("in teams")}` : ""),
    isSeries && t("first to {points}", { points: rules.points_to_win }),
    seconds && t("{time} a move", { time: duration(seconds) }),
    isFromPosition ? t("one round from a position") : arranged && t("arranged cards"),
  ];
  return facts.filter(Boolean).join(" · ");
}
