// What both queues need while a doctor works: requests, samples, the lease and the stopwatch.

import { csrfToken, showError } from "../core/site.js";

const TIMEOUT_MS = 30_000;
const RENEW_MS = 45_000;

/**
 * The server's JSON answer, or `{refusal}` for input that it turned down. Any other failure is
 * shown and gives `{failed: true}`; the page, and so the typed text, stays as it is.
 */
export async function request(url, body, { quiet = false } = {}) {
  const toast = document.getElementById("toast");
  let response;
  try {
    response = await fetch(url, {
      method: body ? "POST" : "GET",
      body: body && new URLSearchParams(body),
      headers: { Accept: "application/json", "X-CSRFToken": csrfToken() },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const type = response.headers.get("Content-Type") ?? "";
    if (response.ok && body && !quiet) toast.hidden = true;
    if (type.startsWith("application/json")) return await response.json();
    const message = type.startsWith("text/plain") ? await response.text() : toast.dataset.failed;
    if (response.status === 400) return { refusal: message };
    if (!quiet) showError(message, { offerSignIn: [401, 403].includes(response.status) });
  } catch {
    if (!quiet) showError(toast.dataset.offline);
  }
  return { failed: true };
}

/** Fill a dialog from the server and open it. False if that failed. */
export async function openDialog(dialog, url) {
  const { html } = await request(url);
  if (!html) return false;
  dialog.querySelector("[data-content]").innerHTML = html;
  if (!dialog.open) dialog.showModal();
  return true;
}

export function showSamples(holder) {
  return openDialog(document.getElementById("samples"), holder.dataset.samples);
}

/** Keep the items under `root` for as long as somebody is at the keyboard. */
export function keepLeases(root) {
  let active = false;
  for (const name of ["keydown", "pointerdown"]) addEventListener(name, () => (active = true), true);
  setInterval(() => {
    const items = [...root.querySelectorAll("[data-item]")].map((row) => ["item", row.dataset.item]);
    if (active && items.length) request(root.dataset.renew, items, { quiet: true });
    active = false;
  }, RENEW_MS);
}

/** Seconds for which the page has been in view. */
export class Stopwatch {
  #spent = 0;
  #since = performance.now();

  constructor() {
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.#spent += performance.now() - this.#since;
      this.#since = performance.now();
    });
  }

  get seconds() {
    return (this.#spent + performance.now() - this.#since) / 1000;
  }

  restart() {
    this.#spent = 0;
    this.#since = performance.now();
  }
}
