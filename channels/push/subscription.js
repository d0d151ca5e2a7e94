// Remembers which subscription is Tocsin's, so that it can be ended or replaced with no user token.

// Not in a cache, since many service workers delete those that they do not know.
function stored(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("tocsin-push");
    opening.onupgradeneeded = () => opening.result.createObjectStore("kept");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("kept", mode);
      const request = use(transaction.objectStore("kept"), registration.scope);
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

// It is `{ id, key, subscription }`: Tocsin's id for it, the public key, and its `toJSON()`.
const recall = () => stored("readonly", (store, scope) => store.get(scope));
const keep = (kept) => stored("readwrite", (store, scope) => store.put(kept, scope));
const forget = () => stored("readwrite", (store, scope) => store.delete(scope));

// Either half is enough: a push service answers 410 for a subscription that the browser has ended.
async function end(kept) {
  const current = await registration.pushManager.getSubscription();
  const isOurs = current?.endpoint === kept.subscription.endpoint;
  for (const shown of await registration.getNotifications()) if (shown.data?.tocsin) shown.close();
  const [left, told] = await Promise.allSettled([
    isOurs && current.unsubscribe(),
    tell({ type: "ended", subscription: kept.subscription }),
  ]);
  if (left.status === "fulfilled" || told.value === "recorded") await forget();
}

// A browser may replace a subscription at any time. Gives the one that stands now, if any.
async function follow(kept) {
  const { pushManager } = registration;
  if (Notification.permission !== "granted") return end(kept);
  const current = (await pushManager.getSubscription()) ?? (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: kept.key }));
  if (current.endpoint === kept.subscription.endpoint) return kept;
  if (!isMadeWith(current, kept.key)) return end(kept);
  const next = { ...kept, subscription: current.toJSON() };
  const result = await tell({ type: "ended", subscription: kept.subscription, successor: next.subscription });
  // The next page that is opened tries again.
  if (result === "try_again") return kept;
  await keep(next);
  return result === "recorded" ? next : end(next);
}

function isMadeWith({ options }, key) {
  const own = btoa(String.fromCharCode(...new Uint8Array(options.applicationServerKey)));
  return own.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "") === key;
}

let turns = Promise.resolve();
const inTurn = (work) => (turns = turns.then(work, work));

const ORDERS = {
  keep: async (_, { id, key, subscription }) => void (await keep({ id, key, subscription })),
  recall: async (kept) => kept && (await follow(kept).catch(() => kept))?.id,
  // With an id, it leaves one that another tab has made since.
  end: (kept, { id = kept?.id }) => (kept && id === kept.id ? end(kept) : undefined),
};

addEventListener("message", (event) => {
  if (!Object.hasOwn(ORDERS, event.data?.tocsin)) return;
  event.stopImmediatePropagation();
  const done = inTurn(async () => ORDERS[event.data.tocsin](await recall(), event.data));
  const [port] = event.ports;
  event.waitUntil(done.then((id) => port?.postMessage({ id }), (error) => port?.postMessage({ error: `${error}` })));
});

addEventListener("pushsubscriptionchange", (event) => {
  event.waitUntil(inTurn(async () => ORDERS.recall(await recall())));
});
