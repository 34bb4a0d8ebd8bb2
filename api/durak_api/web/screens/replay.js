// Any moment of a game, with the events in words beside the table.

import { chips } from "../cards.js";
import { button, el, field, fill, linkButton, select } from "../dom.js";
import { t, tn } from "../i18n/translate.js";
import { redraw } from "../input/redraw.js";
import { copyButton, linkTo, recordLink } from "../links.js";
import { tellMistake } from "../mistakes.js";
import { withoutWinnersOfADraw } from "../play/endings.js";
import { Analysis } from "../replay/analysis.js";
import { PlayOn } from "../replay/play-on.js";
import { roundText } from "../replay/round-text.js";
import { REVISION } from "../seating.js";
import { seatOfThisTab, seatsAt } from "../seats/keyring.js";
import { withoutLeaversPseudonyms } from "../seats/names.js";
import { forTelling, isTold, ruleOf, tell } from "../story.js";
import { Table } from "../table.js";
import { Timeline } from "../timeline.js";
import { describeTable, moderationText, nameText, ruleLink } from "../words.js";

export async function replayScreen(screen) {
  const { id } = screen;
  const held = seatOfThisTab(await seatsAt(screen.client, id), id);
  const client = screen.client.as(held?.token, held?.seat);
  const events = await client.eventsAfter(id, 0);
  const game = await client.get(`games/${id}`, { version: events.length, revision: REVISION });
  const { rules } = await client.get("rules", { game: id, revision: REVISION });
  const revealedThrough =
    game.status === "finished"
      ? Infinity
      : (events.findLast(({ type }) => type === "round_ended")?.version ?? 0);
  const viewAt = async (version) => {
    const reveal = version <= revealedThrough;
    return withoutLeaversPseudonyms(await client.get(`games/${id}`, { version, reveal }), game);
  };
  new Replay({ ...screen, client }, { game, events, rules, viewAt }).start();
}

export class Replay {
  #screen;
  #game;
  #events;
  #rules;
  #viewAt;
  #back;
  #timeline;
  #viewpoint;
  #catchUp;
  #analysis = new Analysis();
  #table = new Table();
  #caption = el("p.prompt", { role: "status" });
  #remark = el("p.remark");
  #story = el("div.story", { role: "region", "aria-label": t("Events"), "data-repeatable": true });
  #notice = el("p.notice", { role: "alert" });
  #playOn;
  #nextMistake = button(t("Next mistake"), () => this.#goToNextMistake());
  #review = null; // what is said of the mistakes that a link came for, while there is none to show
  #copyRound;
  #view = null;

