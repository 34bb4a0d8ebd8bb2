// Plays one round against the server's bot: npm ci && npm run build && node dist/play.js [URL]
import { randomUUID } from "node:crypto";
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

type Schemas = components["schemas"];

const api = createClient<paths>({ baseUrl: process.argv[2] ?? "http://127.0.0.1:8000" });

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
const headers = { Authorization: `Bearer ${token}` };

for (let after = 0, over = false; !over; ) {
  const query = { after, wait: 25 };
  const page = ok(await api.GET("/v1/games/{game_id}/events", { params: { path, query }, headers }));
  page.events.forEach(tell);
  after += page.events.length;
  over = page.events.at(-1)?.type === "game_ended";

  const game = ok(await api.GET("/v1/games/{game_id}", { params: { path }, headers }));
  const action = game.you?.legal_actions[0];
  if (action) {
    const body = { ...action, expected_version: game.version };
    ok(await api.POST("/v1/games/{game_id}/actions", { params: { path }, headers, body }));
  }
}
