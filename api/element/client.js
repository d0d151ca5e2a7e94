// Tocsin's API, for one user's token.

/**
 * A user token, the answer of `POST /v1/users/{id}/tokens`, or null if nobody is signed in.
 * @typedef {string | {token: string | null} | null} GivenToken
 */

/**
 * @typedef {object} Access
 * @property {string} url Tocsin's address.
 * @property {string | null} [tokenUrl] Your route that gives the signed-in user's token.
 * @property {(() => GivenToken | Promise<GivenToken>) | null} [getToken] In place of `tokenUrl`.
 * @property {string | null} [token] The first token. With neither of the above, the only one.
 * @property {string | number | null} [tenant] Keeps to one tenant. Only a tenant's token enforces that.
 */

const REQUEST_MS = 20_000;
// The server sends a comment every 15 s, so a stream that is silent for this long is dead.
const SILENCE_MS = 40_000;
const USER_TOKEN = /^tu_[!-~]+$/;

export class SignedOut extends Error {}

/** The application is at fault: what it gave is no token that Tocsin takes. */
export class NoToken extends Error {}

export class Refused extends Error {
  /** @param {number} status */
  constructor(status) {
    super(`Tocsin answered ${status}`);
    this.status = status;
  }
}

export class Client {
  #url;
  #tenant;
  #token;
  #ask;
  #renewed;
  /** @type {Promise<void> | null} */
  #renewal = null;

  /**
   * @param {Access} access
   * @param {() => void} renewed Told of each new token, which may be another user's.
   */
  constructor({ url, token, tokenUrl, getToken, tenant }, renewed) {
    this.#tenant = tenant ?? null;
    this.#url = url.replace(/\/+$/, "");
    this.#token = token || null;
    this.#ask = getToken || (tokenUrl ? () => fetchToken(tokenUrl) : null);
    this.#renewed = renewed;
  }

  get hasSource() {
    return Boolean(this.#token || this.#ask);
  }

  /** The next call asks for a token, if there is anyone to ask. */
  doubtToken() {
    if (this.#ask) this.#token = null;
  }

  /**
   * @param {string} method
   * @param {string} path What follows `/v1/users/me/`, unless it starts with a slash.
   * @param {object} [body]
   * @returns {Promise<any>}
   */
  async call(method, path, body) {
    const response = await this.#fetch(path, {
      method,
      body: body && JSON.stringify(body),
      headers: body && { "Content-Type": "application/json" },
      // Following an item's link leaves the page while the item is being marked as read.
      keepalive: method !== "GET",
      signal: AbortSignal.timeout(REQUEST_MS),
    });
    return response.status === 204 ? {} : response.json();
  }

  /**
   * Hands over each event's data until the stream ends. EventSource cannot send a token.
   * @param {AbortSignal} signal
   * @param {(data: {unread: number}) => void} onEvent
   */
  async stream(signal, onEvent) {
    const ending = new AbortController();
    const end = () => ending.abort();
    signal.addEventListener("abort", end);
    let timer = setTimeout(end, SILENCE_MS);
    try {
      const { body } = await this.#fetch("inbox/stream", { signal: ending.signal });
      const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
      let rest = "";
      for (let chunk; !(chunk = await reader.read()).done; ) {
        clearTimeout(timer);
        timer = setTimeout(end, SILENCE_MS);
        const lines = (rest + chunk.value).split("\n");
        rest = lines.pop() ?? "";
        for (const line of lines) if (line.startsWith("data:")) onEvent(JSON.parse(line.slice(5)));
      }
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
    }
  }

  /**
   * @param {string} path
   * @param {RequestInit} options
   */
  async #fetch(path, options) {
    const within = this.#tenant === null ? "" : `${path.includes("?") ? "&" : "?"}tenant=${encodeURIComponent(this.#tenant)}`;
    const url = this.#url + (path.startsWith("/") ? path : `/v1/users/me/${path}`) + within;
    const send = (/** @type {string} */ token) =>
      fetch(url, {
        ...options,
        headers: { ...options.headers, Authorization: `Bearer ${token}` },
        credentials: "omit",
        cache: "no-store",
      });
    const token = this.#token ?? (await this.#replace(null));
    let response = await send(token);
    if (response.status === 401) response = await send(await this.#replace(token));
    if (response.ok) return response;
    throw response.status === 401 ? new NoToken("Tocsin refused a new token") : new Refused(response.status);
  }

  /**
   * Calls that are refused together ask the page once.
   * @param {string | null} refused
   */
  async #replace(refused) {
    if (!this.#token || this.#token === refused) {
      await (this.#renewal ??= this.#renew().finally(() => (this.#renewal = null)));
    }
    if (!this.#token) throw new SignedOut("nobody is signed in, or the only token has expired");
    return this.#token;
  }

  async #renew() {
    this.#token = null;
    const given = await this.#ask?.();
    const token = given && typeof given === "object" ? given.token : (given ?? null);
    if (token === null) return;
    // This also keeps an API key that was given by mistake from seeming to work.
    if (!USER_TOKEN.test(token)) throw new NoToken('the page gave neither "tu_…" nor {"token": "tu_…"}');
    this.#token = token;
    this.#renewed();
  }
}

/**
 * @param {string} url
 * @returns {Promise<GivenToken>}
 */
async function fetchToken(url) {
  const response = await fetch(url, {
    headers: { Accept: "application/json" },
    cache: "no-store",
    signal: AbortSignal.timeout(REQUEST_MS),
  });
  const { status, headers } = response;
  const isSignInPage = response.ok && response.redirected && headers.get("Content-Type")?.includes("html");
  if ([204, 401, 403].includes(status) || isSignInPage) return null;
  if (status >= 500 || status === 429) throw new Error(`the token's URL answered ${status}`);
  if (!response.ok) throw new NoToken(`the token's URL answered ${status}`);
  const text = (await response.text()).trim();
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
