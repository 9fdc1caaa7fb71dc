// Brings queues/_editor.html to life: token buttons, their keys, and the live preview.

import { bindKeys } from "../shared/keys.js";
import { TokenEditor } from "./token-editor.js";

const LATIN = /[A-Za-z0-9]/;

export class PatternEditor {
  #root;
  #slots;

  constructor(root, { onEnter, onChange = () => {} }) {
    this.#root = root;
    this.#slots = [...root.querySelectorAll("button.token")].map((button) => ({
      ...button.dataset,
      slotClass: button.dataset.class,
      button,
    }));
    const field = root.querySelector(".token-input");
    this.tokens = new TokenEditor(field, this.#slots, () => {
      this.#show();
      this.refuse("");
      onChange();
    });

    const shortcuts = {};
    this.#slots.forEach((slot, index) => {
      const insert = () => this.tokens.insert(slot);
      // The field keeps the focus, and with it the caret and a tablet's keyboard.
      slot.button.addEventListener("mousedown", (event) => event.preventDefault());
      slot.button.addEventListener("click", insert);
      shortcuts[`Alt+${index + 1}`] = insert;
    });
    bindKeys(root.closest("form") ?? root, shortcuts);
    bindKeys(field, { Enter: onEnter, "Ctrl+Enter": onEnter });
    this.tokens.start(root.querySelector("[name=chinese]").value);
    this.#show();
  }

  /** The translation, with whatever an input method still held. */
  get value() {
    this.tokens.finishComposing();
    return this.tokens.notation;
  }

  /** Preview with real values: `{position: {english, chinese}}`. */
  useInstance(instance) {
    for (const slot of this.#slots) Object.assign(slot, instance[slot.position]);
    this.#show();
  }

  /** A translation that the page shows with tokens, as it reads with the preview's values. */
  fill(shown) {
    const slotOf = (node) => this.#slots.find((slot) => slot.name === node.title);
    return filled([...shown.childNodes].map((node) => slotOf(node) ?? node.textContent), "chinese");
  }

  refuse(reason) {
    this.#root.querySelector("[data-refusal]").textContent = reason;
    this.#root.querySelector(".token-input").setAttribute("aria-invalid", Boolean(reason));
  }

  #show() {
    const { parts } = this.tokens;
    this.#root.querySelector("[name=chinese]").value = this.tokens.notation;
    for (const slot of this.#slots) {
      slot.button.dataset.uses = Math.min(2, parts.filter((part) => part === slot).length);
    }
    if (!this.#slots.length) return;
    const source = [...this.#root.querySelector(".pattern-source").childNodes].map(
      (node) => this.#slots.find((slot) => slot.button === node) ?? node.textContent,
    );
    this.#root.querySelector("[data-preview-english]").replaceChildren(...filled(source, "english"));
    this.#root.querySelector("[data-preview]").replaceChildren(...filled(parts, "chinese"));
  }
}

function filled(parts, language) {
  let before = "";
  return parts.flatMap((part) => {
    const text = part[language] ?? part;
    const gap = LATIN.test(before.at(-1) ?? "") && LATIN.test(text[0]) ? " " : "";
    before = text;
    if (typeof part === "string") return [gap, text];
    const slot = Object.assign(document.createElement("span"), { className: "slot", textContent: text });
    slot.dataset.class = part.slotClass;
    return [gap, slot];
  });
}
