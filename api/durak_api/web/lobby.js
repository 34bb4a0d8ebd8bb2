// Lists of games: the public ones, and those in which this browser has a seat.

import { pause } from "./api.js";
import { ask, button, el, fill, linkButton } from "./dom.js";
import { linkTo } from "./links.js";
import { forgetGame, myGames, summaryOf } from "./saved.js";
import { counted, describeTable, joined, nameOf } from "./words.js";

const REFRESH_MS = 5000;
const PAGE_SIZE = 8;
const SHELVES = {
  waiting: {
    label: "Open",
    verb: "Join",
    screen: "game",
    empty: "No table is waiting. Set one up and list it here.",
  },
  playing: {
    label: "Live",
    verb: "Watch",
    screen: "watch",
    empty: "No public game is being played.",
  },
  finished: {
    label: "Finished",
    verb: "Replay",
    screen: "replay",
    empty: "No public game has finished yet.",
  },
};

function row(game, ...controls) {
  const { players, rules, status } = game;
  const names = joined(
    players.map(({ seat }) => nameOf(players, seat)),
    ", ",
  );
  const state =
    status === "waiting"
      ? counted(rules.players - players.length, "free seat")
      : players.map(({ score }) => score).join(" – ");
  return el(
    "li",
    el(
      "span.who",
      el("span", players.length ? names : "Empty table"),
      el("small", `${state} · ${describeTable(game)}`),
    ),
    controls,
  );
}

export function lobby({ client, guard, signal }) {
  const list = el("ul.games");
  const tabs = el("div.tabs", { role: "group", "aria-label": "Games to list" });
  const notice = el("p.notice", { role: "alert" });
  let [status, games, cursor, requests] = ["waiting", null, null, 0];

  async function load(after) {
    const request = ++requests;
    const page = await client.get("games", { status, limit: PAGE_SIZE, cursor: after });
    const found = after ? [...games, ...page.games] : page.games;
    if (request !== requests || JSON.stringify(found) === JSON.stringify(games)) return;
    [games, cursor, more.hidden] = [found, page.next_cursor, !page.next_cursor];
    const { verb, screen, empty } = SHELVES[status];
    const link = ({ id }) =>
      el("a.button.plain", { href: linkTo(screen, id), "data-key": id }, verb);
    fill(list, games.length ? games.map((game) => row(game, link(game))) : el("li.muted", empty));
  }
  const more = button(
    "Show more",
    guard(() => load(cursor), notice),
  );
  more.hidden = true;

  function choose(chosen) {
    [status, games, more.hidden] = [chosen, null, true];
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
    guard(() => load(), notice)();
  }
  choose(status);
  guard(async () => {
    while (!signal.aborted) {
      await pause(REFRESH_MS, signal);
      if (!document.hidden && games?.length <= PAGE_SIZE) await load();
    }
  }, notice)();
  return el(
    "section.panel",
    { "aria-label": "Lobby" },
    el("div.row.spread", el("h2", "Lobby"), tabs),
    list,
    more,
    notice,
  );
}

export function myGamesPanel({ signal }) {
  const panel = el("section.panel", { "aria-label": "Your games" });
  async function forget(id) {
    if (
      !(await ask(
        "Forget this game? Its seat and receipts cannot be brought back.",
        [[true, "Forget it"]],
        signal,
      ))
    )
      return;
    forgetGame(id);
    draw();
  }
  function draw() {
    const games = myGames().map(summaryOf).filter(Boolean);
    const open = ({ id, status }) =>
      status === "finished"
        ? linkButton("Replay", linkTo("replay", id))
        : linkButton("Resume", linkTo("game", id), "primary");
    panel.hidden = !games.length;
    fill(
      panel,
      el("h2", "Your games"),
      el(
        "ul.games.mine",
        games.map((game) =>
          row(
            game,
            button("Forget", () => forget(game.id), "quiet"),
            open(game),
          ),
        ),
      ),
    );
  }
  draw();
  return panel;
}
