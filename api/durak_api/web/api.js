// The public API, as any other client would use it.

import { toHex } from "./bytes.js";

const POLL_SECONDS = 25;
const HIDDEN_POLL_MS = 3000;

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

/** Gives the reply, or null if it was lost or the server asks for another try. */
async function attempt(url, options) {
  let reply, text;
  try {
    reply = await fetch(url, options);
    text = await reply.text();
  } catch {
    options.signal.throwIfAborted();
    return null;
  }
  if ([502, 503, 504].includes(reply.status)) return null;
  const ahead = Date.parse(reply.headers.get("Date")) + 500 - Date.now();
  if (Math.abs(ahead - serverAheadMs) > 2000) serverAheadMs = ahead;
  if (reply.ok) return text;
  const isExplained = reply.headers.get("Content-Type")?.includes("problem+json");
  throw new Problem(
    isExplained ? JSON.parse(text) : { detail: `The server answered ${reply.status}.` },
  );
}

/** Requests for one screen and seat. All of them stop when `signal` aborts. */
export class Client {
  constructor(signal, token) {
    this.signal = signal;
    this.token = token;
  }

  async get(path, query) {
    return JSON.parse(await this.getText(path, query));
  }

  getText(path, query = {}) {
    const given = Object.entries(query).filter(([, value]) => value != null);
    return this.#send(given.length ? `${path}?${new URLSearchParams(given)}` : path, {});
  }

  /** `key` makes it safe to repeat the request, here and after a reload. */
  async post(path, body, key) {
    const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
    return JSON.parse(
      await this.#send(path, { method: "POST", body: JSON.stringify(body), headers }),
    );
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
      if (!document.hidden)
        return await new Client(changed.signal, this.token).eventsAfter(id, after, POLL_SECONDS);
      await pause(HIDDEN_POLL_MS, changed.signal);
    } catch (error) {
      if (error.code === "too_many_streams") await pause(HIDDEN_POLL_MS, changed.signal);
      else if (!changed.signal.aborted) throw error;
    } finally {
      interrupt();
    }
    return this.eventsAfter(id, after);
  }

  async #send(path, options) {
    const headers = {
      ...options.headers,
      ...(this.token && { Authorization: `Bearer ${this.token}` }),
    };
    for (let delay = 200; ; delay = Math.min(delay * 2, 3000)) {
      const text = await attempt(`v1/${path}`, { ...options, headers, signal: this.signal });
      this.signal.throwIfAborted();
      connection.dispatchEvent(new Event(text === null ? "lost" : "back"));
      if (text !== null) return text;
      await pause(delay, this.signal);
      // A repeated long poll would say nothing until the next move, though the server is back.
      path = path.replace(/&wait=\d+/, "");
    }
  }
}
