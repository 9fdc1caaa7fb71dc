// A released translation is read-only until someone says that they mean to change it.

export class Lock {
  #rows;
  #dialog;

  constructor(rows, dialog) {
    this.#rows = rows;
    this.#dialog = dialog;
    rows.addEventListener("update", () => this.#show());
    this.#show();
  }

  get isLocked() {
    const { dataset } = this.#rows.root;
    return !("canEdit" in dataset) || !["", this.#rows.withdraws].includes(dataset.release);
  }

  /** For this release only: a later one locks the page again. */
  open(release = this.#rows.root.dataset.release) {
    this.#rows.withdraws = release;
    this.#show();
  }

  /** Make a change, after asking if it would withdraw the release. */
  through(change) {
    if (!this.isLocked) return change();
    const { release } = this.#rows.root.dataset;
    this.#dialog.returnValue = "";
    this.#dialog.onclose = () => {
      if (!this.#dialog.returnValue) return;
      this.open(release);
      change();
    };
    this.#dialog.showModal();
  }

  #show() {
    const { root } = this.#rows;
    if (this.isLocked === root.classList.contains("is-locked")) return;
    root.classList.toggle("is-locked", this.isLocked);
    for (const field of root.querySelectorAll(".line-target textarea")) {
      field.readOnly = this.isLocked;
    }
  }
}
