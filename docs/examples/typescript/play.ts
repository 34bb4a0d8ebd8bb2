// Plays one round against the server's bot: npm ci && npm run build && node dist/play.js [URL]
import { randomUUID } from "node:crypto";
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";
import { retryingFetch } from "./retrying.js";

type Schemas = components["schemas"];

const baseUrl = process.argv[2] ?? "http://127.0.0.1:8000";
const api = createClient<paths>({ baseUrl, fetch: retryingFetch });

function ok<T>(reply: { data?: T; error?: Schemas["Problem"] }): T {
  if (reply.data === undefined) throw new Error(`${reply.error?.code}: ${reply.error?.detail}`);
  return reply.data;
}

function tell(event: Schemas["Event"]): void {
  // Checking `type` narrows `data`.
  if (event.type === "attacked") console.log(`Seat ${event.data.seat} attacks: ${event.data.card}`);
  if (event.type === "game_ended") console.log(`Winners: ${event.data.winners}`);
}

const created = ok(await api.POST("/v1/games", { body: { rules: { points_to_win: 1 } } }));
const path = { game_id: created.id };
const me = { name: "TypeScript", entropy: randomUUID(), commitment: created.commitment };
const { token } = ok(await api.POST("/v1/games/{game_id}/players", { params: { path }, body: me }));
ok(await api.POST("/v1/games/{game_id}/players", { params: { path }, body: { bot: "steady" } }));
const seat = { headers: { Authorization: `Bearer ${token}` }, params: { path } };

let told = 0; // the version of the last event that was told
for (;;) {
  const game = ok(await api.GET("/v1/games/{game_id}", seat));
  if (game.version < told) told = 0; // the server has lost events, as in a failover
  if (game.status === "finished" && told === game.version) break;

  const action = game.you?.legal_actions[0];
  if (action) {
    const body = { ...action, expected_version: game.version };
    const reply = await api.POST("/v1/games/{game_id}/actions", { ...seat, body });
    if (reply.error?.code !== "stale_version") ok(reply); // if it is stale, look again
  }

  const params = { path, query: { after: told, wait: action ? 0 : 25 } };
  const page = ok(await api.GET("/v1/games/{game_id}/events", { ...seat, params }));
  page.events.forEach(tell);
  told += page.events.length;
}
