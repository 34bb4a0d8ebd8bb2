// Says what the page's modules make of each event and action, for test_every_event.py.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const load = (name) => import(pathToFileURL(`${process.argv[2]}/${name}`));
const { actionBehind, actionsIn, unbeatenAfter } = await load("audit/actions.js");
const { movementsOf, OPENINGS } = await load("audit/movements.js");

const { events, words } = JSON.parse(readFileSync(0, "utf8"));
const inPlay = events.filter(({ type }) => !OPENINGS.includes(type));
console.log(
  JSON.stringify({
    movements: Object.fromEntries(inPlay.map((event) => [event.type, movementsOf(event)])),
    recorded: Object.fromEntries(events.map((event) => [event.type, actionBehind(event)?.type])),
    unbeaten: Object.fromEntries(events.map((event) => [event.type, unbeatenAfter(["9H"], event)])),
    signed: words.map((each) => actionsIn(each)[0] ?? null),
  }),
);
