// Records each print, and keeps a page left open from printing a release since withdrawn.

import { csrfToken, showError } from "../core/site.js";
import { bindKeys } from "../shared/keys.js";

const button = document.getElementById("print");
let recorded = false;

async function record(fields = {}) {
  const response = await fetch(button.dataset.url, {
    method: "POST",
    body: new URLSearchParams({ release: button.dataset.release, ...fields }),
    headers: { Accept: "application/json", "X-CSRFToken": csrfToken() },
    keepalive: true,
  });
  return response.json();
}

async function print() {
  try {
    // A void copy says so on every page.
    if ("void" in button.dataset) await record({ already_printing: "1" });
    else if (!(await record()).is_current) return location.reload();
  } catch {
    return showError(button.dataset.failed);
  }
  recorded = true;
  window.print();
}

button.addEventListener("click", print);
bindKeys(document, { "Ctrl+P": () => void print() });

// Printing from the browser's own menu cannot be held up, only recorded.
window.addEventListener("beforeprint", () => {
  if (!recorded) record({ already_printing: "1" }).catch(() => {});
  recorded = false;
});
