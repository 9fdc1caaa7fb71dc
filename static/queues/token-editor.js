// A one-line editor in which a slot is a token that behaves as one character.
//
// Its text is a plain string in which each token is one Unicode noncharacter. The browser does
// the typing, so that input methods work; the page is never redrawn while one is composing.

import { bindKeys, isComposing } from "../shared/keys.js";

const FIRST_MARK = 0xfdd0;
const MARK = /[\ufdd0-\ufdef]/;
const UNWANTED = /[\ufdd0-\ufdef\u200b\ufeff]/g;

export class TokenEditor {
  #root;
  #slots;
  #onChange;
  #selection = [0, 0];
  #history = [{ text: "", caret: 0 }];
  #step = 0;

  /** `slots` are `{name: "DIAGNOSIS1", label: "診斷1", slotClass: "DIAGNOSIS"}`. */
  constructor(root, slots, onChange) {
    this.#root = root;
    this.#slots = slots;
    this.#onChange = onChange;
    root.addEventListener("beforeinput", (event) => this.#beforeInput(event));
    root.addEventListener("input", (event) => event.isComposing || this.#typed());
    root.addEventListener("compositionend", () => this.#typed());
    root.addEventListener("focusout", () => this.#readSelection());
    root.addEventListener("click", (event) => this.#caretBesideToken(event));
    root.addEventListener("copy", (event) => this.#copy(event));
    root.addEventListener("cut", (event) => this.#copy(event) && this.#replaceSelection(""));
    root.addEventListener("paste", (event) => {
      event.preventDefault();
      this.#replaceSelection(this.#fromNotation(event.clipboardData.getData("text/plain")));
    });
    bindKeys(root, {
      ArrowLeft: () => this.#stepOverToken(-1),
      ArrowRight: () => this.#stepOverToken(1),
      "Ctrl+Z": () => this.#travel(-1),
      "Ctrl+Y": () => this.#travel(1),
      "Ctrl+Shift+Z": () => this.#travel(1),
    });
  }

  /** Text and slots, in order. */
  get parts() {
    return this.#split(this.#text);
  }

  /** The translation as the server reads it: `在 DATE 接受 SURGERY`. */
  get notation() {
    return this.#toNotation(this.#text);
  }

  set notation(value) {
    this.finishComposing();
    this.#replaceSelection(this.#fromNotation(value), [0, Infinity]);
  }

  /** Show the first text, without taking the focus. */
  start(value) {
    const text = this.#fromNotation(value);
    this.#draw(text);
    this.#history = [{ text, caret: text.length }];
    this.#selection = [text.length, text.length];
    // A click that came before this script put the caret in a field that was still empty.
    if (document.activeElement === this.#root) this.#select(text.length);
  }

  insert(slot) {
    this.finishComposing();
    this.#replaceSelection(this.#markOf(slot));
  }

  focus() {
    const [start, end] = this.#readSelection();
    this.#root.focus();
    this.#select(start, end);
  }

  get #text() {
    return this.#textOf(this.#root);
  }

  #textOf(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data.replaceAll("\u00a0", " ");
    return node.dataset?.mark ?? [...node.childNodes].map((child) => this.#textOf(child)).join("");
  }

  #markOf(slot) {
    return String.fromCharCode(FIRST_MARK + this.#slots.indexOf(slot));
  }

  #split(text) {
    return text
      .split(new RegExp(`(${MARK.source})`))
      .filter(Boolean)
      .map((piece) => (MARK.test(piece) ? this.#slots[piece.charCodeAt(0) - FIRST_MARK] : piece));
  }

  #toNotation(text) {
    return this.#split(text)
      .map((part) => part.name ?? part)
      .join(" ");
  }

  #fromNotation(value) {
    return value
      .replace(UNWANTED, "")
      .replace(/\s+/g, " ")
      .replace(/ ?\b([A-Z]+\d*)\b ?/g, (written, name) => {
        const slot = this.#slots.find((candidate) => candidate.name === name);
        return slot ? this.#markOf(slot) : written;
      });
  }

  #draw(text) {
    const nodes = this.#split(text).map((part) => {
      if (typeof part === "string") return part;
      const token = document.createElement("span");
      token.className = "token";
      token.dataset.class = part.slotClass;
      token.contentEditable = "false";
      token.dataset.mark = this.#markOf(part);
      token.textContent = part.label;
      return token;
    });
    this.#root.replaceChildren(...nodes);
  }

  /** The selection as offsets into the text; the last one known, while the focus is elsewhere. */
  #readSelection() {
    const selection = getSelection();
    const range = selection.rangeCount ? selection.getRangeAt(0) : null;
    if (range && this.#root.contains(range.commonAncestorContainer)) {
      this.#selection = [
        this.#offsetOf(range.startContainer, range.startOffset),
        this.#offsetOf(range.endContainer, range.endOffset),
      ];
    }
    return this.#selection;
  }

  #offsetOf(node, offset) {
    const before = new Range();
    before.setStart(this.#root, 0);
    before.setEnd(node, offset);
    return this.#textOf(before.cloneContents()).length;
  }

  #pointAt(offset) {
    let left = offset;
    for (const [index, node] of [...this.#root.childNodes].entries()) {
      const { length } = this.#textOf(node);
      if (node.nodeType === Node.TEXT_NODE && left <= length) return [node, left];
      if (left === 0) return [this.#root, index];
      left -= length;
    }
    return [this.#root, this.#root.childNodes.length];
  }

  #select(start, end = start) {
    this.#selection = [start, end];
    getSelection().setBaseAndExtent(...this.#pointAt(start), ...this.#pointAt(end));
  }

  #replaceSelection(inserted, [start, end] = this.#readSelection()) {
    const text = this.#text;
    this.#root.focus();
    this.#change(text.slice(0, start) + inserted + text.slice(end), start + inserted.length);
  }

  #change(text, caret) {
    this.#draw(text);
    this.#select(caret);
    this.#remember(text, caret);
  }

  #typed() {
    const text = this.#text;
    const [, caret] = this.#readSelection();
    // Browsers leave a line break in an emptied field, and may wrap text in tags of their own.
    if (this.#root.querySelector(":not([data-mark])")) this.#change(text, caret);
    else this.#remember(text, caret);
  }

  #remember(text, caret) {
    if (text !== this.#history[this.#step].text) {
      this.#step += 1;
      this.#history.splice(this.#step, Infinity, { text, caret });
    }
    this.#onChange();
  }

