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

async function refreshList() {
  try {
    const html = await (await fetch(location.href)).text();
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("list");
    const list = document.getElementById("list");
    if (fresh.dataset.total !== list.dataset.total) {
      list.dataset.total = fresh.dataset.total;
      list.replaceChildren(...fresh.children);
      showLocalTimes();
    }
  } catch {
    // The stack is stopped or restarting: keep what is shown.
  }
  setTimeout(refreshList, REFRESH_MS);
}

showLocalTimes();
document.querySelector("#list [aria-current]")?.scrollIntoView({ block: "nearest" });
setTimeout(refreshList, REFRESH_MS);
