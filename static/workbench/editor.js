// Wires the editor together: typing, moving between sentences, buttons and shortcuts.

import { bindKeys, insertText } from "../shared/keys.js";
import { Autosave } from "./autosave.js";
import { Line } from "./line.js";
import { Link } from "./link.js";
import { Lock } from "./lock.js";
import { reflect } from "./mirror.js";
import { Panels } from "./panels.js";
import { watchPointing } from "./pointing.js";
import { Reading } from "./reading.js";
import { Rows } from "./rows.js";

const POLL_DRAFTS_MS = 1000;
const POLL_MODEL_MS = 3000;
const MOST_POLLS = 300; // With no worker, endless polling would keep an idle sign-in alive.
const COMPARE_AFTER_MS = 2500;

const byId = (id) => document.getElementById(id);
const root = byId("editor");
const tools = byId("line-tools");
const link = new Link(root.dataset.user);
const rows = new Rows(root, link);
const autosave = new Autosave(rows);
const reading = new Reading(rows, autosave);
const lock = new Lock(rows, byId("unlocking"));
const panels = new Panels({
  rows,
  autosave,
  dialog: byId("dialog"),
  notice: byId("notice"),
  offers: byId("offers"),
});

let active = null;
let corrected = null; // The line being typed in, whose correction has not been offered yet.
let selectedEnglish = "";
let syncTimer = null;
let polls = 0;

function activate(line) {
  if (line === active) return;
  active?.element.classList.remove("is-active");
  active = line;
  selectedEnglish = "";
  line.element.classList.add("is-active");
  const title = tools.firstElementChild;
  title.textContent = title.dataset.pattern.replace(
    "#",
    line.element.querySelector(".line-number").textContent,
  );
  line.drawer.before(tools);
  autosave.flush();
}

function step(direction) {
  const shown = rows.elements.filter((element) => !element.closest("details:not([open])"));
  Line.around(shown[shown.indexOf(active?.element) + direction])?.enter();
}

function openPanel(name) {
  if (!active) return;
  const { field } = active;
  const chinese = field.value.slice(field.selectionStart, field.selectionEnd);
  panels.openDrawer(active, name, name === "propose" ? { english: selectedEnglish, chinese } : {});
}

function closeMenu() {
  const menu = root.querySelector(".editor-menu[open]");
  if (menu?.contains(document.activeElement)) menu.querySelector("summary").focus();
  menu?.removeAttribute("open");
}

function openDialog(url) {
  const unresolved = root.querySelector(".line-conflict:not(:empty)");
  if (!unresolved) return panels.openDialog(url);
  Line.around(unresolved).enter();
  panels.tell(root.dataset.resolveFirst);
}

function showSaveState() {
  const state = byId("save-state");
  if (!state) return;
  const troubled = root.dataset.trouble || root.querySelector(".line-problem:not(:empty)");
  if (root.querySelector(".line-conflict:not(:empty)")) state.dataset.state = "failed";
  else if (!autosave.hasUnsaved) state.dataset.state = "saved";
  else state.dataset.state = troubled ? "failed" : "saving";
}

function hasUnsavedText() {
  const conflict = root.querySelector(".line-conflict:not(:empty)");
  return autosave.hasUnsaved || panels.hasUnsent || Boolean(conflict);
}

function syncIn(milliseconds) {
  clearTimeout(syncTimer);
  syncTimer = setTimeout(() => rows.send(root.dataset.syncUrl).catch(() => {}), milliseconds);
}

function pollWhileDrafting() {
  const isDrafting = root.querySelector('.line[data-state="drafting"]');
  polls = isDrafting || byId("improving") ? polls + 1 : 0;
  if (polls > 0 && polls <= MOST_POLLS) syncIn(isDrafting ? POLL_DRAFTS_MS : POLL_MODEL_MS);
}

function reconnect() {
  polls = 0;
  autosave.flush();
  syncIn(0);
}

function resolveConflict(button, keepMine) {
  const line = Line.around(button);
  if (button.dataset.withdraws) lock.open(button.dataset.withdraws);
  line.resolveConflict(keepMine);
  autosave.changed(line);
  autosave.flush();
}

const actions = {
  close: (button) => panels.close(button),
  confirm: () => reading.next(active),
  dialog: (button) => openDialog(button.dataset.url),
  help: () => byId("help").showModal(),
  insert: (button) => insertText(active.field, button.dataset.text),
  keepMine: (button) => resolveConflict(button, true),
  keepTheirs: (button) => resolveConflict(button, false),
  move: (button) =>
    panels.send(button, `${active.url}move/`, () => ({ on_sheet: button.dataset.onSheet })),
  next: () => reading.next(active),
  panel: ({ dataset }) => openPanel(dataset.panel),
  save: reconnect,
  reading(button) {
    const line = active;
    lock.through(() => {
      line.chooseReading(button.dataset);
      autosave.changed(line);
    });
  },
  show(button) {
    byId("dialog").close();
    Line.around(byId(`line-${button.dataset.line}`))?.enter();
  },
  take(button) {
    active.take(button.dataset.text, button.dataset.via);
    panels.closeDrawer();
  },
  tickAll(button) {
    for (const box of button.form.querySelectorAll("[type=checkbox]:enabled")) box.checked = true;
  },
  unlock() {
    lock.open();
    (active ?? Line.around(rows.elements[0])).enter();
  },
};

