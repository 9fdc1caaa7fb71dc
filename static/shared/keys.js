// Keyboard shortcuts that never fire on a key meant for an input method.

const IME_KEY_CODE = 229;
const MODIFIERS = ["Ctrl", "Alt", "Shift"];
const NOT_FOR_TYPING = ["button", "checkbox", "radio", "reset", "submit"];

let composingIn = null;
document.addEventListener("compositionstart", (event) => (composingIn = event.target), true);
document.addEventListener("compositionend", () => (composingIn = null), true);
document.addEventListener("focusout", () => (composingIn = null), true);

/** Whether an input method has unconfirmed text in `element`. */
export function isComposing(element) {
  return composingIn === element;
}

/** Safari ends the composition first, and only then sends its Enter, with key code 229. */
export function belongsToInputMethod(event) {
  return event.isComposing || event.keyCode === IME_KEY_CODE || isComposing(event.target);
}

/** "Enter", "Ctrl+Enter", "Alt+S", "1", "?". Command counts as Ctrl. */
function chordOf(event) {
  const held = [event.ctrlKey || event.metaKey, event.altKey, event.shiftKey];
  let key = event.key ?? "";
  // Option turns letters into symbols on a Mac, so a chord goes by the key's place.
  const place = /^(?:Key|Digit)(.)$/.exec(event.code ?? "");
  if (place && (held[0] || held[1])) key = place[1];
  else if (key.length === 1 && !/[a-z]/i.test(key)) held[2] = false;
  const name = key.length === 1 ? key.toUpperCase() : key;
  return [...MODIFIERS.filter((_, index) => held[index]), name].join("+");
}

function typesACharacter(event) {
  const { target } = event;
  const takesText =
    target.isContentEditable ||
    (target.matches?.("input, textarea, select") && !NOT_FOR_TYPING.includes(target.type));
  return takesText && event.key?.length === 1 && !(event.ctrlKey || event.metaKey || event.altKey);
}

/**
 * Bind `{"Ctrl+Enter": handler}` on `root`; modifiers are written in the order Ctrl, Alt, Shift.
 * A plain character fires only outside text fields. A handler that returns false leaves the key
 * to the browser. A held key fires once, except for arrows. Returns a function that unbinds.
 */
export function bindKeys(root, shortcuts) {
  const listener = (event) => {
    if (event.defaultPrevented || belongsToInputMethod(event) || typesACharacter(event)) return;
    const handler = shortcuts[chordOf(event)];
    if (!handler) return;
    const heldDown = event.repeat && !event.key.startsWith("Arrow");
    if (heldDown || handler(event) !== false) event.preventDefault();
  };
  root.addEventListener("keydown", listener);
  return () => root.removeEventListener("keydown", listener);
}

/** Put `text` at a field's caret, or over `[start, end)`, so that Ctrl+Z still undoes it. */
export function insertText(field, text, start = field.selectionStart, end = field.selectionEnd) {
  field.focus();
  field.setSelectionRange(start, end);
  if (!document.execCommand("insertText", false, text)) {
    field.setRangeText(text, start, end, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
