// One sentence on the page: what is typed, what the server has, and any conflict between them.

import { insertText, isComposing } from "../shared/keys.js";
import { marksOf, reflect } from "./mirror.js";
import { Stopwatch } from "./stopwatch.js";

const lines = new WeakMap();
const STATES = ["state", "kind", "stop", "read"];
const PARTS = [".line-source", ".line-notes", ".line-state", ".line-reading", ".line-cells"];

export class Line {
  /** The line that holds `node`, if any. */
  static around(node) {
    const element = (node?.closest ? node : node?.parentElement)?.closest(".line");
    if (element && !lines.has(element)) lines.set(element, new Line(element));
    return element ? lines.get(element) : null;
  }

  stopwatch = new Stopwatch();
  /** How the text came to change, when it was not by typing. */
  cause = {};
  /** A save that the server has not answered. It is sent again unchanged, under the same id. */
  unanswered = null;
  /** The other person's text and its version, until one of the two is chosen. */
  conflict = null;
  /** When a text that may have been read on this page was replaced by another. */
  replacedAt = null;

  constructor(element) {
    this.element = element;
    this.field = element.querySelector(".line-target textarea");
    this.mirror = element.querySelector(".mirror");
    this.drawer = element.querySelector(".line-drawer");
    this.url = `${element.closest("#editor").dataset.sentencesUrl}${element.dataset.id}/`;
    this.version = element.dataset.version;
    this.stored = this.field.defaultValue;
  }

  get isUnsaved() {
    return this.field.value !== this.stored || this.unanswered !== null || "via" in this.cause;
  }

  /** Its flags, by check and place in the English, which stay the same while one types. */
  get findings() {
    return [...this.element.querySelectorAll("[data-finding]")].map((it) => it.dataset.finding);
  }

  /** The next save, or the unanswered one again. */
  nextSave() {
    if (!this.unanswered) {
      const id = Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) =>
        part.toString(36),
      );
      this.unanswered = {
        save_id: id.join("-"),
        text: this.field.value,
        base: this.version,
        editing_ms: this.stopwatch.take(),
        ...this.cause,
      };
      this.cause = {};
    }
    return this.unanswered;
  }

  /** Take the server's answer to `nextSave()`. A refused text stays unsaved. */
  answered({ error, conflict, version }) {
    const { text } = this.unanswered;
    this.unanswered = null;
    this.say(error);
    if (error) return;
    this.stored = text;
    this.#showConflict(conflict);
    if (!conflict) this.version = version;
  }

  /** Show the server's rendering of this line, without touching text that is being typed. */
  refresh(fresh) {
    for (const name of STATES) {
      if (name in fresh.dataset) this.element.dataset[name] = fresh.dataset[name];
      else delete this.element.dataset[name];
    }
    for (const part of PARTS) {
      const [old, next] = [this.element, fresh].map((line) => line.querySelector(part));
      if (old.innerHTML === next.innerHTML) continue;
      if (old.contains(document.activeElement)) this.field.focus();
      old.replaceChildren(...next.childNodes);
    }
    const freshField = fresh.querySelector(".line-target textarea");
    this.field.setAttribute("aria-invalid", freshField.getAttribute("aria-invalid"));
    if (!this.isUnsaved && !this.conflict && !isComposing(this.field)) {
      const wasInView = this.element.getBoundingClientRect().top < window.innerHeight;
      const isReplaced = this.stored && this.stored !== freshField.defaultValue;
      if (isReplaced && wasInView) this.replacedAt = performance.now();
      this.#adopt(freshField.defaultValue, fresh.dataset.version);
    }
    const { dataset } = this.element;
    if ("read" in dataset || dataset.state === "withheld") this.replacedAt = null;
    if (this.replacedAt && "covered" in dataset) dataset.stop = "replaced";
    this.mirror.replaceChildren(...fresh.querySelector(".mirror").childNodes);
    reflect(this.mirror, this.field.value);
  }

  resolveConflict(keepMine) {
    const { text, version, gone } = this.conflict;
    this.#showConflict(null);
    this.version = version;
    if (keepMine) this.cause = { via: "edit" };
    else this.#adopt(text, version);
    if (gone) this.element.remove();
    else this.field.focus();
  }

  /** Replace the whole text with a suggestion or an earlier version. */
  take(text, via) {
    this.cause = { via };
    insertText(this.field, text, 0, this.field.value.length);
  }

  /** Put a reading in the place of its slot's Chinese, or at the caret if that is missing. */
  chooseReading({ slot, key, reading }) {
    const marks = this.marksOfSlot(slot);
    const caret = this.field.selectionEnd;
    this.cause = { via: "reading", reading_key: key, reading };
    insertText(this.field, reading, marks[0]?.start ?? caret, marks.at(-1)?.end ?? caret);
  }

  marksOfSlot(slot) {
    return marksOf(this.mirror).filter(({ node }) => node.dataset.slot === slot);
  }

  /** Focus the text, with the caret after the first flagged word. */
  enter() {
    this.element.closest("details")?.setAttribute("open", "");
    const isFlagged = ({ node }) => node.matches("[data-severity], [data-doubtful]");
    const caret = marksOf(this.mirror).find(isFlagged)?.end ?? this.field.value.length;
    // An on-screen keyboard would cover the row that is to be read.
    const isTouch = matchMedia("(pointer: coarse)").matches;
    (isTouch ? this.element : this.field).focus({ preventScroll: true });
    if (!isTouch) this.field.setSelectionRange(caret, caret);
    this.element.scrollIntoView({ block: "center" });
  }

  say(problem) {
    this.element.querySelector(".line-problem").textContent = problem ?? "";
  }

  #adopt(text, version) {
    if (this.field.value !== text) this.field.value = text;
    this.stored = text;
    this.version = version;
    reflect(this.mirror, text);
  }

  #showConflict(conflict) {
    this.conflict = conflict ?? null;
    this.element.querySelector(".line-conflict").innerHTML = conflict?.html ?? "";
  }
}
