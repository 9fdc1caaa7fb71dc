// The residents' queue. Each answer returns the next card, which replaces this one.

import { bindKeys } from "../shared/keys.js";
import { PatternEditor } from "./editor.js";
import { Stopwatch, keepLeases, openDialog, request, showSamples } from "./session.js";

const queue = document.getElementById("queue");
const report = document.getElementById("report");
const stopwatch = new Stopwatch();
const typed = new Map(); // By item, so that going back to a pattern finds its text again.
let form;
let editor;
let lastAnswer;

function mount() {
  form = queue.querySelector("form");
  if (!form) return queue.querySelector("[data-finished]").focus();
  form.elements.chinese.value ||= typed.get(form.dataset.item) ?? "";
  editor = new PatternEditor(form.querySelector("[data-editor]"), {
    onEnter: actions.translated,
    onChange: () => {
      if (!editor.tokens.parts.length) form.elements.used_draft.value = "";
    },
  });
  editor.tokens.focus();
  stopwatch.restart();
  showDetails(queue.querySelector("[data-details]"), editor);
}

async function showDetails(aside, itsEditor) {
  const { html = "", instance = {} } = await request(aside.dataset.details, null, { quiet: true });
  aside.innerHTML = html;
  itsEditor.useInstance(instance);
  const example = aside.parentElement?.querySelector("[data-filled]");
  example?.replaceChildren(...itsEditor.fill(example.previousElementSibling));
}

async function send(url, body) {
  if (queue.ariaBusy === "true") return;
  queue.ariaBusy = "true";
  if (form) typed.set(form.dataset.item, editor.value);
  const { html, refusal, conflict } = await request(url, body);
  queue.ariaBusy = "false";
  if (html) {
    queue.innerHTML = html;
    mount();
  } else if (conflict) {
    form.querySelector("[data-conflict]").innerHTML = conflict;
    form.querySelector("[data-do=keep]").focus();
  } else if (form) {
    editor.refuse(refusal ?? "");
    editor.tokens.focus();
  }
}

function answer(fields) {
  lastAnswer = fields;
  const own = { chinese: editor.value, seconds: stopwatch.seconds };
  send(form.action, { ...Object.fromEntries(new FormData(form)), ...own, ...fields });
}

const actions = {
  translated: () => answer({ outcome: "translated" }),
  right: () => answer({ outcome: "right" }),
  ignored: () => answer({ outcome: "ignored" }),
  skipped: () => answer({ outcome: "skipped" }),
  replace: () => answer({ ...lastAnswer, replace: 1 }),
  keep: ({ dataset: { outcome, chinese } }) => answer({ outcome, chinese }),
  undo: (button) => send(button.dataset.url, {}),
  samples: () => showSamples(form),
  draft() {
    editor.tokens.notation = form.elements.draft.value;
    form.elements.used_draft.value = "1";
  },
  async report() {
    report.querySelector("form").reset();
    if (!(await openDialog(report, queue.querySelector("[data-terms]").dataset.terms))) return;
    const first = report.querySelector("[name=term]");
    report.querySelector(".primary").disabled = !first;
    first?.focus();
  },
};

function act(button) {
  if (button) actions[button.dataset.do](button);
}

function key(name) {
  return () => !document.querySelector("dialog[open]") && act(queue.querySelector(`[data-do=${name}]`));
}

// The second click of a double click would land on the next pattern.
queue.addEventListener("click", (event) => event.detail < 2 && act(event.target.closest("[data-do]")));
bindKeys(document, {
  "Alt+0": key("draft"),
  "Alt+I": key("ignored"),
  "Alt+R": key("right"),
  "Alt+S": key("skipped"),
  "Alt+V": key("samples"),
  "Alt+W": key("report"),
  "Alt+Z": key("undo"),
});
report.addEventListener("submit", ({ target }) => {
  answer({ outcome: "wrong_class", ...Object.fromEntries(new FormData(target)) });
});
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => form && editor.tokens.focus());
}
keepLeases(queue);
mount();
