const REFRESH_MS = 2000;

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const today = at.toDateString() === new Date().toDateString();
    time.textContent = at.toLocaleString(
      [], today ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "short" },
    );
  }
}

async function refresh() {
  try {
    const html = await (await fetch(location.href)).text();
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const shown of document.querySelectorAll("[data-revision]")) {
      const fresh = page.getElementById(shown.id);
      if (fresh.dataset.revision !== shown.dataset.revision) {
        shown.dataset.revision = fresh.dataset.revision;
        shown.replaceChildren(...fresh.children);
        showLocalTimes();
      }
    }
  } catch {
    // The stack is stopped or restarting: keep what is shown.
  }
  setTimeout(refresh, REFRESH_MS);
}

showLocalTimes();
document.querySelector("#list [aria-current]")?.scrollIntoView({ block: "nearest" });
setTimeout(refresh, REFRESH_MS);