root.addEventListener("click", (event) => {
  const line = Line.around(event.target);
  if (line) activate(line);
  if (!event.target.closest(".editor-menu summary")) closeMenu();
  const button = event.target.closest("[data-action]");
  if (button) actions[button.dataset.action](button);
});
root.addEventListener("submit", (event) => {
  if (event.target.method === "dialog") return;
  event.preventDefault();
  panels.submit(event.target, event.submitter);
});

const lineTypedIn = ({ target }) => target.matches(".line-target textarea") && Line.around(target);

root.addEventListener("focusin", (event) => {
  const line = lineTypedIn(event);
  if (line || event.target.matches(".line")) activate(Line.around(event.target));
  if (line) line.stopwatch.tick();
});
root.addEventListener("focusout", (event) => {
  const line = lineTypedIn(event);
  if (line) line.stopwatch.stop();
  if (line?.isUnsaved) autosave.changed(line);
  if (line && line === corrected) {
    corrected = null;
    panels.offer(line);
  }
});
root.addEventListener("beforeinput", (event) => {
  if (lineTypedIn(event) && event.inputType === "insertLineBreak") event.preventDefault();
});
for (const type of ["input", "compositionend"]) {
  root.addEventListener(type, (event) => {
    const line = lineTypedIn(event);
    if (!line) return;
    reflect(line.mirror, line.field.value);
    line.stopwatch.tick();
    corrected = line;
    autosave.changed(line);
    syncIn(COMPARE_AFTER_MS);
  });
}
root.addEventListener("mouseup", ({ target }) => {
  if (!target.closest(".line-source")) return;
  activate(Line.around(target));
  selectedEnglish = document.getSelection().toString();
});

/** Enter keeps its usual meaning on buttons, links and other forms. */
const onRows = (handler) => (event) =>
  lineTypedIn(event) || !event.target.closest("a, button, summary, form, dialog")
    ? handler()
    : false;
const outsideDialogs = (handler) => (event) => (event.target.closest("dialog") ? false : handler());
const press = (selector) =>
  outsideDialogs(() => {
    const buttons = [...(active?.element.querySelectorAll(selector) ?? [])];
    buttons.find((button) => button.checkVisibility())?.click();
  });
const submit = (selector) => outsideDialogs(() => root.querySelector(selector)?.requestSubmit());

/** A plain key presses the button that shows it, in the dialog or panel that has the focus. */
const pressShown = (key) => (event) => {
  const around = event.target.closest("dialog, .panel");
  const button = around?.querySelector(`[data-shortcut="${key}"]`);
  return button ? button.click() : false;
};

bindKeys(document, {
  Enter: onRows(() => reading.next(active)),
  "Shift+Enter": onRows(() => reading.previous(active)),
  "Alt+ArrowDown": outsideDialogs(() => step(1)),
  "Alt+ArrowUp": outsideDialogs(() => step(-1)),
  "Alt+R": press('[data-panel="medicine"], .if-field'),
  "Alt+A": submit("#offers form"),
  "Alt+T": submit("#scope"),
  "Alt+S": press('[data-panel="suggestions"]'),
  "Alt+C": press('[data-panel="changes"]'),
  "Alt+M": press('[data-panel="english"]'),
  "Alt+W": press('[data-panel="withhold"]'),
  "Alt+P": press('[data-panel="propose"]'),
  "Alt+O": press('[data-panel="override"]'),
  "Ctrl+S": reconnect,
  "Ctrl+Enter": ({ target }) => {
    if (target.closest("dialog")) return;
    if (target.form) target.form.requestSubmit();
    else byId("primary-action").click();
  },
  Escape: outsideDialogs(() => {
    closeMenu();
    return panels.closeDrawer() || panels.closeOffers();
  }),
  ...Object.fromEntries([..."1234KRSW"].map((key) => [key, pressShown(key)])),
  "?": outsideDialogs(actions.help),
});

link.addEventListener("trouble", ({ detail: reason }) => {
  root.dataset.trouble = reason ?? "";
  byId("offline").hidden = reason !== "offline";
  byId("signed-out").hidden = reason !== "signed-out";
  if (reason === "offline") pollWhileDrafting();
  showSaveState();
});
rows.addEventListener("update", () => {
  if (active && !active.element.isConnected) active = null;
  pollWhileDrafting();
});
rows.addEventListener("rearranged", async () => {
  await autosave.flush();
  if (!hasUnsavedText()) location.reload();
});
autosave.addEventListener("change", showSaveState);
window.addEventListener("online", reconnect);
document.addEventListener("visibilitychange", () =>
  document.hidden ? autosave.flush() : reconnect(),
);
window.addEventListener("beforeunload", (event) => {
  if (!hasUnsavedText()) return;
  autosave.flush();
  event.preventDefault();
});

watchPointing(root, byId("tip"));
pollWhileDrafting();
