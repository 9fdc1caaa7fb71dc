// The summary on the page, kept in step with the server's.

import { Line } from "./line.js";

/** Dispatches "update" after each answer from the server has been shown. */
export class Sheet extends EventTarget {
  #link;
  #queue = Promise.resolve();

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
    const answer = await this.#link.post(url, body);
    beforeShowing?.(answer);
    if (answer.update) this.#show(answer.update);
    return answer;
  }

  #show(update) {
    for (const { id, html, after } of update.lines) {
      const fresh = parse(html);
      const line = Line.around(document.getElementById(`line-${id}`));
      if (line) line.refresh(fresh);
      else document.getElementById(`line-${after}`).after(fresh);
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
    this.dispatchEvent(new Event("update"));
  }
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}
