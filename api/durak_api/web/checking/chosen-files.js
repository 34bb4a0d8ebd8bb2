// @ts-check
// The files on the verify screen: one record, and any receipts. All are listed, and can be removed.

import { button, el, fill } from "../dom.js";
import { counted, t } from "../i18n/translate.js";
import { readJsonFile } from "../record-file.js";
import { CannotVerify, canonical } from "../verify.js";

/** @import { Receipt } from "../contract.js" */
/** @typedef {{ name: string, record?: unknown, fault?: Error }} RecordFile */
/** @typedef {{ name: string, receipts: Receipt[] }} ReceiptFile */

/**
 * Whatever is not receipts stands in the record's place, so that no earlier verdict outlives it.
 * @param {File} file
 * @returns {Promise<RecordFile | ReceiptFile>}
 */
async function read(file) {
  const { name } = file;
  try {
    const value = await readJsonFile(file);
    const items = [value].flat();
    if (!items.length) throw new CannotVerify(t("The file holds no record and no receipts."));
    return items.every((item) => item?.signature && typeof item.game === "string")
      ? { name, receipts: items }
      : { name, record: value };
  } catch (error) {
    if (error instanceof CannotVerify) return { name, fault: error };
    if (!(error instanceof DOMException)) throw error;
    return { name, fault: new CannotVerify(t("The browser could not read that file.")) };
  }
}

export class ChosenFiles {
  element = el("ul.files", { "aria-label": t("Chosen files") });
  /** @type {RecordFile[]} more than one only if they came together */
  records = [];
  /** @type {ReceiptFile[]} */
  receiptFiles = [];
  #onRemoved;
  #reading = Promise.resolve();

  /** @param {() => void} onRemoved */
  constructor(onRemoved) {
    this.#onRemoved = onRemoved;
  }

  /**
   * In the order of the calls, however long each file takes to read.
   * @param {File[]} files
   */
  add(files) {
    this.#reading = this.#reading.then(async () => {
      const all = await Promise.all(files.map(read));
      const records = all.filter((file) => !("receipts" in file));
      if (records.length) this.records = records;
      const receiptFiles = [...this.receiptFiles, ...all.filter((file) => "receipts" in file)];
      const byContent = new Map(receiptFiles.map((file) => [canonical(file.receipts), file]));
      this.receiptFiles = [...byContent.values()];
      this.#draw();
    });
    return this.#reading;
  }

  /** @param {RecordFile | ReceiptFile} file */
  #remove(file) {
    this.records = this.records.filter((each) => each !== file);
    this.receiptFiles = this.receiptFiles.filter((each) => each !== file);
    this.#draw();
    this.#onRemoved();
  }

  #draw() {
    const rows = [...this.records, ...this.receiptFiles].map((file) =>
      el(
        "li",
        el("bdi.name", file.name),
        "receipts" in file && el("span.tag", counted(file.receipts.length, "receipt")),
        button(t("Remove"), () => this.#remove(file), "quiet"),
      ),
    );
    fill(this.element, rows);
  }
}
