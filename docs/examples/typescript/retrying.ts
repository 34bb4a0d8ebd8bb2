// A fetch that carries on through lost replies and restarts, and takes effect once.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

const MOST_TRIES = 10;
const SECONDS_PER_TRY = 5;
const WORTH_RETRYING = [429, 502, 503, 504];

export async function retryingFetch(request: Request): Promise<Response> {
  // Every try carries the same key, so a repeat gets the first outcome.
  if (request.method !== "GET") request.headers.set("Idempotency-Key", randomUUID());

  for (let tries = 1; ; tries++) {
    let seconds = Math.random() * 0.05 * 2 ** tries;
    try {
      const reply = await tryOnce(request);
      if (!WORTH_RETRYING.includes(reply.status) || tries === MOST_TRIES) return reply;
      seconds += Number(reply.headers.get("Retry-After")) || 0;
    } catch (error) {
      if (tries === MOST_TRIES) throw error;
    }
    await sleep(seconds * 1000);
  }
}

async function tryOnce(request: Request): Promise<Response> {
  const longPoll = Number(new URL(request.url).searchParams.get("wait"));
  const signal = AbortSignal.timeout((SECONDS_PER_TRY + longPoll) * 1000);
  const reply = await fetch(request.clone(), { signal });
  await reply.clone().arrayBuffer(); // a connection may also break within the body
  return reply;
}
