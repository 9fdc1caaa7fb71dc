// Inspection by keyboard, and the editor for mending. htmx sends the verdicts.

import { bindKeys } from "../shared/keys.js";
import { PatternEditor } from "./editor.js";
import { showSamples } from "./session.js";

const list = document.getElementById("submissions");
const opinions = () => [...list.querySelectorAll(".opinion")];

function move({ target }, step) {
  const current = target.closest(".opinion");
  return Boolean(current) && void opinions()[opinions().indexOf(current) + step]?.focus();
}

function press({ target }, key) {
  target.closest(".opinion")?.querySelector(`[data-key=${key}]`).click();
}

function stopMending({ target }) {
  const submission = target.closest(".submission");
  submission.querySelector(".mending")?.replaceChildren();
  submission.querySelector(".opinion")?.focus();
}

function startMending(form) {
  const root = form.querySelector("[data-editor]");
  const editor = new PatternEditor(root, { onEnter: () => form.requestSubmit() });
  editor.tokens.focus();
  form.addEventListener("htmx:responseError", (event) => {
    if (event.detail.xhr.status !== 400) return;
    event.stopPropagation();
    editor.refuse(event.detail.xhr.responseText);
  });
}

if (list) {
  bindKeys(list, {
    A: (event) => press(event, "A"),
    M: (event) => press(event, "M"),
    W: (event) => press(event, "W"),
    ArrowUp: (event) => move(event, -1),
    ArrowDown: (event) => move(event, 1),
    Escape: stopMending,
  });
  list.addEventListener("click", (event) => {
    const action = event.target.closest("[data-do]")?.dataset.do;
    if (action === "samples") showSamples(event.target.closest(".submission"));
    if (action === "cancel") stopMending(event);
  });
  list.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.matches(".mending")) return startMending(target.querySelector("form"));
    const isAhead = (row) => target.compareDocumentPosition(row) & Node.DOCUMENT_POSITION_FOLLOWING;
    opinions().find(isAhead)?.focus();
  });
  opinions()[0].focus({ preventScroll: true });
}
