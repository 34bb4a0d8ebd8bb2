// Checks a game's record, or a file, in this browser, and says what that did and did not prove.

import { ChosenFiles } from "../checking/chosen-files.js";
import { ownSeatFailure, ownSeats, receiptsForFile, seatInRecord } from "../checking/evidence.js";
import { placeOfFailure } from "../checking/failure-place.js";
import { button, download, el, field, fill, linkButton } from "../dom.js";
import { t, tn } from "../i18n/translate.js";
import { linkTo, recordLink } from "../links.js";
import { readJsonFile } from "../record-file.js";
import { receiptsFor, seatsIn } from "../saved.js";
import { REVISION } from "../seating.js";
import { seatsAt } from "../seats/keyring.js";
import { CannotVerify, isSigned, verifyRecord } from "../verify.js";
import { counted } from "../words.js";

const verdict = (kind, title, ...text) => el(`div.verdict.${kind}`, el("h2", title), el("p", text));

const findings = (kind, title, list) =>
  el(
    `section.findings.${kind}`,
    { "aria-label": title },
    el("h3", title),
    el(
      "ul",
      list.map(({ text }) => el("li", text)),
    ),
  );

function withOwnSeats(report, record) {
  if (!report.valid || !ownSeats(record).length) return report;
  const failure = ownSeatFailure(record);
  if (failure) return { failure };
  const text = t(
    "The record has the commitment that this browser saw, and the entropy that it added afterwards.",
  );
  return { ...report, proved: [...report.proved, { check: "entropy", text }] };
}

const isRecord = (value) => typeof value?.game === "string" && Array.isArray(value.events);

/** Those that this browser signs with. It sent them itself, so they are as good as pinned. */
function ownKeys(record) {
  const signing = isRecord(record) ? seatsIn(record.game).filter((held) => held.publicKey) : [];
  const isDealt = signing.length && record.events.some((event) => event?.type === "cards_dealt");
  const pinned = isDealt ? signing : [];
  return Object.fromEntries(pinned.map((held) => [seatInRecord(record, held), held.publicKey]));
}

async function reportOn(record, keys, receipts, players) {
  const { failure, proved, notProved } = withOwnSeats(
    await verifyRecord(record, { keys, receipts, playerKeys: ownKeys(record) }),
    record,
  );
  if (failure) {
    const why = [el("span", { lang: "en" }, failure.message), " ", t("It fails the {check} check.", failure)];
    const report = verdict("bad", t("This record is not valid"), why);
    if (failure.version) report.append(el("p", placeOfFailure(record, failure.version, players)));
    return report;
  }
  const gaps = { events: counted(record.events.length, "event"), game: el("code", record.game) };
  return [
    verdict("good", t("This record checks out"), tn("{events} of game {game}", gaps)),
    findings("proved", t("Proved"), proved),
    findings("unproved", t("Not proved"), notProved),
  ];
}

async function reportOnGame(client, { id, players }) {
  const receipts = receiptsFor(id); // first, since another tab may play on meanwhile
  const text = await client.slowly().getText(`games/${id}/record`);
  const record = await readJsonFile(new Blob([text]));
  if (record.game !== id)
    return verdict(
      "bad",
      t("This record is not valid"),
      t("The server sent the record of another game."),
    );
  return reportOn(record, [], receipts, players);
}

async function reportOnFiles({ records, receiptFiles }, pinnedKey) {
  if (!records.length && !receiptFiles.length) return null;
  if (records.length > 1)
    throw records.find(({ fault }) => fault)?.fault ??
      new CannotVerify(t("Give one record at a time, with any of its receipts."));
  if (!records.length) throw new CannotVerify(t("Those are receipts. Now add their record."));
  const [{ record, name, fault }] = records;
  if (fault) throw fault;
  const key = pinnedKey.trim().toLowerCase();
  if (key && !/^[0-9a-f]{64}$/.test(key))
    throw new CannotVerify(t("A public key is 64 hexadecimal digits."));
  const given = receiptFiles.flatMap(({ receipts }) => receipts);
  const { receipts = [], remarks = [] } = isRecord(record) ? receiptsForFile(record, given) : {};
  return [
    el("p.muted", tn("File: {name}", { name: el("bdi", name) })),
    (await reportOnFalseReceipt(record, receiptFiles)) ??
      (await reportOn(record, key ? [key] : [], receipts)),
    remarks.map((remark) => el("p", remark)),
  ];
}