  /** The browser's own undo knows nothing of tokens. */
  #travel(steps) {
    const state = this.#history[this.#step + steps];
    if (!state) return;
    this.#step += steps;
    this.#change(state.text, state.caret);
  }

  /** Leaving the field is the one way for a page to make an input method confirm its text. */
  finishComposing() {
    if (isComposing(this.#root)) this.#root.blur();
  }

  #beforeInput(event) {
    const type = event.inputType;
    if (event.isComposing) return;
    if (/^(format|insert(Paragraph|LineBreak|FromDrop)|deleteByDrag|history)/.test(type)) {
      event.preventDefault();
      if (type.startsWith("history")) this.#travel(type === "historyUndo" ? -1 : 1);
      return;
    }
    const direction = { deleteContentBackward: -1, deleteContentForward: 1 }[type];
    const token = direction && this.#tokenBesideCaret(direction);
    if (token) {
      event.preventDefault();
      this.#replaceSelection("", token);
    }
  }

  #tokenBesideCaret(direction) {
    const [start, end] = this.#readSelection();
    const index = direction < 0 ? start - 1 : start;
    return start === end && MARK.test(this.#text[index] ?? "") ? [index, index + 1] : null;
  }

  #stepOverToken(direction) {
    const token = this.#tokenBesideCaret(direction);
    if (token) this.#select(token[direction < 0 ? 0 : 1]);
    return Boolean(token);
  }

  #caretBesideToken(event) {
    const token = event.target.closest("[data-mark]");
    if (!token) return;
    const box = token.getBoundingClientRect();
    const after = event.clientX > box.left + box.width / 2;
    this.#root.focus();
    this.#select(this.#offsetOf(this.#root, [...this.#root.childNodes].indexOf(token) + after));
  }

  #copy(event) {
    const [start, end] = this.#readSelection();
    event.preventDefault();
    event.clipboardData.setData("text/plain", this.#toNotation(this.#text.slice(start, end)));
    return start < end;
  }
}
