// Creating a game and taking seats. Each request is saved with its idempotency key before it is
// sent, so after a reload, in any tab, the same request is sent again and gets the same seat.

import { Problem, randomHex } from "./api.js";
import { el } from "./dom.js";
import { t } from "./i18n/translate.js";
import { linkTo } from "./links.js";
import { inBrowser, inTab, keepSeat } from "./saved.js";
import { hostTokenOf } from "./seats/hosting.js";
import { selfRunning } from "./room/self-running.js";
import { keyrings, withKeyring } from "./seats/keyring.js";
import { hasErasableNames } from "./seats/names.js";
import { ownPublicKey } from "./seats/signing.js";
import { titled } from "./words.js";

export const REVISION = 3;
const DEFAULT_NAME = t("Guest");
const BOT_NAMES = { random: t("Random"), steady: t("Steady"), expert: t("Expert") };
const botName = (bot) => BOT_NAMES[bot] ?? titled(bot);

export const nameWarning = () =>
  hasErasableNames()
    ? t("Others will see your name. You can erase it later.")
    : t("Others will see your name, and it can never be erased.");

export function nameInput() {
  const oninput = ({ target }) => {
    inBrowser.write("name", target.value);
    for (const other of document.querySelectorAll("[autocomplete=nickname]"))
      if (other !== target) other.value = target.value;
  };
  const value = inBrowser.read("name", "");
  return el("input", {
    value,
    oninput,
    maxlength: 64,
    placeholder: DEFAULT_NAME,
    autocomplete: "nickname",
  });
}

/** A pasted name may hold a tab or half of an emoji, which the server refuses. */
const myName = () =>
  inBrowser
    .read("name", "")
    .replace(/[\p{Cc}\p{Cs}]+/gu, " ")
    .trim() || DEFAULT_NAME;

export const botChoices = (bots) =>
  bots.map((bot) => [bot, t("{name} bot", { name: botName(bot) })]);

/** The entropy is drawn only now, once the server is bound by the game's commitment. */
const sitter = async ({ commitment, signatures }) => ({
  entropy: randomHex(),
  commitment,
  public_key: signatures ? await ownPublicKey() : undefined,
});

export const meAt = async (game, invitation) => ({
  name: myName(),
  invitation,
  ...(await sitter(game)),
});

export const botAt = (game, bot, seat) => ({
  bot,
  name: botName(bot) + (game.rules.players > 2 ? ` ${seat}` : ""),
  seat: game.hosted ? seat : undefined,
});

export function planJoins(id, bodies) {
  inBrowser.write(
    `joins.${id}`,
    bodies.map((body) => ({ body, key: randomHex() })),
  );
}

function keepJoined({ seat, token, game }, body, isOnKeyring) {
  const { entropy, commitment, public_key: publicKey } = body;
  keepSeat(game.id, { seat, token, entropy, commitment, publicKey, isOnKeyring });
  inTab.write(`seat.${game.id}`, seat);
}

export async function sendPlannedJoins(client, id) {
  // An earlier release kept the plan in the tab.
  const planned = inBrowser.read(`joins.${id}`) ?? inTab.read(`joins.${id}`, []);
  inTab.write(`joins.${id}`, null);
  const host = planned.some(({ body }) => body.bot) ? await hostTokenOf(client, id) : undefined;
  for (let plan = planned; plan.length;) {
    const [{ body, key }, ...rest] = plan;
    const join = (sender) => sender.post(`games/${id}/players`, body, key);
    try {
      if (body.bot) await join(client.as(host));
      else keepJoined(await withKeyring(client.as(), join), body, true);
    } catch (error) {
      if (error instanceof Problem) inBrowser.write(`joins.${id}`, null);
      throw error;
    }
    plan = rest;
    inBrowser.write(`joins.${id}`, rest.length ? rest : null);
  }
}

/** `client` acts for `seat` of the finished game `view`. */
export async function joinRematch(client, view, seat, { commitment }) {
  const name = `rematch.${view.id}.${seat}`;
  const unanswered = inBrowser.read(name) ?? {
    body: await sitter({ commitment, signatures: view.signatures }),
    key: randomHex(),
  };
  inBrowser.write(name, unanswered);
  try {
    const joined = await client.post(`games/${view.id}/rematch`, unanswered.body, unanswered.key);
    keepJoined(joined, unanswered.body, keyrings().includes(client.token));
  } catch (error) {
    if (error instanceof Problem) inBrowser.write(name, null);
    throw error;
  }
  inBrowser.write(name, null);
}

/** Create a hosted game and go to it. With `bot`, that bot gets every seat but `mySeat`. */
export async function startGame(client, chosen, bot, mySeat = 0) {
  const body = { ...selfRunning(chosen, bot), hosted: true, signatures: true };
  const unanswered = inTab.read("creating");
  const key =
    JSON.stringify(unanswered?.body) === JSON.stringify(body) ? unanswered.key : randomHex();
  inTab.write("creating", { body, key });
  const create = (host) => host.post(`games?revision=${REVISION}`, body, key);
  const game = await withKeyring(client.as(), create);
  const others = [...Array(game.rules.players).keys()].filter((seat) => seat !== mySeat);
  const bots = bot ? others.map((seat) => botAt(game, bot, seat)) : [];
  planJoins(game.id, [await meAt(game, game.invitations?.[mySeat]), ...bots]);
  inTab.write("creating", null);
  location.hash = linkTo("game", game.id);
}
