// What every page needs: the CSRF token on htmx requests, failures shown, the menu, dialogs.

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

document.addEventListener("click", ({ target }) => {
  if (target.closest("#toast button")) toast.hidden = true;
  if (target.closest("[data-go-back]")) history.back();
  target.closest("[data-close-dialog]")?.closest("dialog").close();
  const opener = target.closest("[data-open-dialog]");
  if (opener) document.getElementById(opener.dataset.openDialog).showModal();
  const menuButton = target.closest(".menu-button");
  menuButton?.setAttribute("aria-expanded", document.body.classList.toggle("menu-open"));
});
