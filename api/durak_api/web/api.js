// The public API, as any other client would use it.

import { toHex } from "./bytes.js";
import { language } from "./i18n/translate.js";

const POLL_SECONDS = 25;
const HIDDEN_POLL_MS = 3000;
const TRY_MS = { usual: 10_000, shortest: 1500, slow: 120_000 };
const SHARE_OF_CLOCK = 1 / 5;
const LASTING_FAULTS = ["game_damaged", "rule_pack_fault"];
const FOR_A_SEAT = /^games\/\w+(\/(events|actions|rematch))?$/;

/** An error that the server explained. It has the fields of the problem details. */
export class Problem extends Error {
  constructor(details) {
    super(details.detail);
    Object.assign(this, details);
  }
}

/** Fires `lost` when a request has to be repeated, and `back` when the server answers. */
export const connection = new EventTarget();

let serverAheadMs = 0;

/** The server's time, to about a second. A deadline means nothing by a wrong local clock. */
export const serverNow = () => Date.now() + serverAheadMs;

export const randomHex = () => toHex(crypto.getRandomValues(new Uint8Array(16)));

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function pause(ms, signal) {
  return new Promise((resolve) => {
    if (signal.aborted || ms <= 0) return resolve();
    const done = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", done);
      resolve();
    };
    const timer = ms === Infinity ? undefined : setTimeout(done, ms);
    signal.addEventListener("abort", done);
  });
}

/** Gives the reply and its text, or null if neither came within `limitMs`. */
async function fetchWithin(limitMs, url, options) {
  const attempt = new AbortController();
  const stop = () => attempt.abort();
  const timer = setTimeout(stop, limitMs);
  options.signal.addEventListener("abort", stop, { signal: attempt.signal });
  try {
    options.signal.throwIfAborted();
    const reply = await fetch(url, { ...options, signal: attempt.signal });
    return { reply, text: await reply.text() };
  } catch {
    options.signal.throwIfAborted();
    return null;
  } finally {
    clearTimeout(timer);
    options.signal.removeEventListener("abort", stop);
  }
}

/** Gives the reply's text, or null if it was lost or another try may do better. */
async function attempt(url, options, limitMs, waitsOutLimits) {
  const { reply, text } = (await fetchWithin(limitMs, url, options)) ?? {};
  const type = reply?.headers.get("Content-Type") ?? "";
  if (!reply || (reply.ok && type.includes("html"))) return null; // as from a captive portal
  const ahead = Date.parse(reply.headers.get("Date")) + 500 - Date.now();
  if (Math.abs(ahead - serverAheadMs) > 2000) serverAheadMs = ahead;
  if (reply.ok) return text;
  if (!type.includes("problem+json")) {
    if (!options.method || reply.status >= 500 || [408, 429].includes(reply.status)) return null;
    throw new Problem({ status: reply.status });
  }
  const problem = new Problem(JSON.parse(text));
  if (reply.status >= 500 && !LASTING_FAULTS.includes(problem.code)) return null;
  if (problem.code === "rate_limited" && waitsOutLimits) return null;
  throw problem;
}

/** Requests for one screen and seat. All of them stop when `signal` aborts. */
export class Client {
  tryMs = TRY_MS.usual;
  pollSeconds = POLL_SECONDS;

  constructor(signal, token, seat) {
    this.signal = signal;
    this.token = token;
    this.seat = seat;
  }

  /** The same, with another token. A keyring needs the `seat`. */
  as(token, seat) {
    return Object.assign(new Client(), this, { token, seat });
  }

  /** For what may rightly take long. A rate limit is then reported, and not waited out. */
  slowly() {
    return Object.assign(new Client(), this, { tryMs: TRY_MS.slow });
  }

  /** A connection that goes silent must be noticed while there is still time to move. */
  fitInto(clockMs) {
    this.tryMs = Math.max(TRY_MS.shortest, Math.min(TRY_MS.usual, clockMs * SHARE_OF_CLOCK));
    this.pollSeconds = Math.ceil(Math.min(POLL_SECONDS, (clockMs * SHARE_OF_CLOCK) / 1000));
  }

  async get(path, query) {
    return JSON.parse(await this.getText(path, query));
  }

  getText(path, query = {}) {
    return this.#send(path, query, {});
  }

  /** `key` makes it safe to repeat the request, here and after a reload. */
  async post(path, body, key) {
    const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
    return JSON.parse(
      await this.#send(path, {}, { method: "POST", body: JSON.stringify(body), headers }),
    );
  }

  async postText(path, body) {
    const headers = { "Content-Type": "text/plain" };
    return JSON.parse(await this.#send(path, {}, { method: "POST", body, headers }));
  }

  async delete(path, query = {}) {
    const headers = { "Idempotency-Key": randomHex() };
    return JSON.parse(await this.#send(path, query, { method: "DELETE", headers }));
  }

  async eventsAfter(id, after, wait = 0) {
    const found = [];
    for (;;) {
      const { events, version } = await this.get(`games/${id}/events`, {
        after: after + found.length,
        wait,
      });
      found.push(...events);
      if (after + found.length >= version) return found;
    }
  }

  /** A browser has six connections to a host, so only a visible tab holds one open. */
  async awaitEvents(id, after) {
    const changed = new AbortController();
    const interrupt = () => changed.abort();
    const until = { signal: changed.signal };
    document.addEventListener("visibilitychange", interrupt, until);
    this.signal.addEventListener("abort", interrupt, until);
    try {
      this.signal.throwIfAborted();
      const polling = Object.assign(new Client(), this, { signal: changed.signal });
      if (!document.hidden) return await polling.eventsAfter(id, after, this.pollSeconds);
      await pause(Math.min(HIDDEN_POLL_MS, this.tryMs), changed.signal);
    } catch (error) {
      if (error.code === "too_many_streams") await pause(HIDDEN_POLL_MS, changed.signal);
      else if (!changed.signal.aborted) throw error;
    } finally {
      interrupt();
    }
    return this.eventsAfter(id, after);
  }

  async #send(path, query, options) {
    const headers = {
      ...options.headers,
      "Accept-Language": language,
      ...(this.token && { Authorization: `Bearer ${this.token}` }),
    };
    const asked = { ...query, seat: FOR_A_SEAT.test(path) ? this.seat : null };
    const waitsOutLimits = !options.method && this.tryMs < TRY_MS.slow;
    for (let delay = 200, tries = 0; ; delay = Math.min(delay * 2, 3000, this.tryMs / 3), tries++) {
      const given = Object.entries(asked).filter(([, value]) => value != null);
      const url = given.length ? `v1/${path}?${new URLSearchParams(given)}` : `v1/${path}`;
      // Later tries get longer, in case the network is only slow.
      const limitMs = this.tryMs * Math.min(1 + tries / 4, 4) + (asked.wait ?? 0) * 1000;
      const request = { ...options, headers, signal: this.signal };
      const text = await attempt(url, request, limitMs, waitsOutLimits).catch((error) => {
        if (error instanceof Problem) connection.dispatchEvent(new Event("back"));
        throw error;
      });
      this.signal.throwIfAborted();
      connection.dispatchEvent(new Event(text === null ? "lost" : "back"));
      if (text !== null) return text;
      await pause(delay, this.signal);
      // A repeated long poll would say nothing until the next move, though the server is back.
      delete asked.wait;
    }
  }
}
