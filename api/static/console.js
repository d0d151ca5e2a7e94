// Every page works without this. It keeps pages fresh, previews as you type, and fits frames.
"use strict";

const main = document.getElementById("main");
const [stale, ended] = ["stale", "ended"].map((id) => document.getElementById(id));
const PATIENCE_MS = 20000;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// What the server last sent for each live region, which the page may have changed since.
const received = new Map(all("[data-live]").map((region) => [region.id, region.outerHTML]));

const fitted = new ResizeObserver((changes) => changes.forEach(({ target }) => fit(target)));

function fit(frame) {
  const height = frame.contentDocument?.body?.offsetHeight;
  if (height) requestAnimationFrame(() => (frame.style.height = `${height}px`));
}

function watchFrames() {
  fitted.disconnect();
  for (const frame of all("iframe[data-fit]")) {
    frame.onload = () => {
      fit(frame);
      if (frame.contentDocument) frame.contentDocument.onclick = (event) => event.preventDefault();
    };
    frame.onload();
    fitted.observe(frame);
  }
}

// Two nodes with one key are the same thing. So no button turns into another row's.
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const link = node.matches("tr, article") ? node.querySelector("a") : node;
  const name = node.id || node.dataset.key || link?.getAttribute("href") || node.getAttribute("class");
  return [node.nodeName, name, node.getAttribute("src"), node.getAttribute("srcdoc")].join();
}

// Changes only what differs, so that focus, selection and what was opened all stay.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element)) return void (old.data = fresh.data);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || name === "style" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const children = [...fresh.childNodes];
  const keys = children.map(keyOf);
  const left = [...old.childNodes];
  children.forEach((child, place) => {
    const isWanted = (node) => (node instanceof Element ? keys.includes(keyOf(node), place) : keyOf(node) === keys[place]);
    while (left.length && !isWanted(left[0])) left.shift().remove();
    if (left.length && keyOf(left[0]) === keys[place]) patch(left.shift(), child);
    else old.insertBefore(child, left[0] ?? null);
  });
  for (const node of left) node.remove();
}

function redraw(region, fresh) {
  if (!fresh || fresh.outerHTML === received.get(region.id)) return;
  received.set(region.id, fresh.outerHTML);
  // What was said of the last action is no longer news.
  if (region.dataset.state !== fresh.dataset.state) document.getElementById("outcome")?.remove();
  const frame = () => region.querySelector("iframe[data-fit]");
  const height = frame()?.style.height;
  patch(region, fresh);
  if (height && frame()) frame().style.height = height;
}

let updatedAt = new Date();

function warn(notice) {
  stale.querySelector("span").textContent = updatedAt.toLocaleTimeString("en-GB", { timeZoneName: "short" });
  for (const one of [stale, ended]) one.hidden = one !== notice;
  main.classList.toggle("outdated", Boolean(notice));
}

// After a login in another tab, this page's forms need that session's token.
function adoptToken(page) {
  const token = page.querySelector("[name=csrf]")?.value;
  const outdated = all("[name=csrf]").filter((field) => token && field.value !== token);
  for (const field of outdated) field.value = token;
  return outdated.length > 0;
}

// Asks for the page again, or with `form` for what that would show.
async function update(signal, form) {
  try {
    const posted = form ? { method: "POST", body: new URLSearchParams(new FormData(form)) } : {};
    const url = form ? form.getAttribute("action") : main.dataset.here;
    const response = await fetch(url, { signal, headers: { "Tocsin-Refresh": "1" }, ...posted });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.status === 401 || new URL(response.url).pathname === `${main.dataset.base}/login`) return warn(ended);
    if (adoptToken(page) && response.status === 403) return update(signal, form);
    if (response.redirected || !response.ok) return warn(stale);
    for (const region of all(form ? "[data-live]" : "[data-live]:not(.error)")) redraw(region, page.getElementById(region.id));
    watchFrames();
    updatedAt = new Date();
    warn(null);
  } catch (error) {
    if (error.name !== "AbortError") warn(stale);
  }
}

// After so long, or as soon as the page is looked at again.
function pause(milliseconds) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", end);
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    document.addEventListener("visibilitychange", end);
  });
}

async function keepFresh() {
  let took = 0;
  for (let region; (region = document.querySelector("[data-refresh]")); ) {
    // A page that is costly to count asks less often.
    await pause(Math.max(region.dataset.refresh * 1000, took * 10));
    if (document.hidden) continue;
    const began = performance.now();
    await update(AbortSignal.timeout(PATIENCE_MS));
    took = main.matches(".outdated") ? 0 : Math.min(performance.now() - began, 6000);
  }
}

