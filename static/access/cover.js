// Covers the page once its sign-in has ended, until the same person signs in again.

import { csrfToken } from "../core/site.js";

const TICK_MS = 1000;
const TIMEOUT_MS = 3000;
const RECHECK_MS = 3000;
// The server notes activity this often at most, so a sign-in may end this much sooner.
const NOTED_EVERY_MS = 20000;

const template = document.getElementById("cover");
const idleMs = 1000 * template.dataset.idleSeconds;
// By the clock, because timers stand still while a computer sleeps.
let usedAt = Date.now();
let reportedAt = usedAt;
let askAt = usedAt + idleMs - NOTED_EVERY_MS;
let isAsking = false;
let cover = null;
let title;

async function ask(method = "GET") {
  if (isAsking) return;
  isAsking = true;
  askAt = Date.now() + RECHECK_MS;
  try {
    const headers = { "X-CSRFToken": csrfToken() };
    const response = await fetch(template.dataset.url, { method, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    const { user, seconds } = await response.json();
    if (String(user) !== template.dataset.user) return show();
    askAt = Date.now() + 1000 * seconds;
    lift();
  } catch {
    // With no server to ask, somebody who is still typing is left to type.
    if (Date.now() - usedAt >= idleMs) show();
  } finally {
    isAsking = false;
  }
}

function show() {
  if (cover) return;
  cover = template.content.firstElementChild.cloneNode(true);
  cover.addEventListener("submit", signIn);
  cover.addEventListener("close", ({ target }) => target === cover && cover.showModal());
  document.body.append(cover);
  cover.showModal();
  document.body.classList.add("covered");
  [title, document.title] = [document.title, "MedSum"];
}

function lift() {
  if (!cover) return;
  const lifted = cover;
  cover = null;
  document.body.classList.remove("covered");
  document.title = title;
  lifted.close();
  lifted.remove();
  usedAt = Date.now();
}

async function signIn(event) {
  event.preventDefault();
  const form = event.target;
  const notice = form.querySelector(".notice");
  const body = new FormData(form);
  form.password.value = "";
  try {
    const headers = { "X-CSRFToken": csrfToken() };
    const response = await fetch(form.action, { method: "POST", body, headers, redirect: "manual" });
    if (response.type === "opaqueredirect") return await ask();
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    notice.textContent = (page.querySelector("main [role=alert]") ?? page.querySelector("main p")).textContent;
  } catch {
    notice.textContent = document.getElementById("toast").dataset.offline;
  }
  notice.hidden = false;
}

function noteUse(event) {
  if (cover) {
    // The page's own shortcuts must not act behind the cover.
    if (event.type === "keydown") event.stopImmediatePropagation();
    return;
  }
  const now = Date.now();
  usedAt = now;
  if (now - reportedAt >= Math.min(60000, idleMs / 3)) {
    reportedAt = now;
    ask("POST");
  }
}

for (const type of ["keydown", "pointerdown", "wheel"]) {
  addEventListener(type, noteUse, { capture: true, passive: true });
}
document.addEventListener("visibilitychange", () => document.hidden || ask());
setInterval(() => Date.now() >= askAt && ask(), TICK_MS);