  /** A game that the server does not have comes with `back`, in place of its links. */
  constructor(screen, { game, events, rules, viewAt, back = undefined }) {
    [this.#rules, this.#viewAt, this.#back] = [rules, viewAt, back];
    [this.#screen, this.#game, this.#events] = [screen, game, events];
    this.#catchUp = screen.guard(() => this.#fetchWanted());
    this.#timeline = new Timeline(events, screen.signal, () => {
      this.#keepAddress();
      this.#catchUp();
    });
    const seats = game.players.map(({ seat }) => [
      String(seat),
      t("{name}’s view", { name: nameText(game.players, seat) }),
    ]);
    this.#viewpoint = select([["", t("All cards")], ...seats], screen.query.get("seat"), {
      onchange: () => {
        this.#keepAddress();
        this.#draw();
      },
    });
  }

  start() {
    const { root, id, client, query, guard, setTitle } = this.#screen;
    const refusal = el("p.notice", { role: "alert" });
    this.#playOn = new PlayOn(this.#screen, this.#viewAt, refusal);
    this.#copyRound = copyButton(t("Copy this round as text"), async () => {
      const { number } = this.#timeline.roundAt(this.#timeline.version);
      let text;
      await guard(async () => (text = await roundText(client, id, number)), this.#notice)();
      return text;
    });
    const isLive = this.#game.status !== "finished" && !this.#game.closed;
    const links = this.#back ?? [
      copyButton(t("Copy link to this moment"), () => this.#address),
      this.#copyRound,
      recordLink(this.#screen, client, this.#game),
      linkButton(t("Verify"), linkTo("verify", id)),
      isLive && linkButton(t("Back to the game"), linkTo("game", id)),
    ];
    const side = el(
      "aside.side",
      el(
        "section.panel",
        el("h1", t("Replay")),
        el("p.muted", describeTable(this.#game, this.#events[0].data)),
        moderationText(this.#game),
        field(t("Show"), this.#viewpoint),
        !this.#back && this.#analysis.element,
      ),
      el("section.panel.grows", this.#story),
      el("section.panel.tools", el("div.row", links), this.#notice),
    );
    setTitle(t("Replay"));
    const lesson = el("div.row", { "data-repeatable": true }, this.#playOn.control, this.#nextMistake);
    fill(this.#table.band, this.#caption, this.#remark, lesson, this.#playOn.note, refusal);
    fill(
      root,
      el("div.game.replay", el("div.column", this.#timeline.element, this.#table.element), side),
    );
    scrollTo(0, 0);
    const firstLead =
      this.#events.find(({ type }) => ["first_attacker_chosen", "position_set"].includes(type))
        ?.version ?? 1;
    this.#timeline.jump(Number.parseInt(query.get("v"), 10) || firstLead);
    if (!this.#back) guard(() => this.#analyse(Number(query.get("mistakes"))), this.#notice)();
  }

  /** With a round's number, it goes to the reader's first mistake from there on, or to anyone's. */
  async #analyse(fromRound) {
    const { version: opened } = this.#timeline;
    const say = (words) => {
      this.#review = fromRound ? { version: opened, words } : null;
      this.#draw();
    };
    say(t("Looking for endgame mistakes…"));
    const onJump = (version) => this.#timeline.jump(version);
    say(await this.#analysis.run(this.#screen.client, this.#game, onJump, () => this.#draw()));
    const since = [...this.#analysis.mistakes.values()].filter(
      ({ version }) => this.#timeline.roundAt(version).number >= fromRound,
    );
    const first = since.find(({ seat }) => seat === this.#game.you?.seat) ?? since[0];
    if (fromRound && first && this.#timeline.version === opened) onJump(first.version);
  }

  #goToNextMistake() {
    const versions = [...this.#analysis.mistakes.keys()];
    this.#timeline.jump(versions.find((each) => each > this.#timeline.version) ?? versions[0]);
  }

  #tell(event) {
    return tell(forTelling(event, this.#events, this.#game), this.#game.players, this.#sees);
  }

  /** It follows the controls, and not the table, which may still wait for the server. */
  get #address() {
    const seat = this.#seat === null ? "" : `&seat=${this.#seat}`;
    return `${linkTo("replay", this.#game.id)}?v=${this.#timeline.version}${seat}`;
  }

  #keepAddress() {
    try {
      if (!this.#back) history.replaceState(null, "", this.#address);
    } catch {
      // Safari refuses after a hundred changes in ten seconds. The next step writes it again.
    }
  }

  get #seat() {
    return this.#viewpoint.value === "" ? null : Number(this.#viewpoint.value);
  }

  #sees = (seat) => this.#seat === null || this.#seat === seat;

  /** One request at a time, always for the newest wish, so scrubbing does not queue them up. */
  async #fetchWanted() {
    while (this.#view?.version !== this.#timeline.version) {
      this.#view = await this.#viewAt(this.#timeline.version);
      this.#draw();
    }
  }

  #draw() {
    const view = this.#view;
    if (!view) return;
    const { version, revealed, you, round } = view;
    const known = (seat) =>
      revealed?.hands[seat] ?? (round && you?.seat === seat ? you.hand : null);
    const hands = view.players.map(({ seat }) => (this.#sees(seat) ? known(seat) : null));
    this.#table.draw(withoutWinnersOfADraw(view, this.#events), this.#seat ?? this.#game.you?.seat ?? 0, hands);
    fill(this.#caption, el("span", this.#tell(this.#events[version - 1])));
    fill(this.#remark, this.#remarkOn(view));
    this.#drawStory();
    const { mistakes } = this.#analysis;
    this.#nextMistake.hidden = !mistakes.size;
    this.#playOn.draw(view, {
      mistake: mistakes.get(version),
      seat: this.#seat ?? this.#game.you?.seat,
      isBetweenRounds: view.last_result?.round === round?.number,
    });
    const { last } = this.#timeline.roundAt(version);
    const hasEnded = ["round_ended", "game_ended"].includes(this.#events[last - 1].type);
    this.#copyRound.disabled = !hasEnded || !this.#game.round || "position" in this.#events[0].data;
  }

  #remarkOn({ version, revealed, round }) {
    if (this.#analysis.mistakes.has(version))
      return el("span.mistake", tellMistake(this.#analysis.mistakes.get(version)));
    if (this.#review?.version === version) return this.#review.words;
    if (round && !revealed)
      return t("This round is still being played, so its hidden cards stay hidden.");
    return (
      this.#seat === null &&
      revealed?.pile.length > 0 &&
      tn("Next in the pile: {cards}", { cards: chips(revealed.pile.slice(0, 6)) })
    );
  }

  #drawStory() {
    const { version } = this.#view;
    const { number, first, last, bouts } = this.#timeline.roundAt(version);
    const line = (event) => {
      const isCurrent = event.version === version;
      const mistake = this.#analysis.mistakes.get(event.version);
      const words = [
        this.#tell(event),
        mistake && el("span.mistake", tellMistake(mistake)),
      ];
      // The arrow keys walk the list, so only the current line is a stop for Tab.
      const tabindex = isCurrent ? 0 : -1;
      const rule = ruleOf(event, this.#rules);
      const link = rule && Object.assign(ruleLink(rule), { tabIndex: tabindex });
      const jump = el(
        "button",
        {
          type: "button",
          tabindex,
          "data-key": event.version,
          onclick: () => this.#timeline.jump(event.version),
        },
        words,
      );
      return [
        bouts.includes(event.version) &&
          el("li.heading", t("Bout {bout}", { bout: bouts.indexOf(event.version) + 1 })),
        el(
          "li",
          { "aria-current": isCurrent && "step", class: event.version > version && "later" },
          jump,
          link,
        ),
      ];
    };
    const told = this.#events.slice(first - 1, last).filter((e) => isTold(e) || e.version === version);
    const hadFocus = this.#story.contains(document.activeElement);
    const heading = el("li.heading", t("Round {round}", { round: number }));
    redraw(this.#story, el("ol", heading, told.map(line)));
    if (hadFocus) this.#story.querySelector("[aria-current] button").focus({ preventScroll: true });
    this.#story.scrollTop =
      this.#story.querySelector("[aria-current]").offsetTop - this.#story.clientHeight / 2;
  }
}
