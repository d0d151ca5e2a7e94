// Every page works without this. It keeps pages fresh, previews as you type, and fits frames.
"use strict";

const main = document.getElementById("main");
const stale = document.getElementById("stale");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// What the server last sent for each live region, which the page may have changed since.
const received = new Map(all("[data-live]").map((region) => [region.id, region.outerHTML]));

const fitted = new ResizeObserver((changes) => changes.forEach(({ target }) => fit(target)));

function fit(frame) {
  const height = frame.contentDocument?.body?.offsetHeight;
  if (height) requestAnimationFrame(() => (frame.style.height = `${height}px`));
}

function watchFrames(within) {
  for (const frame of all("iframe[data-fit]", within)) {
    const prepare = () => {
      fit(frame);
      frame.contentDocument?.addEventListener("click", (event) => event.preventDefault());
    };
    frame.addEventListener("load", prepare);
    prepare();
    fitted.observe(frame);
  }
}

function replace(region, fresh) {
  const focused = region.contains(document.activeElement) && document.activeElement;
  // It waits, rather than take the keyboard's place away.
  if (focused && !focused.id) return;
  received.set(region.id, fresh.outerHTML);
  const opened = all("details[open][id]", region);
  const [before, after] = [region, fresh].map((part) => part.querySelector("iframe[data-fit]"));
  if (before) fitted.unobserve(before);
  region.replaceWith(fresh);
  if (before && after) after.style.height = before.style.height;
  for (const { id } of opened) document.getElementById(id)?.setAttribute("open", "");
  if (focused) document.getElementById(focused.id)?.focus();
  watchFrames(fresh);
}

async function update(url, options = {}) {
  try {
    const response = await fetch(url, options);
    if (response.redirected || !response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const region of all("[data-live]")) {
      const fresh = page.getElementById(region.id);
      if (fresh && fresh.outerHTML !== received.get(region.id)) replace(region, fresh);
    }
    stale.hidden = true;
  } catch (error) {
    if (error.name !== "AbortError") stale.hidden = false;
  }
}

async function keepFresh() {
  let took = 0;
  for (let region; (region = document.querySelector("[data-refresh]")); ) {
    // A page that is costly to count asks less often.
    const wait = Math.max(region.dataset.refresh * 1000, took * 10);
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (document.hidden || !getSelection().isCollapsed) continue;
    const began = performance.now();
    await update(location.href);
    took = Math.min(performance.now() - began, 6000);
  }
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
  form.addEventListener("input", ({ target }) => {
    if (["pane", "width", "user"].includes(target.name)) return;
    clearTimeout(timer);
    request?.abort();
    const { signal } = (request = new AbortController());
    form.classList.add("updating");
    timer = setTimeout(async () => {
      await update(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)), signal });
      if (!signal.aborted) form.classList.remove("updating");
    }, 250);
  });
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

addEventListener("submit", ({ submitter }) => {
  if (!submitter?.dataset.busy) return;
  const label = submitter.textContent;
  submitter.textContent = submitter.dataset.busy;
  addEventListener("pageshow", () => (submitter.textContent = label), { once: true });
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") all(".confirm[open]").forEach((question) => (question.open = false));
});

// On a phone the menu scrolls sideways.
const current = document.querySelector("header nav [aria-current]");
if (current) current.parentElement.scrollLeft = current.offsetLeft - innerWidth / 3;

tellZone();
all("[data-previews]").forEach(previewAsTyped);
watchFrames(document);
keepFresh();
