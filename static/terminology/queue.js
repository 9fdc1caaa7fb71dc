// After a decision the focus goes to the next item, so that a queue is worked by keyboard.

let next;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const item = detail.target.closest(".term-queue > li");
  const later = [...(item?.parentElement.querySelectorAll(":scope > li:not(.queue-done)") ?? [])];
  next = detail.shouldSwap && item?.contains(document.activeElement) ? later[later.indexOf(item) + 1] : null;
});

document.addEventListener("htmx:afterSwap", () => {
  const controls = ["input:checked", "input:not([type=hidden])", "button"];
  controls.map((selector) => next?.querySelector(selector)).find(Boolean)?.focus();
  next = null;
});

// An export holds what the search now finds.
document.addEventListener("formdata", ({ target, formData }) => {
  if (!target.dataset.copies) return;
  for (const [name, value] of new FormData(document.getElementById(target.dataset.copies))) {
    formData.set(name, value);
  }
});
