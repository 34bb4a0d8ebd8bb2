// Playing or watching a live game.

import { Problem } from "../api.js";
import { chip } from "../cards.js";
import { ask, button, el, fill, linkButton } from "../dom.js";
import { Hand } from "../hand.js";
import { t, tn } from "../i18n/translate.js";
import { redraw } from "../input/redraw.js";
import { settleAfterChange, settleAfterPress } from "../input/settle.js";
import { linkTo } from "../links.js";
import { likelyMeant, wayLabel, waysToPlay } from "../play/choices.js";
import { Clock } from "../play/clock.js";
import { withoutWinnersOfADraw } from "../play/endings.js";
import { isHouseMove, playsCard } from "../play/house-moves.js";
import { awayPrompt, resignQuestion } from "../play/lateness.js";
import { isOvertaken, sendAction, sendAtThePresent } from "../play/mover.js";
import { Notice } from "../play/notice.js";
import { rematchOffer } from "../play/rematch.js";
import { Selection } from "../play/selection.js";
import { Playback } from "../playback.js";
import { actionLabel, promptFor } from "../prompt.js";
import { dropSeat, inBrowser, inTab, isStorageRefused, keepReceipt } from "../saved.js";
import { REVISION, sendPlannedJoins } from "../seating.js";
import { hostTokenOf, keepHosting } from "../seats/hosting.js";
import { isRenumbered, isUnauthorized, seatOfThisTab, seatsAt } from "../seats/keyring.js";
import { eraseButton } from "../seats/names.js";
import { Sidebar } from "../sidebar.js";
import { Table } from "../table.js";
import { WaitingRoom } from "../waiting-room.js";
import { problemText } from "../words.js";

const EVENTS_BEHIND_TO_OFFER_SKIP = 10;
const AUTO_PASS_MS = 600;

/** A button is replaced when its move changes, so that a press never makes another. */
const keyOf = (action) => Object.values(action).join();

export async function playScreen(screen) {
  const { client, id, query } = screen;
  let word = inTab.read(`word.${id}`);
  inTab.write(`word.${id}`, null);
  try {
    await sendPlannedJoins(client, id);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    word = problemText(error);
  }
  const [seats, hostToken] = await Promise.all([seatsAt(client, id), hostTokenOf(client, id)]);
  const held = seatOfThisTab(seats, id, query.get("seat"));
  try {
    await new LiveGame(screen, { held, seats, hostToken, mayJoin: true, word }).run();
  } catch (error) {
    if (held && (await isRenumbered(error, client, id, held))) return screen.restart();
    if (!held || !isUnauthorized(error)) throw error;
    dropSeat(id, held.seat);
    inTab.write(`word.${id}`, t("You no longer have that seat."));
    screen.restart();
  }
}

export const watchScreen = (screen) => new LiveGame(screen, { seats: [] }).run();

class LiveGame {
  #screen;
  #client;
  #visitor;
  #playback;
  #sidebar;
  #room;
  #rematch;
  #view;
  #present; // the game as it is, while a round's result is shown
  #selection = new Selection();
  #wasAway = false;
  #sending = null;
  #layout = "";
  #autoPass;
  #questions = new AbortController();
  #table = new Table();
  #hand = new Hand((card, isRepeat) => this.#tryCard(card, isRepeat));
  #prompt = el("p.prompt", { role: "status" });
  #clock = new Clock();
  #buttons = el("div.row.buttons");
  #skip = button(t("Skip ahead"), () => this.#playback.skip(), "plain.skip");
  #notice = new Notice();

