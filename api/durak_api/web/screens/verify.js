// Checks a game's record, or a file, in this browser, and says what that did and did not prove.

import { button, download, el, field, fill, linkButton } from "../dom.js";
import { linkTo, recordLink } from "../links.js";
import { readJsonFile } from "../record-file.js";
import { receiptsFor, seatsIn } from "../saved.js";
import { CannotVerify, verifyRecord } from "../verify.js";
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

/** Only the browser that joined knows which commitment it saw and which entropy it sent. */
function withOwnSeats(report, { game, events }) {
  const seats = seatsIn(game);
  if (!report.valid || !seats.length) return report;
  for (const { seat, entropy, commitment } of seats) {
    const joined = events.find(({ type, data }) => type === "player_joined" && data.seat === seat);
    if (events[0].data.commitment !== commitment) {
      return {
        failure: {
          check: "seed",
          version: 1,
          message: "This is not the commitment that you saw before joining.",
        },
      };
    }
    if (joined?.data.entropy !== entropy) {
      return {
        failure: {
          check: "shuffle",
          version: joined?.version,
          message: "The entropy that this browser sent is not in the record.",
        },
      };
    }
  }
  const text =
    "The record has the commitment that this browser saw, and the entropy that it added afterwards.";
  return { ...report, proved: [...report.proved, { check: "entropy", text }] };
}

async function reportOn(record, keys, givenReceipts) {
  const receipts = [
    ...givenReceipts,
    ...(typeof record?.game === "string" ? receiptsFor(record.game) : []),
  ];
  const { failure, proved, notProved } = withOwnSeats(
    await verifyRecord(record, { keys, receipts }),
    record,
  );
  if (failure) {
    const where = failure.version ? `The first bad version is ${failure.version}, in` : "It fails";
    return verdict(
      "bad",
      "This record is not valid",
      `${where} the ${failure.check} check. ${failure.message}`,
    );
  }
  return [
    verdict(
      "good",
      "This record checks out",
      `${counted(record.events.length, "event")} of game `,
      el("code", record.game),
    ),
    findings("proved", "Proved", proved),
    findings("unproved", "Not proved", notProved),
  ];
}

async function reportOnGame(client, id) {
  const record = await readJsonFile(new Blob([await client.getText(`games/${id}/record`)]));
  if (record.game !== id)
    return verdict(
      "bad",
      "This record is not valid",
      "The server sent the record of another game.",
    );
  return reportOn(record, [], []);
}

async function reportOnFiles(files, pinnedKey) {
  const key = pinnedKey.trim().toLowerCase();
  if (key && !/^[0-9a-f]{64}$/.test(key))
    throw new CannotVerify("A public key is 64 hexadecimal digits.");
  const documents = await Promise.all(files.map(readJsonFile));
  const isReceipts = (value) => [value].flat().every((item) => item?.signature);
  const records = documents.filter((value) => !isReceipts(value));
  if (records.length !== 1)
    throw new CannotVerify("Give one record at a time, with any of its receipts.");
  const name = files[documents.indexOf(records[0])].name;
  return [
    el("p.muted", "File: ", el("bdi", name)),
    await reportOn(records[0], key ? [key] : [], documents.filter(isReceipts).flat()),
  ];
}

function gameTools(id) {
  const receipts = receiptsFor(id);
  const save = () => download(`durak-${id}-receipts.json`, JSON.stringify(receipts, null, 2));
  return el(
    "div.row",
    recordLink(id),
    receipts.length > 0 && button("Download my receipts", save),
    linkButton("Replay", linkTo("replay", id)),
  );
}

function commandFor(id) {
  if (!id) return "durak verify game.json";
  return `durak verify durak-${id}.json${receiptsFor(id).length ? ` --receipt durak-${id}-receipts.json` : ""}`;
}

export function verifyScreen({ root, id, client, fail, setTitle, files: dropped }) {
  const result = el("div.report", { role: "status" });
  let [files, newest] = [dropped, null];
  async function show(pending) {
    newest = pending;
    fill(result, el("p.loading", "Checking…"));
    const report = await pending.catch((error) =>
      error instanceof CannotVerify
        ? verdict("unknown", "This cannot be checked", error.message)
        : fail(error),
    );
    if (newest === pending) fill(result, report);
  }
  function check(chosen) {
    files = [...chosen];
    if (files.length) show(reportOnFiles(files, key.value));
  }
  const key = el("input", {
    placeholder: "64 hexadecimal digits",
    spellcheck: "false",
    onchange: () => check(files),
  });
  const onchange = ({ target }) => {
    check(target.files);
    target.value = ""; // so that choosing the same file again checks it again
  };
  const ondrop = (event) => {
    event.preventDefault();
    check(event.dataTransfer.files);
  };

  setTitle("Verify");
  const chooser = el("input", { type: "file", multiple: true, onchange });
  const page = el(
    "section.panel.narrow.verify",
    !id && { ondrop },
    el(
      "div",
      el("h1", "Verify a game"),
      el("p.muted", "The check runs in this browser. A file that you choose is not sent anywhere."),
    ),
    !id && [
      el(
        "label.drop",
        chooser,
        el("b", "Drop a record here, or choose a file"),
        el("small", "Add its receipts too, if you saved any."),
      ),
      field("The signer’s public key, if you know it", key),
    ],
    result,
    id && gameTools(id),
    el(
      "p",
      "This page holds no rules, and it came from a server. To check every move too, with a program that you installed yourself:",
    ),
    el("pre", commandFor(id)),
    id && el("p", el("a", { href: "#/verify" }, "Check a saved file instead")),
  );
  fill(root, page);
  if (id) show(reportOnGame(client, id));
  else check(files);
}
