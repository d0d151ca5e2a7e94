// The server draws the toast. This sends presses, keeps the view fresh, and talks to the window.
const REFRESH_MS = 5000;
const PATIENCE_MS = 15000;

const main = document.querySelector("main");
const failed = document.getElementById("failed");
const notSent = failed.textContent;
let drawn = document.getElementById("view").innerHTML;
let pressing = false;
let refreshes = 0;
// The action whose press was not saved, or true if no press can be.
let unsaved = null;

const bridge = () => window.webkit?.messageHandlers?.fleetDesktop;
const tell = (action, payload = {}) => bridge()?.postMessage({ v: 1, action, payload });
const request = (url, options) => {
  // Not AbortSignal.timeout, which the web view of macOS 12 lacks.
  const abort = new AbortController();
  setTimeout(() => abort.abort(), PATIENCE_MS);
  return fetch(url, { signal: abort.signal, ...options });
};

function close(action, payload) {
  clearInterval(refreshing);
  if (bridge()) return tell(action, payload);
  main.hidden = true;
  document.getElementById("closed").hidden = false;
}

// Once its button is gone, the view itself says what became of the question.
function showFailure() {
  const offered = [...main.querySelectorAll("[data-action]")].map((button) => button.dataset.action);
  failed.hidden = unsaved !== true && !offered.includes(unsaved);
}

async function refresh() {
  const mine = ++refreshes;
  try {
    const reply = await request(location.href, { headers: { "Tocsin-Refresh": "1" } });
    if (!reply.ok) return;
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const view = page.getElementById("view");
    if (mine !== refreshes || view.innerHTML === drawn) return;
    const old = document.getElementById("view");
    const hadFocus = old.contains(document.activeElement);
    drawn = view.innerHTML;
    document.title = page.title;
    old.replaceWith(view);
    showFailure();
    if (hadFocus) view.querySelector("section").focus();
  } catch {
    // Offline for now: what is shown stays.
  }
}

async function press(button) {
  const id = button.dataset.action;
  pressing = failed.hidden = true;
  unsaved = null;
  button.setAttribute("aria-busy", "true");
  const reply = await request(main.dataset.actions, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ action: id }),
  }).catch(() => null);
  // These say that the view has moved on.
  if ([409, 422].includes(reply?.status)) await refresh();
  button.removeAttribute("aria-busy");
  pressing = false;
  failed.textContent = reply?.status === 403 ? failed.dataset.denied : notSent;
  if (!reply?.ok) unsaved = reply?.status === 403 || id;
  showFailure();
  if (!reply?.ok || "keepsOpen" in button.dataset) return refresh();
  if (button.classList.contains("primary")) close("primary", { id });
  else close("dismiss", { reason: id });
}

main.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button && "close" in button.dataset) close("dismiss", { reason: "closed" });
  else if (button && !pressing) press(button);
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") close("dismiss", { reason: "closed" });
});
const hideIfBroken = (image) => {
  if (image.tagName === "IMG") image.hidden = true;
};
addEventListener("error", (event) => hideIfBroken(event.target), true);
for (const image of document.querySelectorAll("li img")) {
  if (image.complete && !image.naturalWidth) hideIfBroken(image);
}

const refreshing = setInterval(refresh, REFRESH_MS);

// Before loading ends, or Fleet Desktop may take a user's words for an error page.
if (bridge()) tell("ready");
else addEventListener("tocsin:bridge", () => tell("ready"), { once: true });