  /** `visitor` is `{held, seats, hostToken, mayJoin, word}`, where `word` is what to tell them first. */
  constructor(screen, visitor) {
    [this.#screen, this.#visitor] = [screen, visitor];
    const { token, seat } = visitor.held ?? {};
    this.#client = screen.client.as(token, seat);
    this.#playback = new Playback(this.#client, screen.id, seat);
    screen.signal.addEventListener("abort", () => this.#questions.abort());
    fill(
      this.#table.band,
      el("div.row", this.#clock.element, this.#prompt),
      this.#buttons,
      this.#skip,
      this.#notice.element,
    );
  }

  run() {
    return this.#playback.run(
      (view) => this.#show(view),
      (news) => this.#onPoll(news),
      this.#screen.restart,
    );
  }

  get #actions() {
    const { isBehind, isInShownBout, isAway } = this.#playback;
    const isCurrent = !isBehind || (this.#view.rules.order === "open" && isInShownBout);
    return isCurrent && !isAway ? (this.#view.you?.legal_actions ?? []) : [];
  }

  get #isResult() {
    return this.#playback.events[this.#view.version - 1].type === "round_ended";
  }

  #attempt(work) {
    return this.#screen.guard(work, this.#notice)();
  }

  #show(view) {
    const { root, id } = this.#screen;
    [this.#view, this.#present] = [view, undefined];
    if (view.you && !this.#playback.isBehind) this.#attempt(() => this.#keepReceipt(view));
    if (view.status === "waiting") {
      const created = this.#playback.events[0].data;
      this.#room ??= new WaitingRoom(this.#screen, this.#client, view, created, this.#visitor);
      if (!this.#room.element.isConnected) fill(root, this.#room.element);
      this.#room.draw(view);
      return this.#screen.setTitle(t("Waiting"));
    }
    keepHosting(id, undefined);
    this.#notice.clearIfRead();
    if (!this.#sidebar) this.#setTable(view);
    this.#draw();
    this.#sidebar.draw(view, this.#playback.events);
    this.#onNews();
  }

  #setTable(view) {
    const { root, signal, invitation } = this.#screen;
    const { seats, mayJoin, word } = this.#visitor;
    this.#sidebar = new Sidebar(this.#screen, view, seats, {
      onResign: () => this.#attempt(() => this.#resign()),
      onAutoPass: () => this.#draw(),
      eraseName: eraseButton(this.#screen, this.#client, view, view.you?.seat, {
        onErased: this.#screen.restart,
        notice: this.#notice,
      }),
    });
    fill(root, el("div.game.live", this.#table.element, this.#sidebar.element));
    scrollTo(0, 0);
    const missedASeat = mayJoin && !view.you && view.status === "playing";
    if (missedASeat) this.#notice.say(t("Every seat is taken, so you are watching."), 20_000);
    else if (word && !invitation) this.#notice.say(word);
    if (view.you && isStorageRefused())
      this.#notice.say(t("This browser will not save your seat, so a reload would lose it."));
    const timed = () => (this.#playback.isBehind ? this.#present : this.#view);
    if (view.seconds_per_move)
      this.#attempt(() => this.#clock.run(timed, () => this.#lookAgain(), signal));
  }

  #draw() {
    const [view, actions, { events }] = [this.#view, this.#actions, this.#playback];
    const { you, round } = view;
    const isAway = (this.#wasAway = this.#playback.isAway);
    if (this.#selection.follow(view, actions)) {
      this.#notice.say(t("A card was thrown in, so fewer of yours fit."));
      settleAfterChange();
    }
    const sending = [this.#sending?.card ?? this.#sending?.cards ?? []].flat();
    const myHand = you && round && this.#hand.draw(view, actions, this.#selection.cards, sending);
    this.#table.draw(withoutWinnersOfADraw(view, events), you?.seat ?? 0, view.revealed?.hands, myHand);
    const isMyTurnNow = Boolean(you) && this.#present?.round.turn === you.seat;
    const [isResult, isOver] = [this.#isResult, view.status === "finished"];
    if (isAway) redraw(this.#prompt, el("strong", awayPrompt(view)));
    else if (this.#selection.isPending) redraw(this.#prompt, el("strong", this.#selection.prompt(view)));
    else redraw(this.#prompt, promptFor(view, actions, events, isMyTurnNow));

    redraw(this.#buttons, isOver ? this.#waysOn() : this.#moveButtons());
    this.#table.band.classList.toggle("result", (isResult && !isAway) || isOver);
    const isMyTurn = isMyTurnNow || (actions.length > 0 && round.turn === you.seat);
    const title = isMyTurn ? t("Your turn") : t("Round {round}", { round: round?.number });
    this.#screen.setTitle(isOver ? t("Game over") : isAway ? t("You are away") : title);

    // While the player is away the bot keeps changing the hand, and the one button stays put.
    const offered = actions.filter((action) => !playsCard(action));
    const layout = JSON.stringify(isAway || [you?.hand, offered, isResult, isOver]);
    if (layout !== this.#layout && you) settleAfterChange();
    this.#layout = layout;
    if (isOver) this.#table.band.scrollIntoView({ block: "nearest" });
    this.#passIfAsked();
    const focused = document.activeElement;
    const isFocusLost = [document.body, this.#screen.root].includes(focused) || focused.hidden;
    if (!isFocusLost || !you) return;
    if (isResult || isOver) this.#buttons.firstChild?.focus({ preventScroll: true });
    else this.#hand.focus();
  }

  #moveButtons() {
    const view = this.#view;
    if (this.#playback.isAway)
      return button(t("I’m back"), this.#screen.guard(() => this.#comeBack(), this.#notice), "primary");
    if (this.#isResult)
      return [
        button(t("Next round"), () => this.#playback.leaveResult(), "primary"),
        !view.seconds_per_move && this.#lesson(view.round.number),
      ];
    if (this.#selection.isPending) {
      const { action, label } = this.#selection;
      const cancel = () => {
        this.#selection.clear();
        this.#draw();
      };
      return [
        button(label, () => this.#send(action, action.type !== "attack"), "primary", keyOf(action)),
        Object.assign(button(t("Cancel"), cancel), { disabled: Boolean(this.#sending) }),
      ];
    }
    const send = (action) => () => this.#send(action, action.type === "end_attack");
    return this.#actions
      .filter((action) => !playsCard(action))
      .map((action) => {
        const style = isHouseMove(action) ? "plain" : "primary";
        return button(actionLabel(action, view), send(action), style, keyOf(action));
      });
  }

  #waysOn() {
    const view = this.#view;
    if (view.you && view.round && !this.#rematch) {
      this.#rematch = rematchOffer(this.#screen, this.#client, view, this.#notice);
      this.#buttons.before(this.#rematch.news);
    }
    return [
      this.#rematch?.control,
      linkButton(t("New game"), "#/", this.#rematch ? "plain" : "primary"),
      view.last_result && this.#lesson(1),
      linkButton(t("Replay"), linkTo("replay", view.id)),
      linkButton(t("Verify"), linkTo("verify", view.id)),
    ];
  }

  #lesson(fromRound) {
    const { id, rules } = this.#view;
    const href = `${linkTo("replay", id)}?mistakes=${fromRound}`;
    return !rules.packs?.length && linkButton(t("See mistakes"), href);
  }

  #onPoll(news) {
    const start = news.find(({ type }) => type === "game_started");
    const seat = this.#visitor.held?.seat;
    const renumbered = start && seat !== undefined ? start.data.former_seats.indexOf(seat) : seat;
    if (renumbered !== seat) {
      history.replaceState(null, "", `${linkTo("game", this.#screen.id)}?seat=${renumbered}`);
      return this.#screen.restart();
    }
    // A poll also ends with no news when the server is back after an outage.
    if (!news.length && this.#sidebar && !document.hidden) this.#attempt(() => this.#lookAgain());
    this.#onNews();
  }

  #onNews() {
    if (!this.#sidebar) return;
    const { events, shown, isOver } = this.#playback;
    const seat = this.#view.you?.seat;
    const isReadingResult = seat !== undefined && this.#isResult;
    this.#skip.hidden = isReadingResult || events.length - shown < EVENTS_BEHIND_TO_OFFER_SKIP;
    const isMyLeaving = ({ type, data }) =>
      ["resigned", "timed_out"].includes(type) && data.seat === seat;
    const isPlaying = seat !== undefined && !isOver && !events.some(isMyLeaving);
    this.#sidebar.offerResigning(isPlaying);
    if (!isPlaying) this.#questions.abort();
    if (this.#playback.isAway !== this.#wasAway) this.#draw();
    if (isReadingResult && isPlaying) this.#attempt(() => this.#lookAgain());
  }

  /** No event marks a deadline that passes, or one that an outage has moved. */
  async #lookAgain() {
    const now = await this.#client.get(`games/${this.#screen.id}`, { revision: REVISION });
    if (now.version === this.#view.version) this.#view = now;
    else if (this.#isResult && now.version >= (this.#present?.version ?? 0)) this.#present = now;
    else return;
    if (now.status !== "playing") return;
    this.#draw();
    this.#sidebar.draw(this.#view, this.#playback.events);
  }

  async #keepReceipt(view) {
    const receipt = await this.#client.get(`games/${view.id}/receipt`, { version: view.version });
    if (receipt.hash !== view.hash)
      throw new Problem({
        detail: t("The server signed another history than the one that it shows you."),
      });
    keepReceipt(receipt, this.#playback.events);
  }

  #passIfAsked() {
    clearTimeout(this.#autoPass);
    const [only, ...others] = this.#actions;
    if (only?.type !== "end_attack" || others.length || !inBrowser.read("autoPass")) return;
    const pass = () => this.#playback.isBehind || this.#screen.signal.aborted || this.#send(only);
    if (!this.#sending) this.#autoPass = setTimeout(pass, AUTO_PASS_MS);
  }

  async #tryCard(card, isRepeat) {
    const [view, actions] = [this.#view, this.#actions];
    if (this.#sending) return this.#notice.say(t("Your last move is still being sent."), Infinity);
    if (this.#playback.isAway) return this.#notice.say(t("Press “I’m back” first."));
    if (this.#isResult) return this.#notice.say(t("That round is over."));
    if (this.#playback.isBehind && !actions.length) {
      this.#notice.say(t("Others were still moving, so that was not played."));
      settleAfterPress();
      return this.#playback.skip();
    }
    if (this.#selection.isPending) {
      if (isRepeat && this.#selection.cards.includes(card)) return;
      this.#notice.say(this.#selection.press(view, actions, card));
      if (!this.#selection.isPending) settleAfterPress();
      return this.#draw();
    }
    const ways = waysToPlay(actions, card);
    if (ways.length === 1 && this.#selection.begin(view, ways[0])) return this.#draw();
    settleAfterPress();
    // A card that is not listed is sent all the same: the refusal is what names the rule.
    if (!ways.length) return this.#send(likelyMeant(view, card));
    const question = tn("How do you want to play {card}?", { card: chip(card) });
    const choices = ways.map((way) => [way, wayLabel(way, ways)]);
    const action = ways[1] ? await ask(question, choices, this.#questions.signal) : ways[0];
    if (action && this.#selection.begin(view, action)) this.#draw();
    else if (action) this.#send(action, true, view);
  }

  async #comeBack() {
    this.#playback.add(await sendAtThePresent(this.#client, this.#screen.id, "come_back"));
    this.#notice.clear();
  }

  async #resign() {
    const question = resignQuestion(this.#view);
    if (!(await ask(question, [[true, t("Resign")]], this.#questions.signal, "danger"))) return;
    this.#playback.add(await sendAtThePresent(this.#client, this.#screen.id, "resign"));
    this.#playback.skip();
    this.#table.band.scrollIntoView({ block: "nearest" });
    this.#onNews();
  }

  async #send(action, outlastsThrowIns = false, view = this.#view) {
    if (this.#sending) return this.#notice.say(t("Your last move is still being sent."), Infinity);
    this.#sending = action;
    this.#notice.sayUnlessCleared(t("Your move has not reached the server yet. Still trying…"));
    this.#draw();
    try {
      this.#playback.add(await sendAction(this.#client, view, action, outlastsThrowIns));
      this.#notice.clear();
      this.#selection.clear();
    } catch (error) {
      if (!(error instanceof Problem)) return this.#screen.fail(error);
      const moved = t("The game moved on first, so that was not played.");
      this.#notice.say(isOvertaken(error) ? moved : problemText(error));
    }
    this.#sending = null;
    if (!this.#playback.isBehind) this.#draw();
  }
}
