// A table before the deal: who is seated, the invitations, and ways to fill the other seats.

import { Problem, randomHex } from "./api.js";
import { ask, button, el, field, fill, select } from "./dom.js";
import { houseRules } from "./home/house-rules.js";
import { t, tn } from "./i18n/translate.js";
import { redraw } from "./input/redraw.js";
import { settleAfterChange } from "./input/settle.js";
import { linkTo } from "./links.js";
import { isOvertaken, sendAction } from "./play/mover.js";
import { faultOfInvitation, invitationRows, invitationsOf, linkRow } from "./room/invitations.js";
import { formerPlayers, howToJoinRematch, isRematch } from "./room/rematch.js";
import { dropSeat, inBrowser, inTab } from "./saved.js";
import { botAt, botChoices, meAt, nameInput, nameWarning, planJoins, sendPlannedJoins } from "./seating.js";
import { hostingOf, keepHosting } from "./seats/hosting.js";
import { seatsAt } from "./seats/keyring.js";
import { tableRules } from "./sidebar.js";
import { counted, describeTable, moderationText, nameOf, namesOf } from "./words.js";

export class WaitingRoom {
  #title = el("h1");
  #seats = el("ol.places", { "aria-label": t("Seats"), "aria-live": "polite" });
  #start = el("div.row.start");
  #links = el("div.links");
  #joining = el("div.column");
  #noSeat = el("p.warning", { role: "status", hidden: true });
  #notice = el("p.notice", { role: "alert" });
  #bots = select([], undefined, { onchange: ({ target }) => inBrowser.write("bot", target.value) });
  #screen;
  #client;
  #view;
  #host;
  #invitations = [];
  #formerPlayers;

