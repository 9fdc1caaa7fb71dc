// Saves as one types. Unsaved text lives only in its field: patient text goes to no browser storage.

import { isComposing } from "../shared/keys.js";
import { Interrupted } from "./link.js";

const PAUSE_MS = 600;
const LONGEST_WAIT_MS = 4000;
const RETRY_MS = 3000;

/** Dispatches "change" whenever there may be more or less to save. */
export class Autosave extends EventTarget {
  #rows;
  #waiting = new Set();
  #timer = null;
  #waitingSince = null;

  constructor(rows) {
    super();
    this.#rows = rows;
  }

  get hasUnsaved() {
    return [...this.#waiting].some((line) => line.isUnsaved);
  }

  changed(line) {
    this.#waiting.add(line);
    this.#waitingSince ??= performance.now();
    const left = this.#waitingSince + LONGEST_WAIT_MS - performance.now();
    this.#flushIn(Math.min(PAUSE_MS, left));
    this.dispatchEvent(new Event("change"));
  }

  /** Save everything now. Resolves to whether the server has it all. */
  async flush() {
    clearTimeout(this.#timer);
    this.#waitingSince = null;
    try {
      for (const line of [...this.#waiting]) await this.#save(line);
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      this.#flushIn(RETRY_MS);
    }
    this.dispatchEvent(new Event("change"));
    return !this.hasUnsaved;
  }

  #save(line) {
    // Looked at only when its turn comes: a second click on Save then finds nothing to send.
    return this.#rows.inTurn(async (post) => {
      while (line.isUnsaved && !isComposing(line.field)) {
        const isRetry = line.unanswered !== null;
        await post(`${line.url}save/`, line.nextSave(), (answer) => line.answered(answer));
        if (!isRetry) break;
      }
      if (!line.isUnsaved) this.#waiting.delete(line);
    });
  }

  #flushIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), milliseconds);
  }
}
