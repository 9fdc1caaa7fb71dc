// The real editor on a practice pattern, with steps that tick themselves.

import { PatternEditor } from "./editor.js";

const practice = document.getElementById("practice");
const steps = [...document.querySelectorAll(".steps li")];
const finished = document.getElementById("finished");

function progress() {
  const { parts } = editor.tokens;
  const uses = (name) => parts.filter((part) => part.name === name).length;
  const typed = parts.some((part) => typeof part === "string" && part.trim());
  return [typed, uses("DATE") === 1, uses("SURGERY") === 1];
}

function tick(done) {
  steps.forEach((step, index) => {
    step.classList.toggle("done", Boolean(done[index]));
    step.ariaCurrent = index === [...done, false].indexOf(false) ? "step" : null;
  });
}

const editor = new PatternEditor(practice.querySelector("[data-editor]"), {
  onChange: () => tick(progress()),
  onEnter() {
    if (progress().includes(false)) return editor.refuse(practice.dataset.unfinished);
    tick([...progress(), true]);
    finished.hidden = false;
    finished.querySelector("a").focus();
  },
});
tick(progress());
editor.tokens.focus();
