// The editors and Compose work without this. It adds rows in place, and keeps a notice for Back.
"use strict";

{
  const editor = document.querySelector("form.halves");
  const notice = document.querySelector("form[data-keeps]");
  const wasPosted = "posted" in document.getElementById("main").dataset;

  // The server draws the row, as it does where no script runs.
  async function addRow(button) {
    const body = new URLSearchParams(new FormData(editor));
    body.set(button.name, button.value);
    const rows = document.getElementById(`${button.dataset.adds}-rows`);
    const answer = await fetch(editor.action, { method: "POST", body }).then((r) => r.text(), () => "");
    const row = new DOMParser().parseFromString(answer, "text/html").getElementById(rows.id)?.lastElementChild;
    if (row) {
      rows.append(row);
      rows.closest("details")?.setAttribute("open", "");
      row.querySelector("input, select").focus();
    }
    // The preview follows, or else says why the server cannot be reached.
    editor.dispatchEvent(new Event("input"));
  }

  function enhanceEditor() {
    let adding = Promise.resolve();
    editor.addEventListener("click", (event) => {
      const button = event.target.closest("[data-adds]");
      if (!button) return;
      event.preventDefault();
      // In turn, since each row's number follows from those before it.
      adding = adding.then(() => addRow(button));
    });
    editor.addEventListener("keydown", (event) => {
      const button = document.getElementById(event.target.dataset.enter);
      if (event.key !== "Enter" || event.isComposing || !button) return;
      event.preventDefault();
      button.click();
    });
    if (wasPosted) editor.querySelector(".error:not(:empty)[id]")?.scrollIntoView({ block: "center" });
    if (location.hash === "#call") document.getElementById("call")?.setAttribute("open", "");
  }

  function keepNotice() {
    const place = notice.dataset.keeps;
    const controls = [...notice.elements].filter(({ name, type }) => name && type !== "hidden");
    const held = ({ type }) => (type === "checkbox" ? "checked" : "value");
    const keep = () => {
      const typed = controls.map((control) => [control.name, control[held(control)]]);
      sessionStorage.setItem(place, JSON.stringify(Object.fromEntries(typed)));
    };
    if (wasPosted) {
      keep();
    } else if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") {
      const typed = JSON.parse(sessionStorage.getItem(place)) ?? {};
      for (const control of controls.filter(({ name }) => typed[name])) {
        control[held(control)] = typed[control.name];
        control.closest("details")?.setAttribute("open", "");
      }
    } else {
      sessionStorage.removeItem(place);
    }
    notice.addEventListener("input", keep);
    // What was sent is not offered again, and may be a secret.
    document.querySelector("[data-follows]")?.addEventListener("submit", () => sessionStorage.removeItem(place));
  }

  // Back and Reload then ask for the page, and do not post to it again.
  if (wasPosted) addEventListener("load", () => history.replaceState(null, "", notice?.dataset.keeps ?? editor.action));
  if (editor) enhanceEditor();
  if (notice) keepNotice();
}
