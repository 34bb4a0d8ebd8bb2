// The list of public games.

import { button, el, fill } from "./dom.js";
import { gameRow } from "./home/game-row.js";
import { keepFresh } from "./home/refresh.js";
import { t } from "./i18n/translate.js";
import { redraw } from "./input/redraw.js";
import { settleAfterChange } from "./input/settle.js";
import { linkTo } from "./links.js";
import { REVISION } from "./seating.js";

const PAGE_SIZE = 8;
const MOST_PER_REQUEST = 100;
const SHELVES = {
  waiting: {
    label: t("Waiting"),
    verb: t("Join"),
    screen: "game",
    empty: t("No table is waiting. Set one up and list it here."),
  },
  playing: {
    label: t("Live"),
    verb: t("Watch"),
    screen: "watch",
    empty: t("No public game is being played."),
  },
  finished: {
    label: t("Finished"),
    verb: t("Replay"),
    screen: "replay",
    empty: t("No public game has finished yet."),
  },
};

export function lobby(screen) {
  const { client, guard } = screen;
  const list = el("ul.games");
  const tabs = el("div.tabs", {
    role: "group",
    "aria-label": t("Games to list"),
    "data-repeatable": true,
  });
  const notice = el("p.notice", { role: "alert" });
  let [status, games, wanted, requests] = ["waiting", null, PAGE_SIZE, 0];

  async function load() {
    const request = ++requests;
    let [found, cursor] = [[], undefined];
    while (cursor !== null && found.length < wanted) {
      const limit = Math.min(wanted - found.length, MOST_PER_REQUEST);
      const page = await client.get("games", { status, limit, cursor, revision: REVISION });
      [found, cursor] = [[...found, ...page.games], page.next_cursor];
    }
    if (request !== requests) return;
    more.hidden = !cursor;
    if (JSON.stringify(found) === JSON.stringify(games)) return;
    const idsOf = (all) => all.map(({ id }) => id).join();
    if (games && idsOf(games) !== idsOf(found)) settleAfterChange();
    games = found;
    const { verb, screen, empty } = SHELVES[status];
    const link = ({ id }) =>
      el("a.button.plain", { href: linkTo(screen, id), "data-key": id }, verb);
    const rows = games.map((game) => gameRow(game, [link(game)]));
    redraw(list, rows.length ? rows : el("li.muted", empty));
  }
  const more = button(
    t("Show more"),
    guard(() => {
      wanted += PAGE_SIZE;
      return load();
    }, notice),
  );
  more.hidden = true;

  function choose(chosen) {
    [status, games, wanted, more.hidden] = [chosen, null, PAGE_SIZE, true];
    const tab = ([name, { label }]) =>
      el(
        "button",
        {
          type: "button",
          "aria-pressed": String(name === status),
          "data-key": name,
          onclick: () => choose(name),
        },
        label,
      );
    fill(tabs, Object.entries(SHELVES).map(tab));
    guard(load, notice)();
  }
  choose(status);
  keepFresh(screen, load, notice);
  return el(
    "section.panel",
    { "aria-label": t("Lobby") },
    el("div.row.spread", el("h2", t("Lobby")), tabs),
    list,
    more,
    notice,
  );
}
