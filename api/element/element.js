// The element: its attributes, its life in the page, and the panel's place and focus.

const MARGIN = 8;
const CLOCK_MS = 60_000;

// A sheet that is built by script needs no leave from the page's `style-src`.
const sheet = new CSSStyleSheet();
sheet.replaceSync(STYLE);

class TocsinInbox extends HTMLElement {
  static observedAttributes = ["token", "token-url"];

  #root = this.attachShadow({ mode: "open" });
  #token = null;
  #getToken = null;
  #store = null;
  #presence = null;
  #words = null;
  #language = null;
  #inPreferences = false;
  #unfolded = new Set();
  #unread = 0;
  #announcement = "";

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheet];
    this.#root.addEventListener("beforetoggle", (event) => this.#toggled(event), true);
    this.#reset();
  }

  get token() {
    return this.#token;
  }

  set token(token) {
    if ((token || null) === this.#token) return;
    this.#token = token || null;
    this.#reset();
  }

  get tokenUrl() {
    return this.getAttribute("token-url");
  }

  set tokenUrl(url) {
    if (url) this.setAttribute("token-url", url);
    else this.removeAttribute("token-url");
  }

  get getToken() {
    return this.#getToken;
  }

  // React sets a new function at each render, which must not start anything afresh.
  set getToken(getToken) {
    const cameOrWent = !getToken !== !this.#getToken;
    this.#getToken = getToken;
    if (cameOrWent) this.#reset();
  }

  get unread() {
    return this.#store.unread;
  }

  attributeChangedCallback(name, before, value) {
    if (name === "token") this.token = value;
    else if (value !== before) this.#reset();
  }

  connectedCallback() {
    // A property that was set before this script loaded hides the accessor.
    for (const name of ["token", "tokenUrl", "getToken"].filter((own) => Object.hasOwn(this, own))) {
      const value = this[name];
      delete this[name];
      this[name] = value;
    }
    const { signal } = (this.#presence = new AbortController());
    document.addEventListener("visibilitychange", () => this.#connect(), { signal });
    addEventListener("online", () => this.#connect(), { signal });
    for (const type of ["resize", "scroll"]) {
      addEventListener(type, () => this.#isOpen && this.#place(), { signal, capture: true, passive: true });
    }
    const clock = setInterval(() => this.#render(), CLOCK_MS);
    signal.onabort = () => clearInterval(clock);
    this.#render();
    this.#connect();
  }

  disconnectedCallback() {
    this.#presence?.abort();
    this.#presence = null;
    this.#store.disconnect();
    // Leaving the page closes the panel, without an event.
    this.#store.watch(false);
  }

  get #panel() {
    return this.#root.getElementById("panel");
  }

  get #isOpen() {
    return Boolean(this.#panel?.matches(":popover-open"));
  }

  // Another token may be another user's, so nothing of the last one is kept.
  #reset() {
    this.#store?.disconnect();
    const client = new Client(this.#token, () => this.#askForToken());
    const store = (this.#store = new Store(client, () => store === this.#store && this.#render()));
    this.#inPreferences = false;
    if (!this.#presence) return;
    store.watch(this.#isOpen);
    this.#render();
    this.#connect();
  }

  // Over HTTP/1.1 a browser opens six connections to a server, so hidden tabs give theirs up.
  #connect() {
    const hasSource = this.#token || this.#getToken || this.tokenUrl;
    if (hasSource && !document.hidden) this.#store.connect();
    else this.#store.disconnect();
  }

  async #askForToken() {
    const given = await (this.#getToken ? this.#getToken() : this.tokenUrl && fetchToken(this.tokenUrl));
    return given?.token ?? given;
  }

  #toggled({ newState }) {
    const opening = newState === "open";
    if (opening) {
      this.#inPreferences = false;
      this.#unfolded.clear();
      this.#place();
    } else if (this.#panel.contains(this.#root.activeElement)) {
      // Chromium does not hand the focus back by itself inside a shadow root.
      this.#root.querySelector(".bell").focus();
    }
    this.#store.watch(opening);
  }

  // Beside the bell, on whichever sides have more room.
  #place() {
    const bell = this.#root.querySelector(".bell").getBoundingClientRect();
    const { clientWidth: width } = document.documentElement;
    const below = bell.top < innerHeight - bell.bottom;
    const toTheLeft = bell.left > width - bell.right;
    const along = `clamp(${MARGIN}px, ${toTheLeft ? width - bell.right : bell.left}px, 100% - var(--_width) - ${MARGIN}px)`;
    const off = (below ? bell.bottom : innerHeight - bell.top) + MARGIN;
    Object.assign(this.#panel.style, {
      top: below ? `${off}px` : "auto",
      bottom: below ? "auto" : `${off}px`,
      left: toTheLeft ? "auto" : along,
      right: toTheLeft ? along : "auto",
    });
    this.#panel.style.setProperty("--room", `${innerHeight - off - MARGIN}px`);
  }

  #render() {
    if (!this.#presence) return;
    const store = this.#store;
    const language = store.language ?? (this.closest("[lang]")?.lang || navigator.language);
    if (language !== this.#language) this.#words = new Words((this.#language = language));
    const [before, words] = [this.#unread, this.#words];
    this.#unread = store.unread;
    // What was waiting when the page loaded is no news, and the bell's name tells of it.
    if (store.unread !== before && store.items) {
      this.#announcement = words.say("unread_count", { count: store.unread });
    }
    const ui = { store, words, inPreferences: this.#inPreferences, unfolded: this.#unfolded, ...this.#acts };
    const status = h("span", { class: "unseen", role: "status", lang: words.locale }, this.#announcement);
    this.#keepingFocus(() => patch(this.#root, [bellView(ui), panelView(ui), status], store.saving));
    if (store.unread !== before) this.#emit("tocsin-unread", { unread: store.unread });
  }

  // When what has the focus goes away, the row in its place gets it, else the panel.
  #keepingFocus(change) {
    const rows = () => [...this.#root.querySelectorAll(".item")];
    const focused = this.#root.activeElement;
    const place = rows().indexOf(focused?.closest(".item"));
    change();
    if (!focused || this.#root.activeElement) return;
    const heir = focused.isConnected ? focused : rows()[Math.min(place, rows().length - 1)];
    (heir ?? this.#panel).focus({ preventScroll: true });
  }

  #emit(type, detail) {
    return this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, cancelable: true }));
  }

  #acts = {
    showPreferences: (shown) => {
      this.#inPreferences = shown;
      if (shown) this.#store.loadPreferences();
      else this.#render();
    },
    prefer: async (type, choice) => {
      this.#announcement = "";
      if (await this.#store.prefer(type, choice)) this.#announcement = this.#words.say("saved");
      this.#render();
    },
    more: async () => {
      const first = this.#store.items.length;
      await this.#store.more();
      this.#root.querySelectorAll(".item")[first]?.focus();
    },
    toggleFold: ({ id }) => {
      if (!this.#unfolded.delete(id)) this.#unfolded.add(id);
      this.#render();
    },
    retry: () => {
      this.#store.trouble = this.#store.failure = null;
      this.#store.refresh();
      this.#connect();
    },
    follow: (event, item) => {
      if (event.button > 1) return;
      this.#store.mark(item, "read");
      const inNewTab = event.button || event.ctrlKey || event.metaKey || event.shiftKey;
      if (inNewTab) return;
      if (!this.#emit("tocsin-open", { item })) event.preventDefault();
      this.#panel.hidePopover();
    },
  };
}

if (!customElements.get("tocsin-inbox")) customElements.define("tocsin-inbox", TocsinInbox);
