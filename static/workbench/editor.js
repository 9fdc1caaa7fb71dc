// Wires the editor together: typing, moving between sentences, buttons and shortcuts.

import { bindKeys, insertText } from "../shared/keys.js";
import { Autosave } from "./autosave.js";
import { Line } from "./line.js";
import { Link } from "./link.js";
import { reflect } from "./mirror.js";
import { Panels } from "./panels.js";
import { watchPointing } from "./pointing.js";
import { Sheet } from "./sheet.js";

const POLL_WHILE_DRAFTING_MS = 1000;
const MOST_POLLS = 300; // With no worker, endless polling would keep an idle sign-in alive.
const COMPARE_AFTER_MS = 2500;

const byId = (id) => document.getElementById(id);
const root = byId("editor");
const tools = byId("line-tools");
const link = new Link(root.dataset.user);
const sheet = new Sheet(root, link);
const autosave = new Autosave(sheet);
const panels = new Panels({ sheet, autosave, dialog: byId("dialog"), notice: byId("notice") });

let active = null;
let selectedEnglish = "";
let unlocked = false;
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
  const { elements } = sheet;
  Line.around(elements[elements.indexOf(active?.element) + direction])?.enter();
}

/** Warnings are passed once; errors come round again; then on to Release. */
function goToFlag(direction) {
  const elements = direction > 0 ? sheet.elements : sheet.elements.reverse();
  const ahead = elements.slice(elements.indexOf(active?.element) + 1);
  const next =
    ahead.find(({ dataset }) => ["error", "warning"].includes(dataset.state)) ??
    elements.find((element) => element.dataset.state === "error" && element !== active?.element);
  if (next) return Line.around(next).enter();
  const from = document.activeElement;
  autosave.flush().then(() => {
    if (document.activeElement !== from) return;
    if (active?.element.dataset.state === "error") active.enter();
    else byId("primary-action").focus();
  });
}

function openPanel(name, fields) {
  if (!active) return;
  const { field } = active;
  const chinese = field.value.slice(field.selectionStart, field.selectionEnd);
  panels.openDrawer(
    active,
    name,
    name === "propose" ? { english: selectedEnglish, chinese } : fields,
  );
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

/** A released translation is read-only until someone says that they mean to change it. */
function showLock() {
  if (root.dataset.status !== "released") unlocked = false;
  const locked = !("canEdit" in root.dataset) || (root.dataset.status === "released" && !unlocked);
  if (locked === root.classList.contains("is-locked")) return;
  root.classList.toggle("is-locked", locked);
  for (const field of root.querySelectorAll(".line-target textarea")) field.readOnly = locked;
}

function showSaveState() {
  const troubled = root.dataset.trouble || root.querySelector(".line-problem:not(:empty)");
  const unsaved = troubled ? "failed" : "saving";
  byId("save-state").dataset.state = autosave.hasUnsaved ? unsaved : "saved";
}

function syncIn(milliseconds) {
  clearTimeout(syncTimer);
  syncTimer = setTimeout(() => sheet.send(root.dataset.syncUrl).catch(() => {}), milliseconds);
}

function pollWhileDrafting() {
  polls = root.querySelector('.line[data-state="drafting"]') ? polls + 1 : 0;
  if (polls > 0 && polls <= MOST_POLLS) syncIn(POLL_WHILE_DRAFTING_MS);
}

function reconnect() {
  polls = 0;
  autosave.flush();
  syncIn(0);
}

function resolveConflict(button, keepMine) {
  const line = Line.around(button);
  line.resolveConflict(keepMine);
  autosave.changed(line);
  autosave.flush();
}

const actions = {
  close: (button) => panels.close(button),
  dialog: (button) => openDialog(button.dataset.url),
  help: () => byId("help").showModal(),
  insert: (button) => insertText(active.field, button.dataset.text),
  keepMine: (button) => resolveConflict(button, true),
  keepTheirs: (button) => resolveConflict(button, false),
  nextFlag: () => goToFlag(1),
  panel: ({ dataset }) => openPanel(dataset.panel, dataset.flag && { flag: dataset.flag }),
  save: reconnect,
  reading(button) {
    active.chooseReading(button.dataset);
    autosave.changed(active);
  },
  show(button) {
    byId("dialog").close();
    Line.around(byId(`line-${button.dataset.line}`))?.enter();
  },
  take(button) {
    active.take(button.dataset.text, button.dataset.via);
    panels.closeDrawer();
  },
  unlock() {
    unlocked = true;
    showLock();
    (active ?? Line.around(sheet.elements[0])).enter();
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
  event.preventDefault();
  panels.submit(event.target, event.submitter);
});

const lineTypedIn = ({ target }) => target.matches(".line-target textarea") && Line.around(target);

root.addEventListener("focusin", (event) => {
  const line = lineTypedIn(event);
  if (line) activate(line);
  if (line) line.stopwatch.tick();
});
root.addEventListener("focusout", (event) => {
  const line = lineTypedIn(event);
  if (line) line.stopwatch.stop();
  if (line?.isUnsaved) autosave.changed(line);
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
const onSheet = (handler) => (event) =>
  lineTypedIn(event) || !event.target.closest("a, button, summary, form, dialog")
    ? handler()
    : false;
const outsideDialogs = (handler) => (event) => (event.target.closest("dialog") ? false : handler());
const press = (selector) =>
  outsideDialogs(() => {
    const button = active?.element.querySelector(selector);
    if (button?.offsetParent) button.click();
  });

bindKeys(document, {
  Enter: onSheet(() => goToFlag(1)),
  "Shift+Enter": onSheet(() => goToFlag(-1)),
  "Alt+ArrowDown": outsideDialogs(() => step(1)),
  "Alt+ArrowUp": outsideDialogs(() => step(-1)),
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
    return panels.closeDrawer();
  }),
  "?": outsideDialogs(actions.help),
});

link.addEventListener("trouble", ({ detail: reason }) => {
  root.dataset.trouble = reason ?? "";
  byId("offline").hidden = reason !== "offline";
  byId("signed-out").hidden = reason !== "signed-out";
  if (reason === "offline") pollWhileDrafting();
  showSaveState();
});
sheet.addEventListener("update", () => {
  if (active && !active.element.isConnected) active = null;
  showLock();
  pollWhileDrafting();
});
autosave.addEventListener("change", showSaveState);
window.addEventListener("online", reconnect);
document.addEventListener("visibilitychange", () =>
  document.hidden ? autosave.flush() : reconnect(),
);
window.addEventListener("beforeunload", (event) => {
  if (!autosave.hasUnsaved) return;
  autosave.flush();
  event.preventDefault();
});

watchPointing(root, byId("tip"));
showLock();
pollWhileDrafting();
