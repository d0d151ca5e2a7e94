// Keeps the inbox's stream open while the page is in view, and opens it again when it breaks.

/** @import { Client } from "./client.js" */

/**
 * @typedef {object} Hearer
 * @property {(unread: number) => void} changed
 * @property {(error: unknown, again: boolean) => void} broke `again` if the last try failed too.
 */

const LONGEST_PAUSE_MS = 30_000;

export class Connection {
  /** Whether the stream is open and has spoken. */
  live = false;

  #client;
  #hearer;
  /** @type {AbortController | null} */
  #running = null;
  /** @type {AbortController | null} */
  #stream = null;

  /**
   * @param {Client} client
   * @param {Hearer} hearer
   */
  constructor(client, hearer) {
    this.#client = client;
    this.#hearer = hearer;
  }

  get started() {
    return this.#running !== null && this.#client.hasSource;
  }

  start() {
    this.stop();
    this.#running = new AbortController();
    if (globalThis.document) this.#followThePage(this.#running.signal);
    this.reopen();
  }

  stop() {
    this.#running?.abort();
    this.#running = null;
    this.#close();
  }

  // Over HTTP/1.1 a browser opens six connections to a server, so a hidden tab has none.
  async reopen() {
    this.#close();
    if (!this.started || globalThis.document?.hidden) return;
    const { signal } = (this.#stream = new AbortController());
    for (let failures = 0; !signal.aborted; ) {
      try {
        await this.#client.stream(signal, ({ unread }) => {
          failures = 0;
          this.live = true;
          this.#hearer.changed(unread);
        });
      } catch (error) {
        if (signal.aborted) return;
        this.live = false;
        this.#hearer.broke(error, failures++ > 0);
      }
      this.live = false;
      // At random, so that a server's restart does not bring everyone back at once.
      await pause(Math.min(500 * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2), signal);
    }
  }

  #close() {
    this.#stream?.abort();
    this.live = false;
  }

  /** @param {AbortSignal} signal */
  #followThePage(signal) {
    let away = document.hidden;
    const shownOrHidden = () => {
      if (!document.hidden && !away) return;
      away = document.hidden;
      // Someone else may have signed in meanwhile, in another tab or window.
      if (!away) this.#client.doubtToken();
      this.reopen();
    };
    document.addEventListener("visibilitychange", shownOrHidden, { signal });
    // A window beside another is never hidden.
    addEventListener("blur", () => (away = true), { signal });
    addEventListener("focus", shownOrHidden, { signal });
    addEventListener("online", () => this.reopen(), { signal });
  }
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal Cuts it short, so that no timer keeps a program from ending.
 */
function pause(milliseconds, signal) {
  return new Promise((resume) => {
    const timer = setTimeout(resume, signal.aborted ? 0 : milliseconds);
    signal.onabort = () => resume(clearTimeout(timer));
  });
}
