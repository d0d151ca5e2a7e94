// Whoever was signed in gets no more notices in this browser.
for (const worker of (await navigator.serviceWorker?.getRegistrations()) ?? []) {
  worker.active?.postMessage({ tocsin: "end" });
}
