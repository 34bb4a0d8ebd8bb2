// @ts-check
// The list of this browser's games, and its record.

import { pause } from "../api.js";
import { ask, button, el } from "../dom.js";
import { t } from "../i18n/translate.js";
import { redraw } from "../input/redraw.js";
import { settleAfterChange } from "../input/settle.js";
import { linkTo } from "../links.js";
import { clockText, secondsLeft } from "../play/clock.js";
import { resultFor } from "../play/endings.js";
import { acceptRematch } from "../play/rematch.js";
import { forgetGame, inBrowser } from "../saved.js";
import { fromEachKeyring } from "../seats/keyring.js";
import { eraseButton } from "../seats/names.js";
import { transferPanel } from "../seats/transfer.js";
import { gameRow } from "./game-row.js";
import { forgotten, MySeats } from "./my-seats.js";
import { keepFresh } from "./refresh.js";
import { Rematches } from "./rematches.js";

/** @import { Api, Replies, Screen } from "../contract.js" */
/** @import { Entry } from "./my-seats.js" */

const TICK_MS = 1000;
const RESULTS = {
  won: t("You won"),
  lost: t("You lost"),
  drawn: t("Drawn"),
  escaped: t("Not the durak"),
};

/** @param {Entry} entry */
function standingOf({ game, seat, isMyTurn, isAway, ending }) {
  if (game.closed) return el("span.tag", t("Closed"));
  if (game.status === "finished") {
    const result = resultFor(seat, game, ending);
    return result && el("span.tag", RESULTS[result]);
  }
  if (game.status === "waiting") return null;
  if ("left" in game) return el("span.tag", t("You have left"));
  const whose = isMyTurn ? t("Your turn") : t("Their turn");
  const time = game.deadline && t("{time} left", { time: clockText(secondsLeft(game)) });
  return [
    el(isMyTurn || isAway ? "span.tag.urgent" : "span.tag", isAway ? t("You are away") : whose),
    time && el("span.tag", { role: "timer" }, time),
  ];
}

/** @param {Api} client */
async function recordOf(client) {
  /** @type {{ reply: Replies["stats"] }[]} */
  const all = await fromEachKeyring(client, "keyring/stats", { limit: 1 });
  /** @param {"games" | "wins" | "rounds" | "rounds_as_durak"} name */
  const sum = (name) => all.reduce((total, { reply }) => total + reply[name], 0);
  const [durak, rounds] = [sum("rounds_as_durak"), sum("rounds")];
  return rounds ? t("Rounds as the durak: {durak} of {rounds}.", { durak, rounds }) : "";
}

/**
 * Resolves once the list is filled, so that it moves nothing on the page.
 * @param {Screen} screen
 */
export async function yourGames(screen) {
  const { client, guard, signal } = screen;
  const list = el("ul.games.mine");
  const record = el("small.record");
  const notice = el("p.notice", { role: "alert" });
  const [seats, rematches] = [new MySeats(client), new Rematches(client)];
  /** @type {Entry[]} */
  let entries = [];

  /** @param {string} id */
  async function forget(id) {
    const question = t("Forget this game? Its receipts cannot be brought back.");
    if (!(await ask(question, [[true, t("Forget it")]], signal, "danger"))) return;
    forgetGame(id);
    inBrowser.write("forgotten", [id, ...forgotten()]);
    await load();
  }

  function onErased() {
    seats.askAgain();
    return load();
  }

  /** @param {Entry} entry */
  function row(entry) {
    const { game, seat, token, ending } = entry;
    const asSeat = client.as(token, seat);
    const isOver = game.status === "finished" || game.closed;
    const isMineToPlay = !isOver && !("left" in game);
    const isAwaited = rematches.awaits(entry, entries);
    const href = linkTo("game", game.id) + (seat === undefined ? "" : `?seat=${seat}`);
    const onForget = guard(() => forget(game.id), notice);
    const onRematch = guard(() => acceptRematch(asSeat, game, seat), notice);
    const controls = [
      eraseButton(screen, asSeat, game, seat, { onErased, notice }),
      isOver && button(t("Forget"), onForget, "quiet", `forget ${href}`),
      el(
        isMineToPlay ? "a.button.primary" : "a.button.plain",
        { href, "data-key": href },
        isMineToPlay ? t("Resume") : t("Open"),
      ),
      isAwaited && button(t("Rematch"), onRematch, "primary", `rematch ${href}`),
    ];
    const tags = [
      isAwaited && el("span.tag.urgent", t("A rematch is waiting")),
      standingOf(entry),
      game.hidden && el("span.tag", t("Hidden")),
    ];
    return gameRow(game, controls, { tags, ending });
  }

  function draw() {
    /** @param {Entry} entry */
    const isAwaited = (entry) => Number(rematches.awaits(entry, entries));
    const rows = entries.toSorted((one, other) => isAwaited(other) - isAwaited(one)).map(row);
    const before = placesOfControls();
    redraw(list, rows.length ? rows : el("li.muted", t("None yet.")));
    if (before && before !== placesOfControls()) settleAfterChange();
  }

  const placesOfControls = () =>
    Array.from(list.querySelectorAll("a, button"), (each) => [each.href, each.offsetTop]).join();

  async function load() {
    const [found, words] = await Promise.all([seats.list(), recordOf(client)]);
    await rematches.update(found);
    [entries, record.textContent] = [found, words];
    draw();
  }

  async function tick() {
    for (; !signal.aborted; await pause(TICK_MS, signal))
      if (entries.some(({ game }) => game.deadline)) draw();
  }

  await guard(load, notice)();
  keepFresh(screen, load, notice);
  guard(tick)();
  return el(
    "section.panel.your-games",
    { "aria-label": t("Your games") },
    el("div.row.spread", el("h2", t("Your games")), record),
    list,
    notice,
    transferPanel(guard(load, notice)),
  );
}