  /** `client` acts for this tab's seat, if it has one. `created` is the first event's data. */
  constructor(screen, client, view, created, { mayJoin, word, seats, hostToken }) {
    [this.#screen, this.#client, this.#view] = [screen, client, view];
    const { id, you, hosted } = view;
    this.#host = hostToken && screen.client.as(hostToken);
    const isAdmitted = !this.#isByInvitation || screen.invitation || this.#host;
    const maySit = mayJoin && isAdmitted && !isRematch(view);
    const form = el(
      "form.row",
      { onsubmit: this.#guarded(() => this.#join(seats.length)) },
      field(t("Your name"), nameInput()),
      el("button.primary", t("Take a seat")),
    );
    if (you) fill(this.#joining, el("details", el("summary", t("Play another seat from this tab")), form));
    else fill(this.#joining, form, el("small", nameWarning()));
    this.#joining.hidden = !maySit || this.#cameByInvitation;
    const isOpenToAll = !this.#isByInvitation && !isRematch(view);
    const isShutOut = !you && mayJoin && !maySit && !isRematch(view);
    fill(this.#notice, word);
    if (this.#seatsBots) this.#guarded(() => this.#offerBots())();
    this.element = el(
      "section.panel.narrow.waiting",
      el("div", this.#title, el("p.muted", describeTable(view, created)), moderationText(view)),
      !you && [this.#joining, this.#noSeat],
      isShutOut && el("p", t("This table is by invitation, so you are watching.")),
      this.#seats,
      this.#start,
      this.#notice,
      this.#links,
      isRematch(view) && mayJoin && howToJoinRematch(view),
      isOpenToAll && linkRow(t("Invitation link"), linkTo("game", id), you ? "primary" : "plain"),
      this.#seatsBots && el("div.row", field(t("Bots to add"), this.#bots)),
      hosted && linkRow(t("Link that only watches"), linkTo("watch", id)),
      el("div.row", this.#wayOut()),
      you && this.#joining,
      houseRules(view.rules),
      tableRules(screen, view, false),
    );
  }

  get #isByInvitation() {
    const view = this.#view;
    return view.hosted && view.visibility === "unlisted" && !isRematch(view);
  }

  get #cameByInvitation() {
    return this.#isByInvitation && Boolean(this.#screen.invitation);
  }

  get #seatsBots() {
    return Boolean(this.#host || (this.#view.you && !this.#view.hosted));
  }

  #guarded(work) {
    return this.#screen.guard(() => {
      fill(this.#notice);
      return work();
    }, this.#notice);
  }

  draw(view) {
    this.#view = view;
    this.#screen.guard(async () => {
      await this.#readWhatNoViewHas(view);
      if (view === this.#view) this.#drawSeats();
    }, this.#notice)();
  }

  async #readWhatNoViewHas(view) {
    const { client, invitation } = this.#screen;
    this.#formerPlayers ??= await formerPlayers(this.#client, view);
    const invitations = this.#host && this.#isByInvitation && (await invitationsOf(this.#host, view.id));
    const fault = this.#cameByInvitation && (await faultOfInvitation(client, view.id, invitation));
    if (view !== this.#view) return;
    if (invitations) this.#invitations = invitations;
    if (!this.#cameByInvitation) return;
    fill(this.#noSeat, fault);
    [this.#noSeat.hidden, this.#joining.hidden] = [!fault, Boolean(fault)];
  }

  #drawSeats() {
    const view = this.#view;
    const { players, rules, min_players: fewest } = view;
    const seats = [...Array(rules.players).keys()];
    const playerIn = (seat) => players.find((each) => each.seat === seat);
    const free = seats.filter((seat) => !playerIn(seat));
    const awaited = this.#formerPlayers ? namesOf(this.#formerPlayers, free) : counted(free.length, "more player");
    const gaps = { players: awaited };
    fill(this.#title, isRematch(view) ? tn("Rematch: waiting for {players}", gaps) : tn("Waiting for {players}", gaps));
    if (this.#seats.childElementCount) settleAfterChange();
    redraw(this.#seats, seats.map((seat) => (playerIn(seat) ? this.#takenSeat(playerIn(seat)) : this.#freeSeat(seat))));
    redraw(this.#links, this.#invitations.length > 0 && invitationRows(view, this.#invitations));
    if (!this.#host || !fewest) return;
    const start = button(t("Start with whoever is here"), this.#guarded(() => this.#startEarly()), "primary");
    start.disabled = players.length < fewest;
    const remark = start.disabled
      ? t("That needs at least {count}.", { count: fewest })
      : rules.teams && t("Free seats are dropped, and every second player is then a partner.");
    redraw(this.#start, start, remark && el("small", remark));
  }

  #takenSeat({ seat, bot }) {
    const view = this.#view;
    const { players, you } = view;
    const note = seat === you?.seat ? t("you") : bot && t("bot");
    const remove = this.#guarded(() => this.#remove(seat, view));
    return el(
      "li",
      el("span.occupant", nameOf(players, seat)),
      note && el("span.tag", note),
      this.#host && seat !== you?.seat && button(t("Remove"), remove, "plain", `remove ${seat}`),
    );
  }

  #freeSeat(seat) {
    const { hosted, players } = this.#view;
    const takesABot = this.#seatsBots && (hosted || seat === players.length);
    const addBot = this.#guarded(() => this.#seat(botAt(this.#view, this.#bots.value, seat)));
    const words = this.#formerPlayers
      ? tn("Kept for {who}", { who: nameOf(this.#formerPlayers, seat) })
      : t("Seat {seat} is free", { seat });
    const control = takesABot && button(t("Add bot"), addBot, "plain", `bot ${seat}`);
    return el("li.free", el("span.occupant", words), control);
  }

  #wayOut() {
    const { you, hosted } = this.#view;
    if (this.#host || (you && !hosted))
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
      await this.#seat(await meAt(this.#view, this.#screen.invitation ?? this.#invitations[free]));
    }
    history.replaceState(null, "", linkTo("game", id));
    this.#screen.restart();
  }

  /** `seen` is the view that was on the screen, so only the player named there can be removed. */
  async #remove(seat, seen) {
    const { id, players, version } = seen;
    const question = tn("Remove {who} from the table?", { who: nameOf(players, seat) });
    const isBot = players.find((player) => player.seat === seat).bot;
    const choices = [[true, t("Remove")]];
    if (!isBot && !(await ask(question, choices, this.#screen.signal, "danger"))) return;
    await this.#beforeTheDeal(async () => {
      const path = `games/${id}/players/${seat}`;
      const { invitation } = await this.#host.delete(path, { seen_version: version }).catch((error) => {
        const isFreeAlready = !this.#view.players.some((player) => player.seat === seat);
        if (error.code !== "stale_version" && !(error.rule && isFreeAlready)) throw error;
        throw new Problem({ detail: t("That player had left already, so nobody was removed.") });
      });
      const kept = hostingOf(id);
      if (!kept || !invitation) return;
      keepHosting(id, { ...kept, invitations: kept.invitations.with(seat, invitation) });
      this.draw(this.#view);
    });
  }

  async #startEarly() {
    await this.#host.post(`games/${this.#view.id}/start`, undefined, randomHex());
  }

  async #leave() {
    const { id, you, version } = this.#view;
    await this.#beforeTheDeal(async () => {
      await this.#client.delete(`games/${id}/players/${you.seat}`, { seen_version: version });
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
      this.#host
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
