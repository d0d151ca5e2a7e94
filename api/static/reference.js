// The reference reads well without this. It adds the search box and the copy buttons.
const filter = document.getElementById("filter");
filter.hidden = false;
filter.addEventListener("input", () => {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const group of document.querySelectorAll("nav details")) {
    for (const entry of group.querySelectorAll("li")) {
      const text = `${entry.textContent} ${entry.dataset.path}`.toLowerCase();
      entry.hidden = !words.every((word) => text.includes(word));
    }
    group.hidden = !group.querySelector("li:not([hidden])");
    group.open = words.length > 0;
  }
  document.getElementById("no-match").hidden = !!document.querySelector("nav details:not([hidden])");
});

// Browsers offer the clipboard only over HTTPS and on loopback.
for (const figure of navigator.clipboard ? document.querySelectorAll("figure.request") : []) {
  const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(figure.querySelector("pre").textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  figure.firstElementChild.append(button);
}
