// The drawer under a sentence, the dialog over the page, and the forms in them.

import { Line } from "./line.js";
import { Interrupted } from "./link.js";

export class Panels {
  #rows;
  #autosave;
  #dialog;
  #notice;
  #offers;
  #openLine = null;
  #isBegun = false;
  #noticeTimer = null;

  constructor({ rows, autosave, dialog, notice, offers }) {
    this.#rows = rows;
    this.#autosave = autosave;
    this.#dialog = dialog;
    this.#notice = notice;
    this.#offers = offers;
    rows.root.addEventListener("input", ({ target }) => {
      if (target.matches(".line-drawer :not([type=radio])")) this.#isBegun = true;
    });
  }

  /** Whether the open drawer holds something typed that its form has not sent. */
  get hasUnsent() {
    return this.#isBegun && Boolean(this.#openLine?.element.isConnected);
  }

  async openDrawer(line, panel, fields = {}) {
    if (this.#insistOnFinishing()) return;
    const answer = await this.#ask(line.element, `${line.url}panel/${panel}/`, () => fields);
    if (!answer?.html) return;
    this.closeDrawer();
    this.#openLine = line;
    line.drawer.innerHTML = answer.html;
    const first = line.drawer.querySelector("[data-focus]") ?? line.drawer.firstElementChild;
    first.focus();
    if (first.matches("input[type=text]")) first.select();
    line.drawer.scrollIntoView({ block: "nearest" });
  }

  /** Whether one was open. */
  closeDrawer() {
    const line = this.#openLine;
    if (!line) return false;
    if (line.drawer.contains(document.activeElement)) line.field.focus();
    line.drawer.replaceChildren();
    this.#openLine = null;
    this.#isBegun = false;
    return true;
  }

  async openDialog(url) {
    if (this.#insistOnFinishing()) return;
    const answer = await this.#ask(this.#rows.root, url, () => ({}));
    if (answer?.html) this.#showDialog(answer.html);
  }

  /** Offer the correction just made in `line` to the other sentences. It takes no focus. */
  async offer(line) {
    if (!(await this.#autosave.flush())) return;
    const answer = await this.#rows.send(`${line.url}offers/`).catch(() => null);
    if (answer?.html) this.#offers.innerHTML = answer.html;
  }

  /** Whether any were shown. */
  closeOffers() {
    const wereShown = this.#offers.hasChildNodes();
    this.#offers.replaceChildren();
    return wereShown;
  }

  close(inside) {
    const dialog = inside.closest("dialog");
    if (dialog) dialog.close();
    else if (inside.closest(".line-drawer")) this.closeDrawer();
    else if (this.#offers.contains(inside)) this.closeOffers();
  }

  /** A form that fails stays as it is, with what was typed in it. */
  async submit(form, submitter) {
    if (form.ariaBusy) return;
    const url = form.getAttribute("action");
    const fields = () => {
      const data = new FormData(form, submitter);
      if (Line.around(form) && !data.has("base")) data.set("base", Line.around(form).version);
      return data;
    };
    const answer = await this.send(form, url, fields, form.querySelector(".form-problem"));
    if (!answer) return;
    if (form.isConnected) this.close(form);
    // A change that had to be asked about was sent again by the dialog's form.
    const asked = this.#rows.root.querySelector(`:is(.line-drawer, #offers) [action="${url}"]`);
    if (asked) this.close(asked);
    if (answer.focus) document.getElementById(answer.focus).focus();
  }

  /** Resolves to the answer, unless it is a refusal or a further step in the dialog. */
  async send(busy, url, fields, problem) {
    const answer = await this.#ask(busy, url, fields, problem);
    if (!answer || answer.error) return null;
    if (answer.html) this.#showDialog(answer.html);
    else this.tell(answer.message);
    return answer.html ? null : answer;
  }

  #showDialog(html) {
    this.#dialog.innerHTML = html;
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#dialog.querySelector("[data-focus]")?.focus({ preventScroll: true });
  }

  #insistOnFinishing() {
    if (!this.hasUnsent) return false;
    this.#openLine.drawer.querySelector("[data-focus], input:not([type=hidden])").focus();
    this.tell(this.#rows.root.dataset.finishFirst);
    return true;
  }

  tell(message) {
    clearTimeout(this.#noticeTimer);
    this.#notice.textContent = message ?? "";
    this.#noticeTimer = setTimeout(() => (this.#notice.textContent = ""), 6000);
  }

  /** Everything typed is saved first, so the server answers about the text on the screen. */
  async #ask(busy, url, fields, problem) {
    const complain = (message) => (problem ? (problem.textContent = message) : this.tell(message));
    const words = this.#rows.root.dataset;
    busy.ariaBusy = "true";
    try {
      if (!(await this.#autosave.flush())) return void complain(words.saveFirst);
      const answer = await this.#rows.send(url, fields());
      if (answer.error) complain(answer.error);
      return answer;
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      complain(error.reason === "offline" ? words.offline : words.signedOut);
    } finally {
      busy.ariaBusy = null;
    }
  }
}
