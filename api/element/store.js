// One user's inbox, kept in step with the server. Nothing is shown as done until the server agrees.

const PAGE = 20;
const LARGEST_PAGE = 200;
const RELOAD_MS = 3000;
const LONGEST_PAUSE_MS = 30_000;
// The phrase that says why an answer was not recorded, by the refusal's status.
const UNANSWERED = { 403: "answer_denied", 404: "answer_gone", 409: "answer_overruled", 422: "no_snooze", 503: "answer_unchecked" };

class Store {
  items = null;
  next = null;
  unread = 0;
  language = null;
  preferences = null;
  // Why it is out of touch, and why the last change failed: each the name of a phrase.
  trouble = null;
  failure = null;

  #client;
  #changed;
  #connection = null;
  #live = false;
  #watched = false;
  #stale = true;
  #loading = false;
  #wanted = PAGE;
  #writes = Promise.resolve();
  #unsaved = 0;
  #preferencesFailed = false;
  #reload = null;

  constructor(client, changed) {
    this.#client = client;
    this.#changed = changed;
  }

  async connect() {
    this.disconnect();
    const { signal } = (this.#connection = new AbortController());
    for (let failures = 0; !signal.aborted; ) {
      try {
        await this.#client.stream(signal, ({ unread }) => {
          failures = 0;
          this.#live = true;
          this.unread = unread;
          this.trouble = null;
          this.refresh();
        });
      } catch (error) {
        if (signal.aborted) return;
        // One dropped connection is routine, and not worth a message.
        if (failures++ || !this.items || error instanceof SignedOut) this.#fail(error);
      }
      this.#live = false;
      // At random, so that a server's restart does not bring everyone back at once.
      const pause = Math.min(500 * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }

  disconnect() {
    this.#connection?.abort();
    clearTimeout(this.#reload);
    this.#live = false;
  }

  // While nobody looks, only the count is kept fresh.
  watch(watched) {
    this.#watched = watched;
    this.failure = null;
    if (watched) this.refresh();
    else this.#wanted = PAGE;
  }

  refresh() {
    this.#stale = true;
    this.#changed();
    if (this.#watched || !this.items) this.#load();
    if (this.#watched && this.#preferencesFailed) this.loadPreferences();
  }

  more() {
    this.#wanted = this.items.length + PAGE;
    return this.#load();
  }

  // Only as far as was drawn: marking an event that came since would stop its email, unseen.
  mark(item, how) {
    const upTo = how === "unread" ? "" : `?up_to=${item.notification_id}`;
    return this.#write("POST", `inbox/${item.id}/${how}${upTo}`);
  }

  readAll() {
    return this.#write("POST", `inbox/read-all?up_to=${this.items[0].notification_id}`);
  }

  answer({ id, notification_id }, action) {
    return this.#write("POST", `inbox/${id}/actions`, { action, notification_id }, UNANSWERED);
  }

  async prefer(type, choice) {
    this.#unsaved++;
    const saved = await this.#write("PUT", `preferences/${encodeURIComponent(type)}`, choice);
    this.#unsaved--;
    if (saved) this.preferences &&= this.preferences.map((p) => (p.type === type ? saved : p));
    this.#changed();
    return saved;
  }

  get saving() {
    return this.#unsaved > 0;
  }

  async loadPreferences() {
    this.preferences = null;
    this.#preferencesFailed = false;
    this.#changed();
    try {
      const { items } = await this.#client.call("GET", "preferences");
      this.preferences = items.filter((preference) => preference.channels.length);
      this.#changed();
    } catch (error) {
      this.#preferencesFailed = true;
      this.#fail(error);
    }
  }

  // One load at a time. A change that comes during it causes one more, so the last is never missed.
  async #load() {
    if (this.#loading) return;
    this.#loading = true;
    try {
      while (this.#stale || (this.next && this.items.length < this.#wanted)) {
        const afresh = this.#stale;
        this.#stale = false;
        await this.#fill(afresh ? [] : this.items, afresh ? null : this.next);
      }
    } catch (error) {
      this.#stale = true;
      this.#fail(error);
    }
    this.#loading = false;
  }

  async #fill(known, cursor) {
    const items = new Map(known.map((item) => [item.id, item]));
    let page;
    do {
      const limit = Math.max(1, Math.min(this.#wanted - items.size, LARGEST_PAGE));
      page = await this.#client.call("GET", `inbox?limit=${limit}${cursor ? `&cursor=${cursor}` : ""}`);
      for (const item of page.items) items.set(item.id, item);
      cursor = page.next;
    } while (cursor && items.size < this.#wanted);
    this.items = [...items.values()];
    this.next = cursor;
    this.language = page.language;
    this.trouble = null;
    // An answer may be older than the stream's last event.
    if (!this.#live) this.unread = page.unread;
    this.#changed();
  }

  // In order, so that of two quick choices the second stands. Null if it failed.
  #write(method, path, body, phrases = {}) {
    return (this.#writes = this.#writes.then(async () => {
      try {
        const answer = await this.#client.call(method, path, body);
        this.failure = null;
        return answer;
      } catch (error) {
        this.failure = error instanceof SignedOut ? "signed_out" : (phrases[error.status] ?? "not_saved");
        return null;
      } finally {
        this.refresh();
      }
    }));
  }

  #fail(error) {
    this.trouble = error instanceof SignedOut ? "signed_out" : "offline";
    if (error instanceof SignedOut) {
      // Someone else may be at the screen by now.
      Object.assign(this, { items: null, next: null, unread: 0 });
    } else if (this.#live) {
      // A stream that reconnects brings a reload with it, but this one is still up.
      clearTimeout(this.#reload);
      this.#reload = setTimeout(() => this.refresh(), RELOAD_MS);
    }
    console.warn(`<tocsin-inbox>: ${error.message}. Are its token and TOCSIN_ALLOWED_ORIGINS right?`);
    this.#changed();
  }
}
