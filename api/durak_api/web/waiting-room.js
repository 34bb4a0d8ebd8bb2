// A table before the deal: who is seated, the invitations, and ways to fill the other seats.

import { ask, button, el, field, fill, select } from "./dom.js";
import { houseRules } from "./home/house-rules.js";
import { t, tn } from "./i18n/translate.js";
import { settleAfterChange } from "./input/settle.js";
import { copyButton, fullUrl, linkTo } from "./links.js";
import { isOvertaken, sendAction } from "./play/mover.js";
import { dropSeat, inBrowser, inTab } from "./saved.js";
import { botAt, botChoices, meAt, nameInput, nameWarning, planJoins, sendPlannedJoins } from "./seating.js";
import { hostingOf, keepHosting } from "./seats/hosting.js";
import { seatsAt } from "./seats/keyring.js";
import { tableRules } from "./sidebar.js";
import { counted, describeTable, nameOf } from "./words.js";

const linkInput = (hash, label) =>
  el("input", {
    readonly: true,
    value: fullUrl(hash),
    "aria-label": label,
    onfocus: ({ target }) => target.select(),
  });

export class WaitingRoom {
  #title = el("h1");
  #seats = el("ol.places", { "aria-label": t("Seats"), "aria-live": "polite" });
  #notice = el("p.notice", { role: "alert" });
  #bots = select([]);
  #screen;
  #client;
  #view;
  #isHost;

