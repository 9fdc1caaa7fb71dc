// What every page needs: the CSRF token on htmx requests, failures shown, tables, the menu, dialogs.

const toast = document.getElementById("toast");

/** Read at each request, because signing in again from another tab replaces the token. */
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? document.body.dataset.csrfToken;
}

export function showError(message, { offerSignIn = false } = {}) {
  toast.querySelector("span").textContent = message;
  toast.querySelector("a").hidden = !offerSignIn;
  toast.hidden = false;
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  delete detail.parameters.csrfmiddlewaretoken;
});

document.addEventListener("submit", ({ target }) => {
  const token = target.querySelector("[name=csrfmiddlewaretoken]");
  if (token) token.value = csrfToken();
}, true);

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isMessage = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  showError(isMessage ? xhr.responseText : toast.dataset.failed, { offerSignIn: xhr.status === 401 });
});

for (const name of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, () => showError(toast.dataset.offline));
}

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful && detail.requestConfig.verb !== "get") toast.hidden = true;
});

// The second click of a double click would send the form again, or the next page's form unseen.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.form && button.type === "submit") event.preventDefault();
});

/** A phone stacks the cells of a wide table, and each then needs its column's name. */
function nameCells() {
  const name = (head) => head.firstChild?.nodeValue?.trim() ?? "";
  for (const table of document.querySelectorAll(".card table:has(thead th:nth-child(4))")) {
    const [heads, subheads] = [...table.tHead.rows].map((row) => [...row.cells]);
    const names = heads.flatMap((head) =>
      head.colSpan > 1
        ? subheads.splice(0, head.colSpan).map((subhead) => `${name(head)}: ${name(subhead)}`)
        : name(head),
    );
    table.classList.add("stacks");
    for (const cell of table.querySelectorAll("td")) cell.dataset.column = names[cell.cellIndex] ?? "";
  }
}
nameCells();
document.addEventListener("htmx:afterSwap", nameCells);

document.addEventListener("click", ({ target }) => {
  if (target.closest("#toast button")) toast.hidden = true;
  if (target.closest("[data-go-back]")) history.back();
  target.closest("[data-close-dialog]")?.closest("dialog").close();
  const opener = target.closest("[data-open-dialog]");
  if (opener) document.getElementById(opener.dataset.openDialog).showModal();
  const menuButton = target.closest(".menu-button");
  menuButton?.setAttribute("aria-expanded", document.body.classList.toggle("menu-open"));
});
