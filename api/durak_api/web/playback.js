// Follows a live game, and shows it at a pace that can be read. Bots answer within milliseconds,
// so the display runs behind the log and fetches each past version in turn.

import { pause, serverNow } from "./api.js";
import { MOVE_EVENTS as MOVES } from "./audit/actions.js";
import { inBrowser } from "./saved.js";
import { REVISION } from "./seating.js";

export const PACES = { slow: 1.8, normal: 1, fast: 0.45, instant: 0 };
const STARTS_MOVE = [...MOVES, "action_signed"];
const HOLD_MS = { pass: 400, move: 700, lastOfBout: 1500, result: 5000 };
const SHARE_OF_CLOCK = 0.2;

export const chosenPace = () =>
  inBrowser.read("pace") in PACES ? inBrowser.read("pace") : "normal";

export class Playback {
  events = [];
  shown = 0;
  #client;
  #id;
  #seat;
  #clockMs = Infinity;
  #newsAt = 0;
  #skipTo = 0;
  #isResultRead = false;
  #waiting = new AbortController();

  constructor(client, id, seat) {
    [this.#client, this.#id, this.#seat] = [client, id, seat];
    client.signal.addEventListener("abort", () => this.#waiting.abort());
  }

  get isBehind() {
    return this.shown < this.events.length;
  }

  /** Whether the position shown can still be acted on: only other seats' moves have come since. */
  get isInShownBout() {
    const isAnothersMove = ({ type, data }) =>
      STARTS_MOVE.includes(type) && data.seat !== this.#seat;
    return this.events.slice(this.shown).every(isAnothersMove);
  }

  get isOver() {
    return this.events.at(-1).type === "game_ended";
  }

  /** By the log, which the table may be shown behind. */
  get isAway() {
    return !this.isOver && this.#lastOfMine("went_away", "came_back", "resigned")?.type === "went_away";
  }

  /** Whoever comes back has a clock running, and no time for what they missed. */
  get #hasJustComeBack() {
    return this.#lastOfMine("came_back")?.version > this.shown;
  }

  #lastOfMine(...types) {
    return this.events.findLast(({ type, data }) => types.includes(type) && data.seat === this.#seat);
  }

  /** Calls `show(view)` for each position, and `onNews(news)` after each poll, until the game ends. */
  async run(show, onNews, onLost) {
    this.add(await this.#client.eventsAfter(this.#id, 0));
    this.#clockMs = (this.events[0].data.seconds_per_move ?? Infinity) * 1000;
    if (this.#seat !== undefined) this.#client.fitInto(this.#clockMs);
    this.#newsAt -= Math.max(0, serverNow() - Date.parse(this.events.at(-1).at));
    await Promise.all([this.#listen(onNews, onLost), this.#present(show)]);
  }

  add(events) {
    for (const event of events) {
      if (event.version !== this.events.length + 1) continue;
      this.events.push(event);
      this.#newsAt = performance.now();
    }
    this.#waiting.abort();
  }

  /** Go straight to the newest position, or to the next round's result if that comes first. */
  skip() {
    this.#skipTo = this.events.length;
    this.#waiting.abort();
  }

  leaveResult() {
    this.#isResultRead = true;
    inBrowser.write(`read.${this.#id}`, this.shown);
    this.#waiting.abort();
  }

  async #listen(onNews, onLost) {
    while (!this.isOver) {
      const news = await this.#client.awaitEvents(this.#id, this.events.length);
      if (!news.length && (await this.#wasTakenBack(this.events.at(-1)))) return onLost();
      this.add(news);
      onNews(news);
    }
  }

  async #wasTakenBack({ version, hash }) {
    const query = { after: version - 1, limit: 1 };
    const { events } = await this.#client.get(`games/${this.#id}/events`, query);
    return events[0]?.hash !== hash;
  }

  /** The last round's result, if this seat has neither moved on from it nor played since. */
  #firstStop() {
    const { events } = this;
    const end = events.findLast(({ type }) => type === "round_ended")?.version;
    const hasPlayedOn = events
      .slice(end)
      .some(({ type, data }) => MOVES.includes(type) && data.seat === this.#seat);
    const isRead = hasPlayedOn || this.isAway || inBrowser.read(`read.${this.#id}`) === end;
    return this.#seat === undefined || !end || isRead || this.isOver ? events.length : end;
  }

  /** Only the present view has the true deadline, and any claim that it allows. */
  async #viewAt(version) {
    const reveal = ["round_ended", "game_ended"].includes(this.events[version - 1].type) || null;
    const path = `games/${this.#id}`;
    const get = (query) => this.#client.get(path, { ...query, revision: REVISION });
    const now = version === this.events.length && !reveal && (await get());
    return now?.version === version ? now : get({ version, reveal });
  }

  async #present(show) {
    for (let version = this.#firstStop(); ; version = this.#nextStop()) {
      const view = await this.#viewAt(version);
      [this.shown, this.#isResultRead] = [version, false];
      show(view);
      if (view.status === "finished") return;
      const shownAt = performance.now();
      for (let left; (left = this.#holdUntil(shownAt) - performance.now()) > 0;) {
        this.#client.signal.throwIfAborted();
        this.#waiting = new AbortController();
        await pause(left, this.#waiting.signal);
      }
    }
  }

  #isHurried() {
    return this.#skipTo > this.shown || chosenPace() === "instant" || document.hidden;
  }

  #holdUntil(shownAt) {
    if (!this.isBehind) return Infinity;
    const [current, next] = this.events.slice(this.shown - 1, this.shown + 1);
    if (this.#hasJustComeBack) return 0;
    const isPlaying = this.#seat !== undefined && !this.isAway;
    // Pacing must never cost a player the game on time.
    const latest = isPlaying ? this.#newsAt + this.#clockMs * SHARE_OF_CLOCK : Infinity;
    if (current.type === "round_ended") {
      if (this.#isResultRead || (isPlaying && this.isOver)) return 0;
      return isPlaying ? latest : shownAt + HOLD_MS.result;
    }
    const isMove = STARTS_MOVE.includes(next.type);
    const isMine = ({ type, data }) => STARTS_MOVE.includes(type) && data.seat === this.#seat;
    if (this.#isHurried() || this.events.slice(this.shown).some(isMine)) return 0;
    const closesBout = MOVES.includes(current.type) && !isMove;
    const kind = closesBout ? "lastOfBout" : current.type === "attack_ended" ? "pass" : "move";
    return Math.min(shownAt + HOLD_MS[kind] * PACES[chosenPace()], latest);
  }

  #nextStop() {
    if (this.#hasJustComeBack) return this.events.length;
    const isHurried = this.#isHurried();
    const skipsResults = this.#seat === undefined ? this.#skipTo > this.shown : this.isOver;
    for (let version = this.shown + 1; version < this.events.length; version++) {
      const [{ type }, next] = [this.events[version - 1], this.events[version]];
      if (type === "round_ended" && next.type !== "game_ended" && !skipsResults) {
        this.#skipTo = 0;
        return version;
      }
      const isAtAMove = MOVES.includes(type) || STARTS_MOVE.includes(next.type);
      if (!isHurried && isAtAMove && type !== "action_signed") return version;
    }
    return this.events.length;
  }
}
