// One user's inbox, kept in step with the server. Nothing is shown as done until the server agrees.
// It draws nothing: the element and the package in clients/typescript are both built on this file.

import { Client, NoToken, Refused, SignedOut } from "./client.js";
import { Connection } from "./connection.js";

/** @import { Access } from "./client.js" */
/** @import { Choice, Inbox, InboxItem, Preference, UserTopic } from "../../clients/typescript/src/types.js" */

/**
 * With `type`, the list, the count and the marks keep to the types with these keys.
 * `onToken` is told of each new token, which may be another user's.
 * @typedef {Access & {type?: string | readonly string[] | null, onToken?: () => void}} InboxOptions
 */

/** @typedef {{readonly unread?: boolean, readonly archived?: boolean}} InboxFilter */
/** @typedef {"offline" | "signed_out" | "no_token"} Trouble */
/** @typedef {"not_saved" | "signed_out" | typeof UNANSWERED[keyof typeof UNANSWERED]} Failure */

/**
 * @typedef {object} InboxState
 * @property {readonly InboxItem[] | null} items Newest first. Null until they have loaded.
 * @property {boolean} hasMore Whether `more` would add older ones.
 * @property {InboxFilter} filter Which items are listed.
 * @property {number} unread The count, whatever the filter.
 * @property {string | null} language The user's.
 * @property {string | null} timeZone The zone in which the user's emails give times.
 * @property {InboxItem | null} justArchived What an Undo button would give to `unarchive`.
 * @property {readonly Preference[] | null} preferences Null until `loadPreferences` has them.
 * @property {boolean} optionalEmail The switch for all optional email. It comes with the preferences.
 * @property {readonly UserTopic[]} mutes The topics that the user has muted. They come with them too.
 * @property {boolean} hasMoreMutes Whether more are muted than those.
 * @property {boolean} saving Whether a preference is on its way to the server.
 * @property {Trouble | null} trouble Why it is out of touch.
 * @property {Failure | null} failure Why the last change was not made.
 */

const PAGE = 20;
const LARGEST_PAGE = 200;
const RELOAD_MS = 3000;
// Why an answer was not recorded, by the refusal's status.
const UNANSWERED = /** @type {const} */ ({ 403: "answer_denied", 404: "answer_gone", 409: "answer_overruled", 422: "no_snooze", 503: "answer_unchecked" });
const NOBODYS = { items: null, hasMore: false, unread: 0, justArchived: null, preferences: null, optionalEmail: true, mutes: [], hasMoreMutes: false };

export class InboxStore {
  /** @type {Readonly<InboxState>} */
  #state = { ...NOBODYS, filter: {}, language: null, timeZone: null, saving: false, trouble: null, failure: null };
  /** @type {Set<() => void>} */
  #listeners = new Set();
  #client;
  #types;
  #connection;
  #watched = false;
  #stale = true;
  #loading = false;
  #wanted = PAGE;
  /** @type {string | null} */
  #next = null;
  #counts = 0;
  /** @type {Promise<unknown>} */
  #turns = Promise.resolve();
  #unsaved = 0;
  #wantsPreferences = false;
  #preferencesStale = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #reload;

