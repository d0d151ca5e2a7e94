// The switch for notices in this browser. The service worker remembers which subscription is Tocsin's.

const WORKER_MS = 20_000;
const SUBSCRIPTIONS = "push-subscriptions";
const BROWSERS = { Edge: /Edg\w*\//, Opera: /OPR\//, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = { Android: /Android/, iOS: /iPhone|iPad/, Windows: /Windows/, macOS: /Mac OS/, ChromeOS: /CrOS/, Linux: /Linux/ };

class BrowserPush {
  isOn = false;
  isBusy = false;
  hasFailed = false;
  #script;
  #store;
  #changed;
  #turns = Promise.resolve();

  // Null where the page has named no service worker, or the browser has no push.
  static of(path, store, changed) {
    const isPossible = path && navigator.serviceWorker && "PushManager" in window && "Notification" in window;
    return isPossible ? new BrowserPush(new URL(path, document.baseURI).href, store, changed) : null;
  }

  constructor(script, store, changed) {
    this.#script = script;
    this.#store = store;
    this.#changed = changed;
  }

  check() {
    return this.#inTurn(async () => {
      const { isOn } = await this.#standing();
      if (!this.isBusy) this.isOn = isOn;
    });
  }

  // A subscription that is not this user's is an earlier user's, or was removed.
  // The tenants of one site share it, so it may be theirs and yet be off for this tenant.
  async #standing() {
    const [registration, id] = await this.#subscribed();
    if (!id) return { isOn: false };
    const { items, tenant, is_theirs: isTheirs } = await this.#store.call("GET", `${SUBSCRIPTIONS}?kept=${id}`);
    if (!isTheirs) await order(registration, { tocsin: "end", id });
    return { isOn: items.some((each) => each.id === id), shared: isTheirs && tenant && { registration, id } };
  }

  // It needs no token.
  end() {
    return this.#inTurn(() => this.#end());
  }

  endAtSignOut() {
    let before = null;
    this.#store.subscribe(() => {
      const { trouble } = this.#store.state;
      if (trouble === "signed_out" && before !== trouble) this.end();
      before = trouble;
    });
  }

  async turn(on) {
    // Before anything is awaited, since a browser asks only during a click.
    const asked = on && Notification.requestPermission();
    [this.isOn, this.isBusy, this.hasFailed] = [on, true, false];
    this.#changed();
    const done = await this.#inTurn(async () => {
      // Where Tocsin cannot be reached, turning it off ends it for every tenant.
      const { shared } = await this.#standing().catch(() => ({}));
      const isWanted = (await asked) === "granted";
      if (shared) await this.#turnForTenant(shared, isWanted);
      else await this.#end().then(() => isWanted && this.#subscribe());
      this.isOn = isWanted;
    });
    [this.isOn, this.isBusy, this.hasFailed] = [done ? this.isOn : !on, false, !done];
    this.#changed();
  }

  async #turnForTenant({ registration, id }, on) {
    const subscription = (await registration.pushManager.getSubscription()).toJSON();
    if (on) await this.#store.call("POST", SUBSCRIPTIONS, { ...subscription, label: browserName() });
    else await this.#store.call("DELETE", `${SUBSCRIPTIONS}/${id}`).then(() => this.#standing());
  }

  async #end() {
    const [registration] = await this.#subscribed();
    if (registration) await order(registration, { tocsin: "end" });
    if (!this.isBusy) this.isOn = false;
  }

  async #subscribe() {
    const { public_key: key } = await this.#store.call("GET", SUBSCRIPTIONS);
    const registration = await this.#unsubscribedRegistration();
    // Without Tocsin's script in it, the browser would take messages and show none.
    await order(registration, { tocsin: "recall" });
    const made = await inTime(registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key }), "the push service did not answer");
    try {
      const subscription = made.toJSON();
      const { id } = await this.#store.call("POST", SUBSCRIPTIONS, { ...subscription, label: browserName() });
      await order(registration, { tocsin: "keep", id, key, subscription });
    } catch (error) {
      await made.unsubscribe();
      throw error;
    }
  }

  // A registration has room for one subscription, and a scope for one worker. The application's own stay as they are.
  async #unsubscribedRegistration() {
    for (const registration of await this.#registrations()) {
      if (!(await registration.pushManager.getSubscription())) return registration;
    }
    const own = await navigator.serviceWorker.register(this.#script, { scope: new URL("tocsin-push/", this.#script).href });
    const starting = own.installing ?? own.waiting;
    if (!own.active) await inTime(new Promise((ready) => starting.addEventListener("statechange", () => own.active && ready())), "the service worker did not start");
    await (await own.pushManager.getSubscription())?.unsubscribe();
    return own;
  }

  // An application may register it with a version in the query.
  async #registrations() {
    const file = (url) => url?.split("?")[0];
    return (await navigator.serviceWorker.getRegistrations()).filter(({ active }) => file(active?.scriptURL) === file(this.#script));
  }

  async #subscribed() {
    for (const registration of await this.#registrations()) {
      const { id } = await order(registration, { tocsin: "recall" });
      if (id) return [registration, id];
    }
    return [];
  }

  // Gives whether it worked.
  #inTurn(work) {
    const failed = (error) => console.warn(`Tocsin's push: ${error.message}.`);
    this.#turns = this.#turns.then(work).then(() => true, failed);
    return this.#turns.finally(this.#changed);
  }
}

function inTime(promise, otherwise) {
  return Promise.race([promise, new Promise((_, fail) => setTimeout(fail, WORKER_MS, new Error(otherwise)))]);
}

async function order(registration, message) {
  const { port1, port2 } = new MessageChannel();
  registration.active.postMessage(message, [port2]);
  const { data } = await inTime(new Promise((answered) => (port1.onmessage = answered)), "the service worker does not import push.js");
  if (data.error) throw new Error(data.error);
  return data;
}

function browserName() {
  const first = (names) => Object.keys(names).find((name) => names[name].test(navigator.userAgent));
  return [first(BROWSERS), first(SYSTEMS)].filter(Boolean).join(", ") || null;
}

function pushView({ push, words }) {
  if (!push) return null;
  const isBlocked = Notification.permission === "denied";
  const note = isBlocked ? "push_blocked" : push.hasFailed ? "push_failed" : "push_help";
  // Not `disabled`, which would take the focus from it.
  const onclick = (event) => (push.isBusy || isBlocked ? event.preventDefault() : push.turn(event.target.checked));
  const shown = { checked: push.isOn && !isBlocked, "aria-disabled": `${push.isBusy || isBlocked}` };
  return h(
    "div",
    { key: "push", part: "push", class: "push" },
    h("label", {}, h("span", {}, words.say("push")), h("input", { type: "checkbox", role: "switch", "aria-describedby": "push-note", onclick, ...shown })),
    h("p", { id: "push-note", role: "status", class: note === "push_failed" && "overdue" }, words.say(note)),
  );
}
