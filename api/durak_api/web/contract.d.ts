// Names for the types that the checks generate from openapi.yaml. Browsers never load this file.

import type { components } from "durak-openapi";

type Schemas = components["schemas"];
export type Game = Schemas["Game"];
export type Rules = Schemas["Rules"];
export type Action = Schemas["Action"];
export type ActionRequest = Schemas["ActionRequest"];
export type GameEvent = Schemas["Event"];
export type Joined = Schemas["Joined"];
export type ListedGame = Schemas["ListedGame"];
export type KeyringGame = Schemas["KeyringGame"];
export type NewGame = Schemas["NewGame"];
export type Joiner = Schemas["Joiner"];
export type Mistake = Schemas["Mistake"];
export type Receipt = Schemas["Receipt"];
export type CheckReport = Schemas["CheckReport"];
export type Replies = {
  acted: Schemas["Acted"];
  analysis: Schemas["Analysis"];
  events: Schemas["EventList"];
  feedPage: Schemas["FeedPage"];
  keyring: Schemas["Keyring"];
  keyringGames: Schemas["KeyringGameList"];
  rematch: Schemas["Rematch"];
  stats: Schemas["KeyringStats"];
};

/** A seat that this browser can act for. `token` is the seat's own, or a keyring's. */
export type Held = {
  seat: number;
  token: string;
  entropy?: string;
  commitment?: string;
  publicKey?: string;
  isOnKeyring?: boolean;
};

/** What `api.js` offers. The caller states which reply of the contract it expects. */
export interface Api {
  signal: AbortSignal;
  as(token?: string, seat?: number): Api;
  slowly(): Api;
  get<Reply>(path: string, query?: Record<string, unknown>): Promise<Reply>;
  getText(path: string, query?: Record<string, unknown>): Promise<string>;
  post<Reply>(path: string, body: unknown, key: string): Promise<Reply>;
  postText<Reply>(path: string, text: string): Promise<Reply>;
  delete<Reply>(path: string, query?: Record<string, unknown>): Promise<Reply>;
}

/** Where a refusal is told: an element to fill, or a message that goes by itself. */
export type Speaker = HTMLElement | { say(words: unknown): void };

/** What `main.js` gives each screen. */
export interface Screen {
  root: HTMLElement;
  id: string;
  invitation?: string;
  client: Api;
  query: URLSearchParams;
  signal: AbortSignal;
  fail(error: unknown): void;
  guard(work: (event?: Event) => unknown, notice?: Speaker): (event?: Event) => Promise<void>;
  restart(): void;
  setTitle(title: string): void;
}
