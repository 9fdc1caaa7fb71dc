// Going through the rows that need a person: errors, warnings and what must be read.

import { Line } from "./line.js";

const LONGEST_WAIT_MS = 1500; // For the checks of what was just typed.
const TIME_TO_NOTICE_MS = 1500;

export class Reading {
  #rows;
  #autosave;

  constructor(rows, autosave) {
    this.#rows = rows;
    this.#autosave = autosave;
    rows.addEventListener("update", () => this.#count());
    this.#count();
  }

  /** Mark `line` as read and go to the next stop, unless saving it brings up something new. */
  async next(line) {
    if (line && !line.field.readOnly) {
      if (line.isUnsaved && !(await this.#savesCleanly(line))) return;
      if (line.replacedAt && performance.now() - line.replacedAt < TIME_TO_NOTICE_MS) return;
      this.#confirm(line);
    }
    const { elements } = this.#rows;
    const at = elements.indexOf(line?.element);
    const onward = [...elements.slice(at + 1), ...elements.slice(0, at + 1)];
    const stop = onward.find(({ dataset }) => "stop" in dataset);
    if (stop && !this.#rows.root.dataset.release) Line.around(stop).enter();
    else document.getElementById("primary-action").focus();
  }

  previous(line) {
    const { elements } = this.#rows;
    const before = line ? elements.slice(0, elements.indexOf(line.element)) : elements;
    Line.around(before.findLast((it) => it.matches("[data-stop], [data-read]")))?.enter();
  }

  async #savesCleanly(line) {
    const [seen, focused] = [line.findings, document.activeElement];
    const patience = new Promise((done) => setTimeout(done, LONGEST_WAIT_MS));
    await Promise.race([this.#autosave.flush(), patience]);
    if (document.activeElement !== focused || line.conflict) return false;
    const hasError = line.element.dataset.state === "error";
    return line.isUnsaved || (!hasError && line.findings.every((it) => seen.includes(it)));
  }

  #confirm(line) {
    const { dataset } = line.element;
    const isSettled = "read" in dataset || !["clean", "warning"].includes(dataset.state);
    if (isSettled || line.isUnsaved || line.conflict) return;
    line.replacedAt = null;
    delete dataset.stop;
    this.#count();
    // If this is lost, the row is listed as unread before release.
    this.#rows.send(`${line.url}confirm/`, { base: line.version }).catch(() => {});
  }

  #count() {
    const { root } = this.#rows;
    const left = root.querySelectorAll(".line[data-stop]").length;
    root.dataset.stops = left;
    root.querySelector(".stops-left").textContent = left;
  }
}