// The second click of a double click may land on the next page, and on another row's button.
function actOnce() {
  let sentAt = -Infinity;
  addEventListener("click", (event) => {
    const control = event.target.closest?.("button, .confirm > summary");
    const acts = control?.matches("summary") || (control?.type === "submit" && control.form?.method === "post");
    if (acts && event.detail > 1) event.preventDefault();
  }, true);
  addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
    if (performance.now() - sentAt < PATIENCE_MS) return event.preventDefault();
    sentAt = performance.now();
    const { submitter } = event;
    if (!submitter?.dataset.busy) return;
    const label = submitter.textContent;
    submitter.textContent = submitter.dataset.busy;
    addEventListener("pageshow", () => (submitter.textContent = label), { once: true });
  });
  for (const name of ["pageshow", "input"]) addEventListener(name, () => (sentAt = -Infinity));
}

function isEdited(control) {
  if (control.options) return control.selectedIndex > -1 && control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected));
  return control.matches(":is([type=checkbox], [type=radio])") ? control.checked !== control.defaultChecked : control.value !== control.defaultValue;
}

// A form that came back refused is unsaved too, though nothing was typed in it since.
function unsavedIn(form) {
  const refusal = form.querySelector(".error[id]:not(:empty)") ?? (form.elements.opened && main.querySelector(".conflict"));
  return all("input, select, textarea", form).find(isEdited) ?? refusal;
}

// Sending one form would lose what was typed in another, and would act on what is stored.
function guardEdits(notice) {
  let held, discarding;
  main.addEventListener("submit", (event) => {
    const form = event.target;
    // What is deleted needs no saving, and a form that follows another carries its values.
    if (discarding || "follows" in form.dataset || /\/delete(\?|$)/.test(form.getAttribute("action"))) return;
    const unsaved = all("form[method=post]", main).filter((other) => other !== form).map(unsavedIn).find(Boolean);
    if (!unsaved) return;
    event.preventDefault();
    held = event;
    notice.hidden = false;
    unsaved.scrollIntoView({ block: "center" });
  });
  main.addEventListener("input", () => (notice.hidden = true));
  notice.querySelector("button").addEventListener("click", () => {
    notice.hidden = discarding = true;
    held.target.requestSubmit(held.submitter);
    discarding = false;
  });
}

// The server writes every time, so it has to know the browser's zone.
function tellZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const isTold = () => document.cookie.split("; ").includes(`tocsin_zone=${zone}`);
  if (!zone || isTold()) return;
  document.cookie = `tocsin_zone=${zone}; path=${main.dataset.base}; max-age=31536000; samesite=lax`;
  const isMisdated = zone !== main.dataset.zone && document.querySelector(".zone");
  if (isMisdated && isTold() && !("posted" in main.dataset)) location.reload();
}

function previewAsTyped(form) {
  let timer, request;
  for (const button of all("[data-without-script]", form)) button.hidden = true;
  const preview = () => {
    clearTimeout(timer);
    request?.abort();
    const { signal } = (request = new AbortController());
    form.classList.add("updating");
    timer = setTimeout(async () => {
      await update(signal, form);
      if (signal.aborted) return;
      form.classList.remove("updating");
      if (main.matches(".outdated")) pause(5000).then(() => signal.aborted || preview());
    }, 250);
  };
  form.addEventListener("input", ({ target }) => ["pane", "width", "user"].includes(target.name) || preview());
}

// The send holds what the dry run tried, so an edit needs another.
for (const form of all("[data-follows]")) {
  document.getElementById(form.dataset.follows).addEventListener("input", () => {
    form.querySelector("button").disabled = true;
    form.querySelector(".error").hidden = false;
  });
}

for (const button of all("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
    button.textContent = "Copied";
  });
}

// Reloading then asks for the list, and does not post the form that made the key again.
if (document.querySelector("[data-once]")) history.replaceState(null, "", location.href);

addEventListener("keydown", (event) => {
  if (event.key === "Escape") all(".confirm[open]").forEach((question) => (question.open = false));
});

// On a phone the menu scrolls sideways.
const current = document.querySelector("header nav [aria-current]");
if (current) current.parentElement.scrollLeft = current.offsetLeft - innerWidth / 3;

tellZone();
all("[data-previews]").forEach(previewAsTyped);
all("#unsaved").forEach(guardEdits);
actOnce();
watchFrames();
keepFresh();
