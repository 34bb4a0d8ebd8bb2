// A table before the deal: who is seated, the invitation, and ways to fill the other seats.

import { button, el, field, fill, select } from "./dom.js";
import { copyButton, fullUrl, linkTo } from "./links.js";
import { botAt, botChoices, meAt, nameInput, planJoins, sendPlannedJoins } from "./seating.js";
import { tableRules } from "./sidebar.js";
import { counted, describeTable, nameOf } from "./words.js";

export class WaitingRoom {
  #title = el("h1");
  #seats = el("ol.places", { "aria-label": "Seats", "aria-live": "polite" });
  #view;

  constructor(screen, view, { mayJoin, onCancel }) {
    const { client, guard } = screen;
    const notice = el("p.notice", { role: "alert" });
    const seat = async (body) => {
      planJoins(view.id, [body]);
      await sendPlannedJoins(client, view.id);
    };
    const join = guard(async () => {
      await seat(meAt(view));
      screen.restart();
    }, notice);
    const form = el(
      "form.row",
      { onsubmit: join },
      field("Your name", nameInput()),
      el("button.primary", "Take a seat"),
    );

    const bots = el("div.row");
    const offerBots = guard(async () => {
      const choice = select(botChoices((await client.get("presets")).bots), "steady");
      const add = guard(() => seat(botAt(view, choice.value, this.#view.players.length)), notice);
      fill(
        bots,
        field("Or fill a seat with", choice),
        button("Add bot", add),
        button("Cancel game", onCancel, "danger"),
      );
    }, notice);
    if (view.you) offerBots();

    const invitation = linkTo("game", view.id);
    const link = el("input", {
      readonly: true,
      value: fullUrl(invitation),
      onfocus: ({ target }) => target.select(),
    });
    this.element = el(
      "section.panel.narrow.waiting",
      el("div", this.#title, el("p.muted", describeTable(view))),
      this.#seats,
      mayJoin && !view.you && form,
      el(
        "div.row",
        field("Invitation link", link),
        copyButton("Copy", () => invitation, view.you ? "primary" : "plain"),
      ),
      view.you && [bots, el("details", el("summary", "Play another seat from this tab"), form)],
      notice,
      tableRules(screen, view.id),
    );
  }

  draw(view) {
    this.#view = view;
    const { players, rules, you } = view;
    fill(this.#title, `Waiting for ${counted(rules.players - players.length, "more player")}`);
    const place = (_, seat) => {
      if (!players[seat]) return el("li.free", "Free seat");
      const note = seat === you?.seat ? "you" : players[seat].bot && "bot";
      return el("li", nameOf(players, seat), note && el("span.tag", note));
    };
    fill(this.#seats, Array.from({ length: rules.players }, place));
  }
}
