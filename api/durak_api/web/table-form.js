// The form for a new table. Its rule sets and options are whatever the server lists.

import { el, field, fill, select } from "./dom.js";
import { botChoices, startGame } from "./seating.js";
import { duration, titled } from "./words.js";

const UP_FRONT = ["players", "points_to_win"];
const LONGEST_MENU = 25;
const CLOCK_SECONDS = [30, 60, 300, 86400];

function listedValues({ enum: listed, minimum, maximum }) {
  if (listed || maximum - minimum >= LONGEST_MENU) return listed;
  return Array.from({ length: maximum - minimum + 1 }, (_, step) => minimum + step);
}

/** A control for one option, from the JSON Schema of its values. Its text is JSON, or empty for null. */
function optionControl({ values }) {
  const listed = listedValues(values);
  if (!listed)
    return el("input", {
      type: "number",
      min: values.minimum,
      max: values.maximum,
      placeholder: "No limit",
    });
  const label = (value) =>
    typeof value === "boolean" ? (value ? "Yes" : "No") : titled(String(value));
  return select(listed.map((value) => [JSON.stringify(value), label(value)]));
}

export function tableForm({ client, guard }, { presets, options, bots }) {
  const controls = new Map(options.map((option) => [option.name, optionControl(option)]));
  let preset;
  function choosePreset(chosen) {
    // What the person has changed stays, unless the rule sets differ in it.
    for (const [name, control] of controls) {
      const value = chosen.rules[name];
      if (!preset || preset.rules[name] !== value)
        control.value = value === null ? "" : JSON.stringify(value);
    }
    preset = chosen;
  }
  choosePreset(presets[0]);

  const seats = select([
    ["", "People I invite"],
    ...botChoices(bots).map(([bot, label]) => [bot, `${label}s`]),
  ]);
  const clock = select([
    ["", "No limit"],
    ...CLOCK_SECONDS.map((seconds) => [seconds, duration(seconds)]),
  ]);
  const listed = el("input", { type: "checkbox" });
  const notice = el("p.notice", { role: "alert" });
  const onsubmit = guard(() => {
    fill(notice);
    const valueOf = (control) =>
      control.type === "number" ? Number(control.value) || null : JSON.parse(control.value);
    const chosen = Object.fromEntries(
      [...controls].map(([name, control]) => [name, valueOf(control)]),
    );
    const body = {
      rules: { preset: preset.name, ...chosen },
      visibility: listed.checked ? "public" : "unlisted",
      seconds_per_move: Number(clock.value) || null,
    };
    return startGame(client, body, seats.value);
  }, notice);

  const presetChoice = (choice) => {
    const radio = el("input", {
      type: "radio",
      name: "preset",
      checked: choice === preset,
      onchange: () => choosePreset(choice),
    });
    return el(
      "label.choice",
      radio,
      el("span", el("b", titled(choice.name)), el("small", choice.description)),
    );
  };
  const further = options.filter(({ name }) => !UP_FRONT.includes(name));
  return el(
    "form.panel.table-form",
    { onsubmit },
    el("h2", "Set up a table"),
    el("fieldset", { "aria-label": "Rule set" }, presets.map(presetChoice)),
    el(
      "div.fields",
      UP_FRONT.map((name) => field(titled(name), controls.get(name))),
      field("Other seats", seats),
      field("Time for a move", clock),
    ),
    el(
      "details",
      el("summary", "House rules"),
      el(
        "div.fields",
        further.map(({ name, description }) =>
          field(titled(name), controls.get(name), description),
        ),
      ),
    ),
    el(
      "div.row.spread",
      el("label.check", listed, "List it in the lobby"),
      el("button.primary", "Create table"),
    ),
    notice,
  );
}