/** A receipt that nobody signed says nothing of the record. */
async function reportOnFalseReceipt(record, receiptFiles) {
  if (!globalThis.crypto?.subtle) return null;
  for (const { name, receipts } of receiptFiles) {
    const own = receipts.filter(({ game }) => game === record?.game);
    if ((await Promise.all(own.map(isSigned))).every(Boolean)) continue;
    const advice = tn("It is not what a server signed. Remove {name} to check the record.", { name: el("bdi", name) });
    return verdict("bad", t("A receipt is not valid"), advice);
  }
  return null;
}

function gameTools(screen, client, game) {
  const { id } = game;
  const receipts = receiptsFor(id);
  const save = () => download(`durak-${id}-receipts.json`, JSON.stringify(receipts, null, 2));
  return el(
    "div.row",
    recordLink(screen, client, game),
    receipts.length > 0 && button(t("Download my receipts"), save),
    linkButton(t("Replay"), linkTo("replay", id)),
  );
}

function commandFor(id) {
  if (!id) return "durak verify game.json";
  return `durak verify durak-${id}.json${receiptsFor(id).length ? ` --receipt durak-${id}-receipts.json` : ""}`;
}

export async function verifyScreen(screen) {
  const { root, id, signal, fail, setTitle, files: dropped } = screen;
  const [held] = id ? await seatsAt(screen.client, id) : [];
  const client = screen.client.as(held?.token, held?.seat); // a hidden game is only for its players
  const game = id && (await client.get(`games/${id}`, { revision: REVISION }));
  const result = el("div.report", { role: "status" });
  const chosen = new ChosenFiles(() => check([]));
  let newest = null;
  async function show(pending) {
    newest = pending;
    fill(result, el("p.loading", t("Checking…")));
    const report = await pending.catch((error) =>
      error instanceof CannotVerify
        ? verdict("unknown", t("This cannot be checked"), error.message)
        : fail(error),
    );
    if (newest === pending) fill(result, report);
  }
  function check(files) {
    show(chosen.add([...files]).then(() => reportOnFiles(chosen, key.value)));
  }
  const key = el("input", {
    placeholder: t("64 hexadecimal digits"),
    name: "key",
    spellcheck: "false",
    oninput: () => check([]),
  });
  const onchange = ({ target }) => {
    check(target.files);
    target.value = ""; // so that choosing the same file again checks it again
  };
  const ondrop = (event) => {
    event.preventDefault();
    check(event.dataTransfer.files);
  };

  setTitle(t("Verify"));
  // A file may be dropped anywhere, and must then join those before it.
  if (!id) document.body.addEventListener("drop", ondrop, { signal });
  const chooser = el("input", { type: "file", multiple: true, onchange });
  const page = el(
    "section.panel.narrow.verify",
    el(
      "div",
      el("h1", t("Verify a game")),
      el("p.muted", t("The check runs in this browser. A file that you choose is not sent anywhere.")),
    ),
    !id && [
      el(
        "label.drop",
        chooser,
        el("b", t("Drop a record here, or choose a file")),
        el("small", t("Add its receipts too, if you saved any.")),
      ),
      chosen.element,
      field(t("The signer’s public key, if you know it"), key),
    ],
    result,
    id && gameTools(screen, client, game),
    el(
      "p",
      t(
        "This page holds no rules, and it came from a server. To check every move too, with a program that you installed yourself:",
      ),
    ),
    el("pre", commandFor(id)),
    el(
      "p.muted",
      t(
        "A key that this page keeps is within reach of the server’s code, so the operator could sign moves with it. To keep your key to yourself, use durak play.",
      ),
    ),
    id && el("p", el("a", { href: "#/verify" }, t("Check a saved file instead"))),
    !id && el("p", el("a", { href: "#/check" }, t("Check a written game"))),
  );
  fill(root, page);
  if (id) show(reportOnGame(client, game));
  else if (dropped.length) check(dropped);
}
