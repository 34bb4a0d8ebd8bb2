// Beside a live table: the last bout, the moves so far, the rules in force and the game's links.

import { button, el, field, fill, linkButton, select } from "./dom.js";
import { houseRules } from "./home/house-rules.js";
import { t, tn } from "./i18n/translate.js";
import { copyButton, linkTo } from "./links.js";
import { PACES, chosenPace } from "./playback.js";
import { inBrowser } from "./saved.js";
import { REVISION } from "./seating.js";
import { forTelling, isTold, lastBout, tell } from "./story.js";
import { pairs } from "./table.js";
import { describeTable, moderationText, nameOf, prose, ruleLink } from "./words.js";

const LINES_KEPT = 150;
const PACE_NAMES = { slow: t("Slow"), normal: t("Normal"), fast: t("Fast"), instant: t("Instant") };

/** Fetched when it is first opened. */
export function tableRules({ client, guard }, { id, rules: options }, withSummary = true) {
  const list = el("div.table-rules", { tabindex: 0 });
  const load = guard(async () => {
    if (list.querySelector("p")) return;
    const { rules } = await client.get("rules", { game: id, revision: REVISION });
    fill(
      list,
      rules.map(({ id, chapter, sentence }, index) => [
        index > 0 && chapter !== rules[index - 1].chapter && el("hr"),
        el("p", prose(sentence), " ", ruleLink(id, t("examples"))),
      ]),
    );
  }, list);
  const summary = el("summary", t("How this table plays"));
  return el("details", { ontoggle: load }, summary, withSummary && houseRules(options), list);
}

export class Sidebar {
  #title = el("h1");
  #about = el("div.about");
  #lastBout = el("section.panel.last-bout", { "aria-label": t("Last bout") });
  #lines = el("ol");
  #log = el("div.story", { role: "log", "aria-label": t("Moves"), tabindex: 0 }, this.#lines);
  #resign;
  #told = 0;
  #namesTold = "";

  constructor(screen, view, seats, { onResign, onAutoPass, eraseName }) {
    const { id, players, you } = view;
    const onchange = ({ target }) => inBrowser.write("pace", target.value);
    const paces = select(
      Object.keys(PACES).map((pace) => [pace, PACE_NAMES[pace]]),
      chosenPace(),
      { onchange },
    );
    this.#resign = button(t("Resign"), onResign, "danger");
    const autoPass = el("input", { type: "checkbox", checked: inBrowser.read("autoPass", false) });
    autoPass.addEventListener("change", () => {
      inBrowser.write("autoPass", autoPass.checked);
      onAutoPass();
    });
    const otherSeats = seats
      .filter(({ seat }) => seat !== you?.seat)
      .map(({ seat }) =>
        linkButton(
          tn("Play as {who}", { who: nameOf(players, seat) }),
          `${linkTo("game", id)}?seat=${seat}`,
        ),
      );
    this.element = el(
      "aside.side",
      el("section.panel", this.#title, this.#about, tableRules(screen, view)),
      this.#lastBout,
      el("section.panel.grows", el("h2", t("Moves")), this.#log),
      el(
        "section.panel.tools",
        el(
          "div.row",
          linkButton(t("Replay"), linkTo("replay", id)),
          linkButton(t("Verify"), linkTo("verify", id)),
          copyButton(t("Copy watch link"), () => linkTo("watch", id)),
          otherSeats,
          eraseName,
        ),
        you && el("label.check", autoPass, t("Pass for me when I cannot throw in")),
        el("div.row.spread", field(t("Pace"), paces), this.#resign),
      ),
    );
  }

  /** The table may be shown behind the log, so only the log tells if resigning is still possible. */
  offerResigning(isPossible) {
    this.#resign.hidden = !isPossible;
  }

  draw(view, events) {
    const { players, version, you } = view;
    const round = view.round?.number ?? 1;
    fill(this.#title, you ? t("Round {round}", { round }) : t("Watching round {round}", { round }));
    fill(this.#about, el("p.muted", describeTable(view, events[0].data)), moderationText(view));

    const bout = lastBout(events, version);
    this.#lastBout.hidden = !bout;
    if (bout) {
      const { taken_by: taker } = bout.ended.data;
      const title =
        taker === null
          ? t("Last bout: beaten")
          : tn("Last bout: taken by {who}", { who: nameOf(players, taker) });
      fill(this.#lastBout, el("h2", title), el("ul.bout", pairs(bout.table)));
    }

    const names = JSON.stringify(players.map(({ name }) => name));
    if (names !== this.#namesTold) {
      // An erased name must leave the lines that were told with it.
      [this.#told, this.#namesTold] = [0, names];
      fill(this.#lines);
    }
    const untold = events.slice(Math.max(this.#told, version - LINES_KEPT), version);
    for (const event of untold.filter(isTold)) {
      const line = el(
        "span",
        tell(forTelling(event, events, view), players, (seat) => seat === you?.seat),
      );
      this.#lines.append(
        el("li", { "data-type": event.type }, line, event.rule && ruleLink(event.rule)),
      );
    }
    this.#told = version;
    while (this.#lines.childElementCount > LINES_KEPT) this.#lines.firstChild.remove();
    // Dozens of links would otherwise stand between the keyboard and the buttons below.
    for (const link of this.#lines.querySelectorAll("a")) link.tabIndex = -1;
    if (untold.length) this.#log.scrollTop = this.#log.scrollHeight;
  }
}
