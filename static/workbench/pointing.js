// Pointing at a slot, by mouse, finger or caret, lights its partner and says where it came from.

import { insertText } from "../shared/keys.js";
import { Line } from "./line.js";
import { marksOf } from "./mirror.js";

const GAP = 8;

export function watchPointing(root, tip) {
  let lit = [];
  let caretWasIn = null;

  function light(mark, { explain }) {
    for (const element of lit) element.classList.remove("is-lit");
    const partners = mark
      ?.closest(".line")
      .querySelectorAll(`mark[data-slot="${mark.dataset.slot}"]`);
    lit = [...(partners ?? [])];
    for (const element of lit) element.classList.add("is-lit");
    tip.hidden = !(mark && explain);
    if (!tip.hidden) showTip(tip, mark, lit[0], canInsert(mark, document.activeElement));
  }

  root.addEventListener("pointermove", (event) => light(markAt(event), { explain: true }));
  root.addEventListener("pointerdown", (event) => {
    caretWasIn = document.activeElement;
    light(markAt(event), { explain: true });
  });
  root.addEventListener("click", (event) => {
    const mark = event.target.closest(".line-source mark[data-slot]");
    const selecting = !document.getSelection().isCollapsed;
    if (mark && event.detail === 1 && !selecting && canInsert(mark, caretWasIn)) {
      insertText(caretWasIn, mark.dataset.chinese);
    }
  });
  root.addEventListener("keyup", (event) => {
    const line = Line.around(event.target);
    if (event.target !== line?.field) return;
    const caret = line.field.selectionStart;
    const mark = marksOf(line.mirror).find(
      ({ node, start, end }) => node.dataset.slot && start < caret && caret <= end,
    );
    light(mark?.node, { explain: event.key === "ArrowLeft" || event.key === "ArrowRight" });
  });
  root.addEventListener("mouseleave", () => light(null, {}));
  document.addEventListener("scroll", () => (tip.hidden = true), { capture: true, passive: true });
}

/** Only a slot that the Chinese lacks: a stray click must not double a dose. */
function canInsert(mark, focused) {
  const line = Line.around(mark);
  const missing = line.marksOfSlot(mark.dataset.slot).length === 0;
  const { field } = line;
  return (
    focused === field && !field.readOnly && missing && !field.value.includes(mark.dataset.chinese)
  );
}

/** The Chinese marks lie under the textarea, so they are found by their place. */
function markAt({ target, clientX: x, clientY: y }) {
  if (!target.matches(".line-target textarea")) return target.closest("mark[data-slot]");
  const holds = (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  const marks = Line.around(target).mirror.querySelectorAll("mark[data-slot]");
  return [...marks].find((mark) => [...mark.getClientRects()].some(holds));
}

function showTip(tip, mark, { dataset: slot }, insertable) {
  tip.querySelector(".tip-term").textContent = `${slot.english} → ${slot.chinese}`;
  tip.querySelector(".tip-about").textContent = slot.about;
  tip.querySelector(".tip-insert").hidden = !insertable;
  const box = mark.getBoundingClientRect();
  const left = Math.min(box.left, document.documentElement.clientWidth - tip.offsetWidth - GAP);
  tip.style.left = `${Math.max(GAP, left)}px`;
  tip.style.top = `${box.top - tip.offsetHeight - GAP}px`;
}
