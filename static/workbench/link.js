// Requests to the server that tell a dropped connection from an expired sign-in.

import { csrfToken } from "../core/site.js";

const TIMEOUT_MS = 15000;

/** The request may work later, so whatever was typed must be kept. */
export class Interrupted extends Error {
  /** @param {"offline" | "signed-out"} reason */
  constructor(reason) {
    super(reason);
    this.reason = reason;
  }
}

/** Dispatches "trouble" with a reason when a request is interrupted, and with null when one works. */
export class Link extends EventTarget {
  #user;

  /** The server refuses this page's requests if someone else has signed in since. */
  constructor(user) {
    super();
    this.#user = user;
  }

  /** Resolves to the answer, or to `{error}` for a refusal. */
  async post(url, fields) {
    let reason = "offline";
    try {
      const response = await fetch(url, {
        method: "POST",
        body: fields,
        headers: {
          Accept: "application/json",
          "X-CSRFToken": csrfToken(),
          "X-Page-User": this.#user,
        },
        redirect: "manual",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      const isMessage = response.headers.get("Content-Type")?.startsWith("text/plain");
      if ([401, 403].includes(response.status) || response.type === "opaqueredirect") {
        reason = "signed-out";
      } else if (response.ok || (isMessage && response.status < 500)) {
        const answer = response.ok ? await response.json() : { error: await response.text() };
        reason = null;
        return answer;
      }
    } catch {
      // No answer, or half of one: the reason stays "offline".
    } finally {
      this.dispatchEvent(new CustomEvent("trouble", { detail: reason }));
    }
    throw new Interrupted(reason);
  }
}
