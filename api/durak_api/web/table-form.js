// The form for a new table. Its rule sets and options are whatever the server lists.

import { el, field, fill, select } from "./dom.js";
import { OPTIONS, PRESETS } from "./home/house-rules.js";
import { t } from "./i18n/translate.js";
import { withWholeValue } from "./input/menu.js";
import { UNTIL_NOBODY_IS_LEFT } from "./room/self-running.js";
import { botChoices, nameInput, nameWarning, startGame } from "./seating.js";
import { duration, titled } from "./words.js";

export const DEFAULT_PRESET = "classic";
const UP_FRONT = ["players", "points_to_win"];
const FEWEST_FOR_TEAMS = 4;
const LONGEST_MENU = 25;
const CLOCK_SECONDS = [30, 60, 300, 86400];

function listedValues({ enum: listed, minimum, maximum }) {
  if (listed || maximum - minimum >= LONGEST_MENU) return listed;
  return Array.from({ length: maximum - minimum + 1 }, (_, step) => minimum + step);
}

/** A control for one option, from the JSON Schema of its values. Its text is JSON, or empty for null. */
function optionControl({ name, values }) {
  const listed = listedValues(values)?.filter((value) => value !== UNTIL_NOBODY_IS_LEFT);
  if (!listed)
    return el("input", {
      name,
      type: "number",
      min: values.minimum,
      max: values.maximum,
      placeholder: t("No limit"),
    });
  const label = (value) =>
    OPTIONS[name]?.values?.[value] ??
    (typeof value === "boolean" ? (value ? t("Yes") : t("No")) : titled(String(value)));
  return select(listed.map((value) => [JSON.stringify(value), label(value)]), undefined, { name });
}

const labelOf = (name) => OPTIONS[name]?.label ?? titled(name);

const formField = (label, control, hint) =>
  field(label, control.options ? withWholeValue(control) : control, hint);

export function tableForm({ client, guard }, { presets: listedPresets, options, bots, packs }) {
  const isDefault = ({ name }) => Number(name === DEFAULT_PRESET);
  const presets = listedPresets.toSorted((one, other) => isDefault(other) - isDefault(one));
  const packBoxes = packs.map(({ name }) => el("input", { type: "checkbox", name: "pack", value: name }));
  const controls = new Map(options.map((option) => [option.name, optionControl(option)]));
  let preset;
  function choosePreset(chosen) {
    // What the person has changed stays, unless the rule sets differ in it.
    for (const [name, control] of controls) {
      const value = chosen.rules[name];
      if (!preset || preset.rules[name] !== value)
        control.value = value === null ? "" : JSON.stringify(value);
      control.dispatchEvent(new Event("change"));
    }
    preset = chosen;
  }
  choosePreset(presets[0]);

  const seats = select([
    ["", t("People I invite")],
    ...botChoices(bots),
  ], "", { name: "others" });
  const clock = select([
    ["", t("No limit")],
    ...CLOCK_SECONDS.map((seconds) => [seconds, duration(seconds)]),
  ], "", { name: "clock" });
  const listed = el("input", { type: "checkbox", name: "listed" });
  const notice = el("p.notice", { role: "alert" });
  const onsubmit = guard(() => {
    fill(notice);
    const valueOf = (control) =>
      control.type === "number" ? Number(control.value) || null : JSON.parse(control.value);
    const chosen = Object.fromEntries(
      [...controls].map(([name, control]) => [name, valueOf(control)]),
    );
    const chosenPacks = packBoxes.filter((box) => box.checked).map((box) => box.value);
    const body = {
      rules: { preset: preset.name, ...chosen, packs: chosenPacks },
      visibility: listed.checked ? "public" : "unlisted",
      seconds_per_move: Number(clock.value) || null,
    };
    return startGame(client, body, seats.value);
  }, notice);

  const presetChoice = (choice) => {
    const radio = el("input", {
      type: "radio",
      name: "preset",
      value: choice.name,
      checked: choice === preset,
      onchange: () => choosePreset(choice),
    });
    const { name, about } = PRESETS[choice.name] ?? {
      name: titled(choice.name),
      about: choice.description,
    };
    return el("label.choice", radio, el("span", el("b", name), el("small", about)));
  };
  const further = options.filter(({ name }) => ![...UP_FRONT, "teams"].includes(name));
  const teams = formField(labelOf("teams"), controls.get("teams"));
  const [upFront, tuckedAway] = [el("div.fields"), el("div.fields")];
  function placeTeams() {
    const couldPair = Number(controls.get("players").value) >= FEWEST_FOR_TEAMS;
    if (couldPair || controls.get("teams").value === "true") upFront.append(teams);
    else tuckedAway.prepend(teams);
  }
  controls.get("players").addEventListener("change", placeTeams);
  fill(
    upFront,
    UP_FRONT.map((name) => formField(labelOf(name), controls.get(name))),
    formField(t("Other seats"), seats),
    formField(t("Time for a move"), clock),
  );
  fill(
    tuckedAway,
    teams,
    further.map(({ name, description }) =>
      formField(labelOf(name), controls.get(name), OPTIONS[name] ? "" : description),
    ),
  );
  return el(
    "form.panel.table-form",
    { onsubmit },
    el("h2", t("Set up a table")),
    field(t("Your name"), nameInput(), nameWarning()),
    el("fieldset", { "aria-label": t("Rule set") }, presets.map(presetChoice)),
    upFront,
    el(
      "details",
      el("summary", t("House rules")),
      tuckedAway,
      packBoxes.map((box) => el("label.check", box, t("Rule packs: {names}", { names: box.value }))),
    ),
    el(
      "div.row.spread",
      el("label.check", listed, t("List it in the lobby")),
      el("button.primary", t("Create table")),
    ),
    notice,
  );
}
