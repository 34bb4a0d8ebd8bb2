// Beside a live table: the last bout, the moves so far, the rules in force and the game's links.

import { button, el, field, fill, linkButton, select } from "./dom.js";
import { copyButton, linkTo } from "./links.js";
import { PACES, chosenPace } from "./playback.js";
import { inBrowser } from "./saved.js";
import { lastBout, tell } from "./story.js";
import { pairs } from "./table.js";
import { describeTable, nameOf, prose, ruleLink, titled } from "./words.js";

const LINES_KEPT = 150;

/** Fetched when it is first opened. */
export function tableRules({ client, guard }, id) {
  const list = el("div.table-rules", { tabindex: 0 });
  const load = guard(async () => {
    if (list.childElementCount) return;
    const { rules } = await client.get("rules", { game: id });
    fill(
      list,
      rules.map(({ id, chapter, sentence }, index) => [
        chapter !== rules[index - 1]?.chapter && el("h3", chapter),
        el("p", prose(sentence), " ", ruleLink(id, "examples")),
      ]),
    );
  });
  return el("details", { ontoggle: load }, el("summary", "How this table plays"), list);
}

export class Sidebar {
  #title = el("h1");
  #about = el("p.muted");
  #lastBout = el("section.panel.last-bout", { "aria-label": "Last bout" });
  #lines = el("ol");
  #log = el("div.story", { role: "log", "aria-label": "Moves", tabindex: 0 }, this.#lines);
  #resign;
  #told = 0;

  constructor(screen, id, onResign) {
    const onchange = ({ target }) => inBrowser.write("pace", target.value);
    const paces = select(
      Object.keys(PACES).map((pace) => [pace, titled(pace)]),
      chosenPace(),
      { onchange },
    );
    this.#resign = button("Resign", onResign, "danger");
    this.element = el(
      "aside.side",
      el("section.panel", this.#title, this.#about, tableRules(screen, id)),
      this.#lastBout,
      el("section.panel.grows", el("h2", "Moves"), this.#log),
      el(
        "section.panel.tools",
        el(
          "div.row",
          linkButton("Replay", linkTo("replay", id)),
          linkButton("Verify", linkTo("verify", id)),
          copyButton("Copy watch link", () => linkTo("watch", id)),
        ),
        el("div.row.spread", field("Pace", paces), this.#resign),
      ),
    );
  }

  draw(view, events) {
    const { players, version, you } = view;
    fill(this.#title, `${you ? "Round" : "Watching round"} ${view.round?.number ?? 1}`);
    fill(this.#about, describeTable(view));
    this.#resign.hidden = !you || view.status === "finished";

    const bout = lastBout(events, version);
    this.#lastBout.hidden = !bout;
    if (bout) {
      const { taken_by: taker } = bout.ended.data;
      const fate = taker === null ? "beaten" : ["taken by ", nameOf(players, taker)];
      fill(this.#lastBout, el("h2", "Last bout: ", fate), el("ul.bout", pairs(bout.table)));
    }

    for (const event of events.slice(Math.max(this.#told, version - LINES_KEPT), version)) {
      const line = el(
        "span",
        tell(event, players, (seat) => seat === you?.seat),
      );
      this.#lines.append(
        el("li", { "data-type": event.type }, line, event.rule && ruleLink(event.rule)),
      );
    }
    this.#told = version;
    while (this.#lines.childElementCount > LINES_KEPT) this.#lines.firstChild.remove();
    // Dozens of links would otherwise stand between the keyboard and the buttons below.
    for (const link of this.#lines.querySelectorAll("a")) link.tabIndex = -1;
    this.#log.scrollTop = this.#log.scrollHeight;
  }
}