  /** `client` acts for this tab's seat, if it has one. */
  constructor(screen, client, view, { mayJoin, word, seats }) {
    [this.#screen, this.#client, this.#view] = [screen, client, view];
    const { id, you, hosted, visibility } = view;
    this.#isHost = Boolean(mayJoin && hostingOf(id));
    const isByInvitation = hosted && visibility === "unlisted";
    const maySit = mayJoin && (!isByInvitation || screen.invitation || this.#isHost);
    const form = el(
      "form.row",
      { onsubmit: this.#guarded(() => this.#join(seats.length)) },
      field(t("Your name"), nameInput()),
      el("button.primary", t("Take a seat")),
    );
    const [invitation, watching] = [linkTo("game", id), linkTo("watch", id)];
    fill(this.#notice, word);
    if (this.#seatsBots) this.#guarded(() => this.#offerBots())();
    this.element = el(
      "section.panel.narrow.waiting",
      el("div", this.#title, el("p.muted", describeTable(view))),
      !you && maySit && form,
      !you && maySit && el("small", nameWarning()),
      !you && mayJoin && !maySit && el("p", t("This table is by invitation, so you are watching.")),
      this.#seats,
      this.#seatsBots && el("div.row", field(t("Bots to add"), this.#bots)),
      !isByInvitation &&
        el(
          "div.row",
          field(t("Invitation link"), linkInput(invitation)),
          copyButton(t("Copy"), () => invitation, you ? "primary" : "plain"),
        ),
      hosted &&
        el(
          "div.row",
          field(t("Link that only watches"), linkInput(watching)),
          copyButton(t("Copy"), () => watching),
        ),
      el("div.row", this.#wayOut()),
      this.#notice,
      you && maySit && el("details", el("summary", t("Play another seat from this tab")), form),
      houseRules(view.rules),
      tableRules(screen, view, false),
    );
  }

  get #seatsBots() {
    return this.#isHost || Boolean(this.#view.you && !this.#view.hosted);
  }

  get #host() {
    return this.#client.as(hostingOf(this.#view.id)?.token);
  }

  #guarded(work) {
    return this.#screen.guard(() => {
      fill(this.#notice);
      return work();
    }, this.#notice);
  }

  draw(view) {
    this.#view = view;
    const { players, rules } = view;
    const missing = counted(rules.players - players.length, "more player");
    fill(this.#title, t("Waiting for {players}", { players: missing }));
    if (this.#seats.childElementCount) settleAfterChange();
    fill(
      this.#seats,
      Array.from({ length: rules.players }, (_, seat) => {
        const player = players.find((each) => each.seat === seat);
        return player ? this.#takenSeat(player) : this.#freeSeat(seat);
      }),
    );
  }

  #takenSeat({ seat, bot }) {
    const { players, you } = this.#view;
    const note = seat === you?.seat ? t("you") : bot && t("bot");
    const remove = this.#guarded(() => this.#remove(seat));
    return el(
      "li",
      el("span.occupant", nameOf(players, seat)),
      note && el("span.tag", note),
      this.#isHost && seat !== you?.seat && button(t("Remove"), remove),
    );
  }

  #freeSeat(seat) {
    const { id, hosted, players } = this.#view;
    const secret = this.#isHost && hostingOf(id)?.invitations[seat];
    const link = secret && `${linkTo("game", id)}/invitation/${secret}`;
    const takesABot = this.#seatsBots && (hosted || seat === players.length);
    const addBot = this.#guarded(() => this.#seat(botAt(this.#view, this.#bots.value, seat)));
    return el(
      "li.free",
      el("span.occupant", t("Free seat")),
      link && [
        linkInput(link, t("Invitation to seat {seat}", { seat })),
        copyButton(t("Copy"), () => link, "primary"),
      ],
      takesABot && button(t("Add bot"), addBot),
    );
  }

  #wayOut() {
    const { you, hosted } = this.#view;
    if (this.#isHost || (you && !hosted))
      return button(
        t("Cancel game"),
        this.#guarded(() => this.#cancel()),
        "danger",
      );
    const leave = this.#guarded(() => this.#leave());
    return you && button(t("Leave"), leave, "danger");
  }

  async #offerBots() {
    const chosen = inBrowser.read("bot", "steady");
    fill(this.#bots, [...select(botChoices([chosen]), chosen).options]);
    const { bots } = await this.#client.get("presets");
    fill(this.#bots, [...select(botChoices(bots)).options]);
    this.#bots.value = chosen;
  }

  async #seat(body) {
    planJoins(this.#view.id, [body]);
    await sendPlannedJoins(this.#client, this.#view.id);
  }

  /** A tab that was opened before this browser sat down must not seat the same person again. */
  async #join(seatsKnown) {
    const { id, players, rules } = this.#view;
    await sendPlannedJoins(this.#client, id);
    if ((await seatsAt(this.#client, id)).length <= seatsKnown) {
      const free = [...Array(rules.players).keys()].find((n) => !players.some((p) => p.seat === n));
      const own = this.#isHost ? hostingOf(id).invitations[free] : undefined;
      await this.#seat(await meAt(this.#view, this.#screen.invitation ?? own));
    }
    history.replaceState(null, "", linkTo("game", id));
    this.#screen.restart();
  }

  async #remove(seat) {
    const { id, players } = this.#view;
    const question = tn("Remove {who} from the table?", { who: nameOf(players, seat) });
    const isBot = players.find((player) => player.seat === seat).bot;
    const choices = [[true, t("Remove")]];
    if (!isBot && !(await ask(question, choices, this.#screen.signal, "danger"))) return;
    const { invitation } = await this.#host.delete(`games/${id}/players/${seat}`);
    const hosting = hostingOf(id);
    if (invitation) hosting.invitations[seat] = invitation;
    keepHosting(id, hosting);
    this.draw(this.#view);
  }

  async #leave() {
    const { id, you } = this.#view;
    await this.#beforeTheDeal(async () => {
      await this.#screen.client.as(this.#client.token).delete(`games/${id}/players/${you.seat}`);
      dropSeat(id, you.seat);
      location.hash = "#/";
    });
  }

  /** Without a host that is a resignation, tied to this version so that it can never be a loss. */
  async #cancel() {
    const choices = [[true, t("Cancel the game")]];
    const question = t("Cancel this game for everyone?");
    if (!(await ask(question, choices, this.#screen.signal, "danger"))) return;
    await this.#beforeTheDeal(() =>
      this.#isHost
        ? this.#host.delete(`games/${this.#view.id}`)
        : sendAction(this.#client, this.#view, { type: "resign" }, false),
    );
  }

  async #beforeTheDeal(work) {
    const { id } = this.#view;
    try {
      if (this.element.isConnected) return await work();
    } catch (error) {
      if (!error.rule && !isOvertaken(error)) throw error;
    }
    inTab.write(`word.${id}`, t("Someone sat down first, so nothing was changed."));
    this.#screen.restart();
  }
}
