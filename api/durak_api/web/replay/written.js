// @ts-check
// The screen for a game that was written down: paste it, have it checked, and step through it.

import { button, el, fill, linkButton } from "../dom.js";
import { t } from "../i18n/translate.js";
import { inTab } from "../saved.js";
import { Replay } from "../screens/replay.js";
import { prose, ruleLink } from "../words.js";
import { EXAMPLE, notationHelp } from "./notation-help.js";
import { NumberedText } from "./numbered-text.js";

/** @import { Api, CheckReport, Screen } from "../contract.js" */

// Stepping through has an address of its own, so that Back leads to the text.
const [TEXT, STEPS] = ["#/check", "#/check/steps"];

/** @type {{ text: string, report: CheckReport } | undefined} */
let newest;

/**
 * @param {Api} client
 * @param {string} text
 */
async function reportOn(client, text) {
  if (newest?.text === text) return newest.report;
  /** @type {CheckReport} */
  const report = await client.slowly().postText("check?replay=true", text);
  newest = { text, report };
  return report;
}

/** @param {CheckReport} report */
function verdictOf({ verdict, fault }) {
  if (!fault) return el("div.verdict.good", el("h2", t("Every move is legal")));
  const isIllegal = verdict === "illegal";
  return el(
    isIllegal ? "div.verdict.bad" : "div.verdict.unknown",
    el("h2", isIllegal ? t("A rule is broken") : t("This cannot be read")),
    el(
      "p",
      el("b", t("Line {line}:", { line: fault.line })),
      " ",
      fault.move && [el("code", fault.move), " "],
      fault.sentence ? [prose(fault.sentence), " ", ruleLink(fault.rule), " "] : null,
      el("span", { lang: "en" }, fault.detail),
    ),
  );
}

/**
 * @param {string} title
 * @param {string[]} remarks
 */
function remarksUnder(title, remarks) {
  if (!remarks.length) return null;
  const items = remarks.map((remark) => el("li", remark));
  return el("section.findings.unproved", el("h3", title), el("ul", { lang: "en" }, items));
}

/** @param {Screen} screen */
async function stepThrough(screen) {
  const { moments = [], rounds } = await reportOn(screen.client, inTab.read("written") ?? "");
  if (!rounds.length) return location.replace(TEXT);
  const events = moments.map(({ event }) => event);
  /** @param {number} version */
  const viewAt = async (version) => moments[version - 1].view;
  const back = linkButton(t("Back to the text"), TEXT);
  new Replay(screen, { game: moments.at(-1)?.view, events, rules: [], viewAt, back }).start();
}

/** @param {Screen} screen */
export function writtenScreen(screen) {
  if (screen.id === "steps") return stepThrough(screen);
  const { client, guard, root, setTitle } = screen;
  const attributes = { id: "written", rows: 10, placeholder: EXAMPLE };
  const text = new NumberedText(inTab.read("written") ?? "", attributes);
  const result = el("div.report", { role: "status" });
  const notice = el("p.notice", { role: "alert" });
  text.area.addEventListener("input", () => {
    inTab.write("written", text.area.value);
    fill(result);
    fill(notice);
  });

  async function check() {
    const sent = text.area.value;
    fill(notice);
    fill(result, el("p.muted", t("Checking…")));
    const report = await reportOn(client, sent).catch((error) => {
      if (text.area.value !== sent) return undefined;
      fill(result);
      throw error;
    });
    // What was said of another text must not stand under this one.
    if (!report || text.area.value !== sent) return;
    const onStep = () => location.assign(STEPS);
    fill(
      result,
      verdictOf(report),
      remarksUnder(t("Not checked"), report.unchecked),
      remarksUnder(t("Notes"), report.notes),
      report.rounds.length > 0 && el("div.row", button(t("Step through it"), onStep, "primary")),
    );
    if (report.fault) text.select(report.fault.line);
  }

  setTitle(t("Check a written game"));
  fill(
    root,
    el(
      "form.panel.narrow.written",
      // A guard of its own for each press, since an earlier text's check may still be on its way.
      { onsubmit: (/** @type {Event} */ event) => guard(check, notice)(event) },
      el("h1", t("Check a written game")),
      el(
        "p.muted",
        t(
          "One line for each bout. Write ? for a card that nobody saw. The server checks it, and stores nothing.",
        ),
      ),
      el("div.field", el("label", { for: attributes.id }, t("The game")), text.element),
      el("div.row", el("button.primary", t("Check"))),
      notice,
      result,
      notationHelp(),
    ),
  );
  return newest?.text === text.area.value ? guard(check, notice)() : undefined;
}
