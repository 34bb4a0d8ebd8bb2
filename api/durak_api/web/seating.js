// Creating a game and taking seats. Each request is saved with its idempotency key before it is
// sent, so after a reload the same request is sent again and gets the same seat.

import { Problem, randomHex } from "./api.js";
import { el } from "./dom.js";
import { linkTo } from "./links.js";
import { inBrowser, inTab, keepSeat } from "./saved.js";
import { titled } from "./words.js";

const DEFAULT_NAME = "Guest";

export function nameInput() {
  const oninput = ({ target }) => inBrowser.write("name", target.value);
  const value = inBrowser.read("name", "");
  return el("input", {
    value,
    oninput,
    maxlength: 64,
    placeholder: DEFAULT_NAME,
    autocomplete: "nickname",
  });
}

export const botChoices = (bots) => bots.map((bot) => [bot, `${titled(bot)} bot`]);

/** The entropy is drawn only now, once the server is bound by the game's commitment. */
export const meAt = (game) => ({
  name: inBrowser.read("name", "").trim() || DEFAULT_NAME,
  entropy: randomHex(),
  commitment: game.commitment,
});

export const botAt = (game, bot, seat) => ({
  bot,
  name: titled(bot) + (game.rules.players > 2 ? ` ${seat}` : ""),
});

export function planJoins(id, bodies) {
  inTab.write(
    `joins.${id}`,
    bodies.map((body) => ({ body, key: randomHex() })),
  );
}

export async function sendPlannedJoins(client, id) {
  for (let plan = inTab.read(`joins.${id}`, []); plan.length;) {
    const [{ body, key }, ...rest] = plan;
    try {
      const { seat, token } = await client.post(`games/${id}/players`, body, key);
      if (token) keepSeat(id, { seat, token, entropy: body.entropy, commitment: body.commitment });
    } catch (error) {
      if (error instanceof Problem) inTab.write(`joins.${id}`, null);
      throw error;
    }
    plan = rest;
    inTab.write(`joins.${id}`, rest.length ? rest : null);
  }
}

/** Create a game and go to it. With `bot`, that bot gets every seat but the first. */
export async function startGame(client, body, bot) {
  const unanswered = inTab.read("creating");
  const key =
    JSON.stringify(unanswered?.body) === JSON.stringify(body) ? unanswered.key : randomHex();
  inTab.write("creating", { body, key });
  const game = await client.post("games", body, key);
  const bots = bot
    ? Array.from({ length: game.rules.players - 1 }, (_, index) => botAt(game, bot, index + 1))
    : [];
  planJoins(game.id, [meAt(game), ...bots]);
  inTab.write("creating", null);
  location.hash = linkTo("game", game.id);
}
