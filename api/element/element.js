// The element: its attributes, its life in the page, and the panel's place and focus.

// A script that is loaded as a module is not told its own address.
const SERVER = document.currentScript?.src.replace(/\/inbox\.js([?#].*)?$/, "") || PUBLIC_URL;
const MARGIN = 8;
// A body is folded if it is higher than this, which is somewhat more than `.folded` shows.
const TALL_EM = 11;
const CLOCK_MS = 60_000;

// A sheet that is built by script needs no leave from the page's `style-src`.
const sheet = new CSSStyleSheet();
sheet.replaceSync(STYLE);

class TocsinInbox extends HTMLElement {
  static observedAttributes = ["token", "token-url", "type", "tenant", "read-group", "service-worker"];

  #root = this.attachShadow({ mode: "open" });
  #token = null;
  #getToken = null;
  #store = null;
  #push = null;
  #presence = null;
  #words = null;
  #language = null;
  #inPreferences = false;
  #groupToRead = null;
  #tall = new Set();
  #unfolded = new Set();
  #unread = 0;
  #announcement = "";

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheet];
    this.#root.addEventListener("beforetoggle", (event) => this.#toggled(event), true);
    this.#root.addEventListener("click", ignoreSecondClick, true);
    // A picture makes its body higher.
    this.#root.addEventListener("load", () => this.#measure(), true);
    this.#reset();
  }

  get token() {
    return this.#token;
  }

  set token(token) {
    if ((token || null) === this.#token) return;
    this.#token = token || null;
    if (!token && !this.#canAsk) this.#push?.end();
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
    return this.#store.state.unread;
  }

  readGroup(group) {
    return this.#store.readGroup(group);
  }

  attributeChangedCallback(name, before, value) {
    if (name === "token") this.token = value;
    else if (value === before) return;
    else if (name !== "read-group") this.#reset();
    else {
      this.#groupToRead = value;
      this.#readGroupOnce();
    }
  }

  connectedCallback() {
    // A property that was set before this script loaded hides the accessor.
    for (const name of ["token", "tokenUrl", "getToken"].filter((own) => Object.hasOwn(this, own))) {
      const value = this[name];
      delete this[name];
      this[name] = value;
    }
    const { signal } = (this.#presence = new AbortController());
    for (const type of ["resize", "scroll"]) {
      addEventListener(type, () => this.#isOpen && this.#place(), { signal, capture: true, passive: true });
    }
    addEventListener("resize", () => this.#measure(), { signal });
    const clock = setInterval(() => this.#render(), CLOCK_MS);
    signal.onabort = () => clearInterval(clock);
    this.#start();
  }

  disconnectedCallback() {
    this.#presence?.abort();
    this.#presence = null;
    this.#store.stop();
    // Leaving the page closes the panel, without an event.
    this.#store.watch(false);
  }

  get #canAsk() {
    return Boolean(this.#getToken || this.tokenUrl);
  }

  get #panel() {
    return this.#root.getElementById("panel");
  }

  get #isOpen() {
    return Boolean(this.#panel?.matches(":popover-open"));
  }

  // Another token may be another user's, so nothing of the last one is kept.
  #reset() {
    this.#store?.stop();
    const store = (this.#store = new InboxStore({
      url: SERVER,
      token: this.#token,
      tokenUrl: this.tokenUrl,
      getToken: this.#getToken && (() => this.#getToken()),
      type: this.getAttribute("type")?.match(/[^\s,]+/g),
      tenant: this.getAttribute("tenant") || null,
      onToken: () => push?.check(),
    }));
    const push = (this.#push = BrowserPush.of(this.getAttribute("service-worker"), store, () => this.#render()));
    // Where there is nobody to ask, a token that has expired does not say that its user has left.
    if (this.#canAsk) push?.endAtSignOut();
    store.subscribe(() => store === this.#store && this.#render());
    this.#inPreferences = false;
    if (this.#presence) this.#start();
  }

  #start() {
    this.#store.start();
    if (this.#token) this.#push?.check();
    this.#store.watch(this.#isOpen);
    this.#readGroupOnce();
  }

  // Only once: the page does not show the events that come later.
  #readGroupOnce() {
    const hasSource = this.#token || this.#getToken || this.tokenUrl;
    if (!this.#groupToRead || !this.#presence || !hasSource) return;
    this.readGroup(this.#groupToRead);
    this.#groupToRead = null;
  }

  #toggled({ newState }) {
    const opening = newState === "open";
    if (opening) {
      this.#inPreferences = false;
      this.#tall.clear();
      this.#unfolded.clear();
      this.#place();
      // So that the bell's count always leads to its items.
      if (this.#store.state.filter.archived) this.#store.setFilter({});
      requestAnimationFrame(() => this.#measure());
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
    const { state } = this.#store;
    const language = state.language ?? (this.closest("[lang]")?.lang || navigator.language);
    if (language !== this.#language) this.#words = new Words((this.#language = language));
    const [before, words] = [this.#unread, this.#words];
    this.#unread = state.unread;
    // What was waiting when the page loaded is no news, and the bell's name tells of it.
    if (state.unread !== before && state.items) {
      this.#announcement = words.say("unread_count", { count: state.unread });
    }
    const shown = { inPreferences: this.#inPreferences, tall: this.#tall, unfolded: this.#unfolded };
    const ui = { store: this.#store, push: this.#push, state, words, ...shown, ...this.#acts };
    const status = h("span", { class: "unseen", role: "status", lang: words.locale }, this.#announcement);
    this.#keepingFocus(() => patch(this.#root, [bellView(ui), panelView(ui), status], state.saving));
    this.#measure();
    if (state.unread !== before) this.#emit("tocsin-unread", { unread: state.unread });
  }

  // A count of characters would not do: script, width, pictures and tables all decide a height.
  #measure() {
    if (!this.#isOpen) return;
    const isTall = (body) => body.scrollHeight > TALL_EM * parseFloat(getComputedStyle(body).fontSize);
    const tall = [...this.#root.querySelectorAll(".body")].filter(isTall).map((body) => body.dataset.item);
    if (tall.every((id) => this.#tall.has(id))) return;
    // None is taken out, since folding may remove the scroll bar that made it tall.
    for (const id of tall) this.#tall.add(id);
    this.#render();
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
    save: async (saving) => {
      this.#announcement = "";
      if (await saving) this.#announcement = this.#words.say("saved");
      this.#render();
    },
    more: async () => {
      const first = this.#store.state.items.length;
      await this.#store.more();
      this.#root.querySelectorAll(".item")[first]?.focus();
    },
    toggleFold: ({ id }) => {
      if (!this.#unfolded.delete(id)) this.#unfolded.add(id);
      this.#render();
    },
    archive: async (item) => {
      if (await this.#store.archive(item)) this.#announcement = this.#words.say("was_archived");
      this.#render();
    },
    follow: (event, item, url) => {
      if (event.button > 1) return;
      this.#store.markRead(item);
      const inNewTab = event.button || event.ctrlKey || event.metaKey || event.shiftKey;
      if (inNewTab) return;
      if (!this.#emit("tocsin-open", { item, url })) event.preventDefault();
      else if (onlyScrollsTo(url)) {
        event.preventDefault();
        loadAfresh(url);
      }
      this.#panel.hidePopover();
    },
  };
}

// After the first click of two, another item's button may have moved under the pointer.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest(".item, .undo, .more, .mutes")) return;
  event.preventDefault();
  event.stopPropagation();
}

function onlyScrollsTo(url) {
  const [page, fragment] = new URL(url).href.split("#");
  return fragment !== undefined && page === location.href.split("#")[0];
}

// The news is not on the page that is open. A reload would return to the old scroll position, so
// the address is first made to differ by more than its fragment.
function loadAfresh(url) {
  const [page] = location.href.split("#");
  history.replaceState(history.state, "", page + (page.includes("?") ? "&" : "?"));
  location.replace(url);
}

if (!customElements.get("tocsin-inbox")) customElements.define("tocsin-inbox", TocsinInbox);
