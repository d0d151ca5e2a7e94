// Run in the page again and again: installs the bridge once, and returns what has happened since.
// pywebview's own API is built with eval, which the page's content security policy forbids.
(function (shown) {
  if (!document.body || document.readyState === "loading") return null;

  function install() {
    const bridge = { messages: [], height: 0, painted: false };
    Object.defineProperty(window, "tocsinBridge", { value: bridge });

    const fleetDesktop = { postMessage: (message) => void bridge.messages.push(message) };
    // WebKit's own `webkit` cannot be replaced. Holding it keeps our addition from being collected.
    bridge.webkit = window.webkit ??= {};
    const jsBridge = bridge.webkit.messageHandlers?.jsBridge;
    Object.defineProperty(bridge.webkit, "messageHandlers", { value: { fleetDesktop, jsBridge } });

    document.addEventListener("click", (event) => {
      const link = event.target.closest?.("a[href]");
      if (!link || link.origin === location.origin) return;
      event.preventDefault();
      if (event.isTrusted) bridge.messages.push({ action: "link", payload: { url: link.href } });
    });

    // A frameless window may get no shadow, and would melt into a white one behind it.
    const edge = document.documentElement.appendChild(document.createElement("div"));
    edge.style.cssText = "position: fixed; inset: 0; border: 1px solid #8888; pointer-events: none";

    window.dispatchEvent(new Event("tocsin:bridge"));
    return bridge;
  }

  const bridge = window.tocsinBridge ?? install();
  if (document.body.scrollHeight !== bridge.height) {
    bridge.height = document.body.scrollHeight;
    bridge.messages.unshift({ action: "resize", payload: { height: bridge.height } });
  }
  if (shown && !bridge.painted && document.visibilityState === "visible") {
    // The second callback runs only after a frame has been drawn.
    requestAnimationFrame(() => requestAnimationFrame(() => (bridge.painted = true)));
  }
  return JSON.stringify({
    url: location.href,
    messages: bridge.messages.splice(0),
    painted: bridge.painted,
    area: [screen.availLeft, screen.availTop, screen.availWidth, screen.availHeight],
  });
})