  /** @param {InboxOptions} options */
  constructor({ type, onToken, ...access }) {
    this.#client = new Client(access, () => {
      this.#tokenRenewed();
      onToken?.();
    });
    this.#types = [type ?? []].flat();
    this.#connection = new Connection(this.#client, {
      changed: (unread) => {
        // The stream counts every type.
        this.#set(this.#types.length ? { trouble: null } : { trouble: null, unread });
        this.#catchUp();
      },
      broke: (error, again) => {
        // One dropped connection is routine, and not worth a message.
        if (again || !this.#state.items || troubleOf(error) !== "offline") this.#fail(error);
      },
    });
  }

  /** A new object after each change. */
  get state() {
    return this.#state;
  }

  /**
   * Calls the listener after each change, until the function that this returns is called.
   * @param {() => void} listener
   */
  subscribe = (listener) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  /** Connects, and stays connected while the page is in view. */
  start() {
    this.#connection.start();
  }

  stop() {
    this.#connection.stop();
    clearTimeout(this.#reload);
  }

  /**
   * Says whether anyone is looking at the list. While nobody is, only the count is kept fresh.
   * @param {boolean} watched
   */
  watch(watched) {
    this.#watched = watched;
    if (!watched) this.#wanted = PAGE;
    this.#set({ failure: null, justArchived: null });
    if (watched) this.refresh();
  }

  /** @param {InboxFilter} filter */
  setFilter({ unread, archived }) {
    const before = this.#state.filter;
    if (unread === before.unread && archived === before.archived) return;
    this.#wanted = PAGE;
    this.#set({ filter: { unread, archived }, items: null, hasMore: false, justArchived: null });
    this.refresh();
  }

  refresh() {
    this.#stale = true;
    if (!this.#connection.started) return;
    if (this.#watched || !this.#state.items) this.#load();
    if (this.#wantsPreferences && this.#preferencesStale) this.#fetchPreferences();
  }

  /** After `trouble`, tries again now rather than when the pause is over. */
  retry() {
    this.#set({ trouble: null, failure: null });
    this.refresh();
    this.#connection.reopen();
  }

  /** Adds a page of older items. */
  async more() {
    this.#wanted = (this.#state.items?.length ?? 0) + PAGE;
    await this.#load();
  }

  // Each change gives true once the server has made it, and otherwise sets `failure`.
  // A mark goes only as far as was listed: marking an event that came since would stop its email, unseen.

  /** @param {InboxItem} item */
  markRead({ id, notification_id }) {
    return this.#write("POST", `inbox/${id}/read?up_to=${notification_id}`);
  }

  /** @param {InboxItem} item */
  markUnread({ id }) {
    return this.#write("POST", `inbox/${id}/unread`);
  }

  /** @param {InboxItem} item */
  async archive(item) {
    const done = await this.#write("POST", `inbox/${item.id}/archive?up_to=${item.notification_id}`);
    if (done) this.#set({ justArchived: item });
    return done;
  }

  /** @param {InboxItem} item */
  async unarchive({ id }) {
    const done = await this.#write("POST", `inbox/${id}/unarchive`);
    if (done && this.#state.justArchived?.id === id) this.#set({ justArchived: null });
    return done;
  }

  /** Marks the newest item that is listed, and all that are older. */
  async readAll() {
    const newest = this.#state.items?.[0];
    return newest ? this.#write("POST", this.#among("inbox/read-all", { up_to: newest.notification_id })) : false;
  }

  /**
   * For when the page opens that a group's events are about. It needs no `start`.
   * @param {string} group
   */
  readGroup(group) {
    return this.#write("POST", this.#among("inbox/read-all"), { group: group ?? null });
  }

  /**
   * @param {InboxItem} item
   * @param {string} action The id of one of its `actions` that has no `url`.
   */
  answer({ id, notification_id }, action) {
    return this.#write("POST", `inbox/${id}/actions`, { action, notification_id }, UNANSWERED);
  }

  async loadPreferences() {
    this.#wantsPreferences = true;
    this.#set({ preferences: null });
    await this.#fetchPreferences();
  }

  /**
   * @param {string} type
   * @param {Choice} choice
   */
  prefer(type, choice) {
    return this.#choose(`preferences/${encodeURIComponent(type)}`, choice);
  }

  /** @param {boolean} on */
  setOptionalEmail(on) {
    return this.#choose("preferences", { optional_email: on });
  }

  /**
   * @param {string} topic The id of an item's `topic`, or of one of `mutes`.
   * @param {boolean} muted
   */
  mute(topic, muted) {
    return this.#choose(`/v1/topics/${encodeURIComponent(topic)}/users/me`, { muted });
  }

  /**
   * Any other route that the user's token opens. It throws if the call fails.
   * @param {string} method
   * @param {string} path What follows `/v1/users/me/`, unless it starts with a slash.
   * @param {object} [body]
   */
  call(method, path, body) {
    return this.#client.call(method, path, body);
  }

  /** @param {Partial<InboxState>} changes */
  #set(changes) {
    this.#state = { ...this.#state, ...changes };
    for (const listener of [...this.#listeners]) listener();
  }

  /**
   * @param {string} path
   * @param {Record<string, string | number | boolean | null | undefined>} values
   */
  #among(path, values = {}) {
    const query = new URLSearchParams(this.#types.map((type) => ["type", type]));
    for (const [name, value] of Object.entries(values)) if (value != null) query.set(name, `${value}`);
    return `${path}?${query}`;
  }

  // It may be another user's. What is in view stays until it is replaced, so that nothing jumps.
  #tokenRenewed() {
    this.#stale = this.#preferencesStale = true;
    this.#set(this.#watched ? { justArchived: null } : { items: null, hasMore: false, justArchived: null });
  }

  #catchUp() {
    if (this.#types.length) this.#count();
    this.refresh();
  }

  async #count() {
    const mine = ++this.#counts;
    try {
      const { unread } = await this.#client.call("GET", this.#among("inbox/count"));
      if (mine === this.#counts) this.#set({ unread });
    } catch (error) {
      this.#fail(error);
    }
  }

  // One load at a time. A change that comes during it causes one more, so the last is never missed.
  async #load() {
    if (this.#loading) return;
    this.#loading = true;
    try {
      while (this.#stale || (this.#state.hasMore && (this.#state.items?.length ?? 0) < this.#wanted)) {
        const afresh = this.#stale;
        this.#stale = false;
        await this.#fill(afresh ? [] : (this.#state.items ?? []), afresh ? null : this.#next);
      }
    } catch (error) {
      this.#stale = true;
      this.#fail(error);
    }
    this.#loading = false;
  }

  /**
   * @param {readonly InboxItem[]} known
   * @param {string | null} cursor
   */
  async #fill(known, cursor) {
    const { filter } = this.#state;
    const items = new Map(known.map((item) => [item.id, item]));
    /** @type {Inbox} */
    let page;
    do {
      const limit = Math.max(1, Math.min(this.#wanted - items.size, LARGEST_PAGE));
      page = await this.#client.call("GET", this.#among("inbox", { ...filter, limit, cursor }));
      for (const item of page.items) items.set(item.id, item);
      cursor = page.next ?? null;
    } while (cursor && items.size < this.#wanted);
    if (filter !== this.#state.filter) return;
    this.#next = cursor;
    this.#set({
      items: [...items.values()],
      hasMore: cursor !== null,
      language: page.language,
      timeZone: page.time_zone,
      trouble: null,
      // An answer may be older than the stream's last event.
      unread: this.#connection.live ? this.#state.unread : page.unread,
    });
  }

  /**
   * One choice can change what is in effect for other types, so all are loaded again.
   * @param {string} path
   * @param {object} body
   */
  async #choose(path, body) {
    this.#unsaved++;
    this.#set({ saving: true });
    const saved = await this.#write("PUT", path, body);
    if (saved && this.#wantsPreferences) await this.#fetchPreferences();
    this.#set({ saving: --this.#unsaved > 0 });
    return saved;
  }

  #fetchPreferences() {
    this.#preferencesStale = false;
    return this.#inTurn(async () => {
      try {
        /** @type {[{items: Preference[], optional_email: boolean}, {items: UserTopic[], next: string | null}]} */
        const [chosen, muted] = await Promise.all([this.call("GET", "preferences"), this.call("GET", "topics?muted=true")]);
        this.#set({
          preferences: chosen.items.filter((preference) => preference.channels.length),
          optionalEmail: chosen.optional_email,
          mutes: muted.items,
          hasMoreMutes: muted.next !== null,
        });
      } catch (error) {
        this.#preferencesStale = true;
        this.#fail(error);
      }
    });
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {object} [body]
   * @param {Record<number, Failure>} [failures]
   */
  #write(method, path, body, failures = {}) {
    return this.#inTurn(async () => {
      try {
        await this.#client.call(method, path, body);
        this.#set({ failure: null });
        return true;
      } catch (error) {
        const known = error instanceof Refused ? failures[error.status] : null;
        this.#set({ failure: error instanceof SignedOut ? "signed_out" : (known ?? "not_saved") });
        return false;
      } finally {
        this.refresh();
      }
    });
  }

  /**
   * In order, so that of two quick choices the second stands.
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    return (this.#turns = this.#turns.then(work, work));
  }

  /** @param {unknown} error */
  #fail(error) {
    const trouble = troubleOf(error);
    const hint = trouble === "offline" ? " Does TOCSIN_ALLOWED_ORIGINS name this site?" : "";
    console.warn(`Tocsin's inbox: ${error instanceof Error ? error.message : error}.${hint}`);
    if (trouble !== "offline") {
      // Someone else may be at the screen by now.
      this.#preferencesStale = true;
      return this.#set({ ...NOBODYS, trouble });
    }
    clearTimeout(this.#reload);
    // A stream that reconnects brings a reload with it, but this one is still up.
    if (this.#connection.live) this.#reload = setTimeout(() => this.#catchUp(), RELOAD_MS);
    this.#set({ trouble });
  }
}

/**
 * @param {unknown} error
 * @returns {Trouble}
 */
function troubleOf(error) {
  if (error instanceof SignedOut) return "signed_out";
  return error instanceof NoToken ? "no_token" : "offline";
}
