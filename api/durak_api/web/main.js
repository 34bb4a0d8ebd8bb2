// Chooses the screen from the address, and stops the one before.

import { Client, Problem, connection } from "./api.js";
import { el, fill, linkButton } from "./dom.js";
import { translateMasthead } from "./i18n/masthead.js";
import { t } from "./i18n/translate.js";
import { restoreUnsentForm } from "./i18n/unsent-form.js";
import { guardAgainstSecondPresses } from "./input/settle.js";
import { linkTo } from "./links.js";
import { writtenScreen } from "./replay/written.js";
import { playScreen, watchScreen } from "./screens/game.js";
import { homeScreen } from "./screens/home.js";
import { replayScreen } from "./screens/replay.js";
import { verifyScreen } from "./screens/verify.js";
import { problemText } from "./words.js";

const GAME_SCREENS = {
  game: playScreen,
  watch: watchScreen,
  replay: replayScreen,
  verify: verifyScreen,
};
const root = document.querySelector("main");
const banner = document.querySelector("#connection");
let leaving = new AbortController();
const droppedFiles = [];

function showDeadEnd(title, text, ...otherWays) {
  const ways = el("div.row", linkButton(t("Back to the start"), "#/", "primary"), otherWays);
  fill(root, el("section.panel.narrow", { role: "alert" }, el("h1", title), el("p", text), ways));
}

function showRefusal(notice, problem, answersAPress) {
  fill(notice, problemText(problem));
  if (answersAPress) notice.scrollIntoView({ block: "nearest" });
}

function screenFor(word, id) {
  if (!word) return homeScreen;
  if (word === "verify" && !id) return verifyScreen;
  if (word === "check") return writtenScreen;
  if (Object.hasOwn(GAME_SCREENS, word) && /^[0-9a-f]{32}$/.test(id)) return GAME_SCREENS[word];
  return () => showDeadEnd(t("This link leads nowhere"), t("Check that all of it was copied."));
}

function route() {
  leaving.abort();
  const current = (leaving = new AbortController());
  const { signal } = current;
  // A link in a message often takes the punctuation after it along.
  const address = location.hash.replace(/^#\/?/, "").replace(/(%[0-9a-f]{2}|[^\w=])+$/i, "");
  const [path, query] = address.split("?");
  const [word, id, , invitation] = path.split("/");

  function fail(error) {
    if (signal.aborted) return;
    current.abort();
    if (error.code === "game_closed") {
      const replay = linkButton(t("Replay"), linkTo("replay", id));
      return showDeadEnd(t("Closed"), problemText(error), replay);
    }
    if (error instanceof Problem) return showDeadEnd(t("That did not work"), problemText(error));
    showDeadEnd(t("Something went wrong"), t("Reload the page to try again. Your seat is kept."));
    reportError(error);
  }

  /** Wraps an async handler: it runs once at a time, and what the server refuses goes to `notice`. */
  function guard(work, notice) {
    let isRunning = false;
    return async (event) => {
      if (event?.type === "submit") event.preventDefault();
      if (isRunning) return;
      isRunning = true;
      try {
        await work(event);
      } catch (error) {
        if (!notice || !(error instanceof Problem)) fail(error);
        else if (notice instanceof Element) showRefusal(notice, error, Boolean(event));
        else notice.say(problemText(error));
      }
      isRunning = false;
    };
  }

  const setTitle = (title) => (document.title = title ? `${title} · Durak` : "Durak");
  const screen = { root, id, invitation, signal, fail, guard, setTitle, restart: route };
  Object.assign(screen, {
    client: new Client(signal),
    query: new URLSearchParams(query),
    files: droppedFiles.splice(0),
  });
  setTitle("");
  fill(banner);
  fill(root, el("p.loading", t("Loading…")));
  guard(async () => {
    await screenFor(word, id)(screen);
    restoreUnsentForm();
  })();
}

connection.addEventListener(
  "lost",
  () => (banner.textContent ||= t("The server is not answering. Trying again…")),
);
connection.addEventListener("back", () => fill(banner));

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => carriesFiles(event) && event.preventDefault());
addEventListener("drop", (event) => {
  if (!carriesFiles(event) || event.defaultPrevented) return;
  event.preventDefault();
  droppedFiles.push(...event.dataTransfer.files);
  if (location.hash === "#/verify") route();
  else location.hash = "#/verify";
});
addEventListener("hashchange", () => {
  route();
  scrollTo(0, 0);
  root.focus({ preventScroll: true });
});
// A page kept for the Back button must not hold on to its connection.
addEventListener("pagehide", () => leaving.abort());
addEventListener("pageshow", (event) => event.persisted && route());
translateMasthead();
guardAgainstSecondPresses();
route();
