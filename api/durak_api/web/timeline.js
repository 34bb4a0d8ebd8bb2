// The controls of a replay: step, scrub, autoplay, and jumps to a round or bout.

import { pause } from "./api.js";
import { el, fill, select } from "./dom.js";
import { t } from "./i18n/translate.js";
import { redraw } from "./input/redraw.js";
import { isTold, roundsOf } from "./story.js";

const AUTOPLAY_MS = 800;

export class Timeline {
  version = 1;
  #last;
  #events;
  #rounds;
  #onMove;
  #playing = null;
  #bouts = el("div.bouts", { role: "group", "aria-label": t("Bouts") });
  #counter = el("span.muted.counter");
  #play = el("button.primary", { type: "button", onclick: () => this.#togglePlay() }, t("Autoplay"));
  #scrubber;
  #roundMenu;

  constructor(events, signal, onMove) {
    [this.#last, this.#rounds, this.#onMove] = [events.length, roundsOf(events), onMove];
    this.#events = events;
    const oninput = ({ target }) => this.jump(Number(target.value));
    this.#scrubber = el("input", {
      type: "range",
      min: 1,
      max: this.#last,
      "aria-label": t("Moment"),
      oninput,
    });
    this.#roundMenu = select(
      this.#rounds.map(({ first, number }) => [first, t("Round {round}", { round: number })]),
      1,
      { "aria-label": t("Round"), oninput },
    );
    const step = (label, icon, by) =>
      el(`button.plain.step.${icon}`, {
        type: "button",
        "aria-label": label,
        title: label,
        onclick: () => this.jump(this.#stepped(by)),
      });
    this.element = el(
      "section.panel.timeline",
      { "aria-label": t("Timeline"), "data-repeatable": true },
      el(
        "div.row",
        step(t("Step back"), "backward", -1),
        this.#play,
        step(t("Step forward"), "forward", 1),
        this.#scrubber,
        this.#counter,
      ),
      el("div.row", this.#roundMenu, this.#bouts),
    );
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    signal.addEventListener("abort", () => this.#stop());
  }

  roundAt(version) {
    return this.#rounds.find(({ last }) => version <= last);
  }

  jump(version) {
    this.#stop();
    this.#moveTo(version);
  }

  #stepped(by) {
    const next = this.#events[this.version + by - 1];
    return this.version + (next && !isTold(next) ? 2 * by : by);
  }

  #moveTo(wanted) {
    const version = (this.version = Math.max(1, Math.min(wanted, this.#last)));
    const round = this.roundAt(version);
    const current = round.bouts.findLast((lead) => lead <= version);
    [this.#scrubber.value, this.#roundMenu.value] = [version, round.first];
    fill(this.#counter, `${version} / ${this.#last}`);
    const bout = (lead, index) => {
      const attributes = {
        type: "button",
        "aria-label": t("Bout {bout}", { bout: index + 1 }),
        "aria-pressed": String(lead === current),
        "data-key": lead,
      };
      return el("button", { ...attributes, onclick: () => this.jump(lead) }, index + 1);
    };
    redraw(this.#bouts, round.bouts.length > 0 && el("small", t("Bouts")), round.bouts.map(bout));
    this.#onMove();
  }

  #stop() {
    this.#playing?.abort();
    this.#playing = null;
    this.#play.textContent = t("Autoplay");
  }

  async #togglePlay() {
    if (this.#playing) return this.#stop();
    const { signal } = (this.#playing = new AbortController());
    this.#play.textContent = t("Pause");
    this.#moveTo(this.version === this.#last ? 1 : this.#stepped(1));
    while (this.version < this.#last) {
      await pause(AUTOPLAY_MS, signal);
      if (signal.aborted) return;
      this.#moveTo(this.#stepped(1));
    }
    this.#stop();
  }

  #onKey(event) {
    // A menu keeps the focus after it is used. Up and Down are its keys, and these stay ours.
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, textarea"))
      return;
    const leads = this.#rounds.flatMap(({ bouts }) => bouts);
    const [back, forward] = event.shiftKey
      ? [
          leads.findLast((lead) => lead < this.version) ?? 1,
          leads.find((lead) => lead > this.version) ?? this.#last,
        ]
      : [this.#stepped(-1), this.#stepped(1)];
    const version = { ArrowLeft: back, ArrowRight: forward, Home: 1, End: this.#last }[event.key];
    if (version === undefined) return;
    event.preventDefault();
    this.jump(version);
  }
}
