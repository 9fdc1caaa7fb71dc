// The drawer under a sentence, the dialog over the page, and the forms in them.

import { Line } from "./line.js";
import { Interrupted } from "./link.js";

export class Panels {
  #sheet;
  #autosave;
  #dialog;
  #notice;
  #openLine = null;
  #noticeTimer = null;

  constructor({ sheet, autosave, dialog, notice }) {
    this.#sheet = sheet;
    this.#autosave = autosave;
    this.#dialog = dialog;
    this.#notice = notice;
  }

  async openDrawer(line, panel, fields = {}) {
    const answer = await this.#ask(line.element, `${line.url}panel/${panel}/`, () => fields);
    if (!answer?.html) return;
    this.closeDrawer();
    this.#openLine = line;
    line.drawer.innerHTML = answer.html;
    (line.drawer.querySelector("[data-focus]") ?? line.drawer.firstElementChild).focus();
    line.drawer.scrollIntoView({ block: "nearest" });
  }

  /** Whether one was open. */
  closeDrawer() {
    const line = this.#openLine;
    if (!line) return false;
    if (line.drawer.contains(document.activeElement)) line.field.focus();
    line.drawer.replaceChildren();
    this.#openLine = null;
    return true;
  }

  async openDialog(url) {
    const answer = await this.#ask(this.#sheet.root, url, () => ({}));
    if (!answer?.html) return;
    this.#dialog.innerHTML = answer.html;
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#dialog.querySelector("[data-focus]")?.focus();
  }

  close(inside) {
    const dialog = inside.closest("dialog");
    if (dialog) dialog.close();
    else if (inside.closest(".line-drawer")) this.closeDrawer();
  }

  /** A form that fails stays as it is, with what was typed in it. */
  async submit(form, submitter) {
    if (form.ariaBusy) return;
    const problem = form.querySelector(".form-problem");
    const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
    const fields = () => [...new FormData(form), ["base", Line.around(form)?.version ?? ""]];
    const answer = await this.#ask(form, url, fields, problem);
    if (!answer || answer.error) return;
    if (form.isConnected) this.close(form);
    if (answer.focus) document.getElementById(answer.focus).focus();
    this.tell(answer.message);
  }

  tell(message) {
    clearTimeout(this.#noticeTimer);
    this.#notice.textContent = message ?? "";
    this.#noticeTimer = setTimeout(() => (this.#notice.textContent = ""), 6000);
  }

  /** Everything typed is saved first, so the server answers about the text on the screen. */
  async #ask(busy, url, fields, problem) {
    const complain = (message) => (problem ? (problem.textContent = message) : this.tell(message));
    const words = this.#sheet.root.dataset;
    busy.ariaBusy = "true";
    try {
      if (!(await this.#autosave.flush())) return void complain(words.saveFirst);
      const answer = await this.#sheet.send(url, fields());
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
