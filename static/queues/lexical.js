// The lexical review. Each row is saved by itself, so leaving the page loses nothing saved.

import { bindKeys } from "../shared/keys.js";
import { Stopwatch, keepLeases, request, showSamples } from "./session.js";

const review = document.getElementById("review");
const rows = [...document.querySelectorAll(".review-row")];
const stopwatch = new Stopwatch();
const answered = [];

const isOpen = (row) => !row.dataset.decision;
const isCorrected = (row) => row.elements.chinese.value !== row.elements.draft.value;

function show(row) {
  const open = isOpen(row);
  const save = row.querySelector("[data-do=translated]");
  save.textContent = isCorrected(row) ? save.dataset.save : save.dataset.accept;
  row.elements.chinese.readOnly = !open;
  Object.assign(row.querySelector(".error-types"), { hidden: !isCorrected(row), disabled: !open });
  row.querySelector("[data-open]").hidden = !open;
  row.querySelector("[data-closed]").hidden = open;
}

function focus(row) {
  const field = row?.elements.chinese;
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

function moveOnFrom(row) {
  const next = rows.slice(rows.indexOf(row) + 1).find(isOpen);
  if (next) focus(next);
  else document.getElementById("next-page").focus();
}

/** True once the answer is stored. */
async function answer(row, fields) {
  if (!isOpen(row) || row.ariaBusy === "true") return false;
  const body = new FormData(row);
  for (const [name, value] of Object.entries({ seconds: stopwatch.seconds, ...fields })) {
    body.set(name, value);
  }
  stopwatch.restart();
  row.dataset.outcome = fields.outcome;
  row.ariaBusy = "true";
  row.elements.chinese.readOnly = true;
  // The doctor reads on while this row is saved.
  moveOnFrom(row);
  const { id, label, refusal = "", conflict = "", faults = "" } = await request(row.action, body);
  row.ariaBusy = "false";
  row.querySelector("[data-refusal]").textContent = refusal;
  row.querySelector("[data-conflict]").innerHTML = conflict || faults;
  if (id) {
    row.dataset.decision = id;
    row.dataset.typed = row.elements.chinese.value;
    row.elements.chinese.value = body.get("chinese") || row.dataset.typed;
    const badge = row.querySelector("[data-closed] .badge");
    badge.textContent = label;
    badge.classList.toggle("success", !faults && ["translated", "right"].includes(fields.outcome));
    answered.push(row);
  } else focus(row);
  show(row);
  return Boolean(id);
}

async function undo(row) {
  if (!row || isOpen(row)) return;
  if ((await request(review.dataset.undo, { decision: row.dataset.decision })).failed) return;
  delete row.dataset.decision;
  row.querySelector("[data-conflict]").replaceChildren();
  row.elements.chinese.value = row.dataset.typed;
  show(row);
  focus(row);
}

async function saveTheRest() {
  const rest = rows.filter((row) => isOpen(row) && row.ariaBusy !== "true");
  const seconds = stopwatch.seconds / rest.length;
  for (const row of rest) if (!(await answer(row, { outcome: "translated", seconds }))) return;
}

const actions = {
  translated: (row) => answer(row, { outcome: "translated" }),
  right(row) {
    const chinese = row.querySelector("[data-do=right]")?.dataset.chinese;
    if (chinese) answer(row, { outcome: "right", chinese });
  },
  ignored: (row) => answer(row, { outcome: "ignored" }),
  skipped: (row) => answer(row, { outcome: "skipped" }),
  replace: (row) => answer(row, { outcome: row.dataset.outcome, replace: 1 }),
  keep: (row, { dataset: { outcome, chinese } }) => answer(row, { outcome, chinese }),
  samples: showSamples,
  undo,
};

rows.forEach((row, index) => {
  const save = ({ target }) => target.matches("input") && void actions.translated(row);
  const tags = [...row.elements.errors].map((box, at) => [`Alt+${at + 1}`, () => box.click()]);
  row.addEventListener("input", () => show(row));
  // Enter is handled below, where an input method's own Enter can be told from the doctor's.
  row.addEventListener("submit", (event) => event.preventDefault());
  row.addEventListener("click", ({ target, detail }) => {
    const button = target.closest("[data-do]");
    if (button && detail < 2) actions[button.dataset.do](row, button);
  });
  bindKeys(row, {
    Enter: save,
    "Ctrl+Enter": save,
    ArrowUp: () => focus(rows[index - 1]),
    ArrowDown: () => focus(rows[index + 1]),
    "Alt+R": () => actions.right(row),
    "Alt+I": () => actions.ignored(row),
    "Alt+S": () => actions.skipped(row),
    "Alt+V": () => actions.samples(row),
    ...Object.fromEntries(tags),
  });
});

if (review) {
  bindKeys(document, { "Alt+Z": () => undo(answered.findLast((row) => !isOpen(row))) });
  document.getElementById("save-rest").addEventListener("click", saveTheRest);
  addEventListener("beforeunload", (event) => {
    const unsaved = (row) => isOpen(row) && (isCorrected(row) || row.ariaBusy === "true");
    if (rows.some(unsaved)) event.preventDefault();
  });
  keepLeases(review);
  focus(rows[0]);
}
