// The summary on the page, kept in step with the server's.

import { Line } from "./line.js";

/**
 * Dispatches "update" after each answer from the server has been shown, and "rearranged" if rows
 * have moved to or from the sheet, or other rows are under review.
 */
export class Rows extends EventTarget {
  #link;
  #queue = Promise.resolve();
  /** The number of the release that this page's user has agreed to withdraw. */
  withdraws = "";

  constructor(root, link) {
    super();
    this.root = root;
    this.#link = link;
    /** Every change up to this version is on the page. */
    this.version = root.dataset.version;
  }

  get elements() {
    return [...this.root.querySelectorAll(".line")];
  }

  /** Run `work(post)` after all earlier work, so that answers never overtake each other. */
  inTurn(work) {
    const result = this.#queue.then(() => work(this.#post.bind(this)));
    this.#queue = result.catch(() => {});
    return result;
  }

  send(url, fields = {}) {
    return this.inTurn((post) => post(url, fields));
  }

  async #post(url, fields, beforeShowing) {
    const body = new URLSearchParams(fields);
    body.set("since", this.version);
    if (this.withdraws && !body.has("withdraws")) body.set("withdraws", this.withdraws);
    const answer = await this.#link.post(url, body);
    beforeShowing?.(answer);
    if (answer.update) this.#show(answer.update);
    return answer;
  }

  #show(update) {
    let isRearranged = update.full !== "full" in this.root.dataset;
    for (const { id, html, after } of update.lines) {
      const fresh = parse(html);
      const line = Line.around(document.getElementById(`line-${id}`));
      const before = document.getElementById(`line-${after}`);
      const place = line?.element ?? before;
      if (place?.hasAttribute("data-on-sheet") !== "onSheet" in fresh.dataset) isRearranged = true;
      if (line) line.refresh(fresh);
      else before?.after(fresh);
    }
    for (const id of update.removed) {
      const line = Line.around(document.getElementById(`line-${id}`));
      if (line && !line.isUnsaved && !line.conflict) line.element.remove();
    }
    for (const [id, html] of Object.entries(update.parts)) {
      const [old, fresh] = [document.getElementById(id), parse(html)];
      if (old.isEqualNode(fresh)) continue;
      const focused = old.contains(document.activeElement) && document.activeElement.id;
      old.replaceWith(fresh);
      if (focused) document.getElementById(focused)?.focus();
    }
    this.root.querySelectorAll(".line-number").forEach((number, index) => {
      if (number.textContent !== String(index + 1)) number.textContent = index + 1;
    });
    this.version = update.version;
    this.root.dataset.status = update.status;
    this.root.dataset.release = update.release;
    this.dispatchEvent(new Event("update"));
    if (isRearranged) this.dispatchEvent(new Event("rearranged"));
  }
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}
