// The bell and its panel. Each view takes `ui`: the store, its state, the words and the element's own acts.

const ICONS = {
  bell: "M6 10a6 6 0 0 1 12 0v4l2 3.5H4L6 14zM10 20.5a2.5 2.5 0 0 0 4 0",
  mark_read: "m5 12.5 4.5 4.5L19 7.5",
  mark_unread: "M4 6h16v12H4zM4 7l8 6 8-6",
  read_all: "m2.5 12.5 4.5 4.5 9.5-9.5M12 16l1 1 9.5-9.5",
  archive: "M3.5 5h17v4h-17zM5.5 9v10h13V9M10 13h4",
  unarchive: "M3.5 5h17v4h-17zM5.5 9v10h13V9M12 16.5v-5m-2.5 2.2 2.5-2.5 2.5 2.5",
  preferences: "M4 8h8m4 0h4M4 16h3m4 0h9M12 8a2 2 0 1 0 4 0 2 2 0 0 0-4 0M7 16a2 2 0 1 0 4 0 2 2 0 0 0-4 0",
  back: "m14.5 6-6 6 6 6",
  close: "m6 6 12 12M18 6 6 18",
};
const FILTERS = { all: {}, only_unread: { unread: true }, archived: { archived: true } };
const LARGEST_BADGE = 99;

const icon = (name) =>
  h("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));

function iconButton({ words }, name, onclick, more = {}) {
  const label = words.say(name);
  return h("button", { class: "icon", title: label, "aria-label": label, onclick, ...more }, icon(name));
}

function bellView(ui) {
  const { state: { unread }, words } = ui;
  const label = unread ? words.say("unread_count", { count: unread }) : words.say("title");
  const badge = unread > LARGEST_BADGE ? `${LARGEST_BADGE}+` : `${unread}`;
  return h(
    "button",
    { part: "bell", class: "bell", lang: words.locale, popovertarget: "panel", "aria-haspopup": "dialog", "aria-label": label },
    h("slot", { name: "icon" }, icon("bell")),
    unread > 0 && h("span", { part: "badge", class: "badge", "aria-hidden": "true" }, badge),
  );
}

function panelView(ui) {
  const { store, state, words, inPreferences } = ui;
  const problem = state.failure ?? state.trouble;
  const content = inPreferences ? state.preferences : state.items;
  const canReadAll = !inPreferences && !state.filter.archived && state.unread > 0 && state.items?.length > 0;
  return h(
    "div",
    { id: "panel", part: "panel", popover: true, role: "dialog", lang: words.locale, dir: words.direction, tabindex: "-1", autofocus: true, "aria-labelledby": "heading" },
    h(
      "div",
      { part: "header", class: "header" },
      inPreferences && iconButton(ui, "back", () => ui.showPreferences(false), { class: "icon back" }),
      h("h2", { id: "heading" }, words.say(inPreferences ? "preferences" : "title")),
      canReadAll && iconButton(ui, "read_all", () => store.readAll()),
      !inPreferences && iconButton(ui, "preferences", () => ui.showPreferences(true)),
      iconButton(ui, "close", null, { popovertarget: "panel", popovertargetaction: "hide" }),
    ),
    !inPreferences && filtersView(ui),
    problem &&
      h(
        "div",
        { part: "problem", class: "problem", role: "alert" },
        h("p", {}, words.say(problem)),
        state.trouble && h("button", { class: "action", onclick: () => store.retry() }, words.say("retry")),
      ),
    h(
      "div",
      // With nothing in it that takes focus, a keyboard could not scroll it.
      { key: inPreferences ? "preferences" : filterOf(state), class: "scroll", tabindex: inPreferences && "0" },
      inPreferences && content && pushView(ui),
      content
        ? (inPreferences ? preferencesView : listView)(ui)
        : !problem && h("p", { class: "state", role: "status" }, words.say("loading")),
    ),
    !inPreferences && state.justArchived && undoView(ui),
  );
}

const filterOf = ({ filter }) => (filter.archived ? "archived" : filter.unread ? "only_unread" : "all");

function filtersView({ store, state, words }) {
  const buttons = Object.entries(FILTERS).map(([name, filter]) =>
    h("button", { part: "filter", "aria-pressed": `${name === filterOf(state)}`, onclick: () => store.setFilter(filter) }, words.say(name)),
  );
  return h("div", { part: "filters", class: "filters" }, buttons);
}

function listView(ui) {
  const { state, words } = ui;
  if (!state.items.length) {
    const { archived, unread } = state.filter;
    return h(
      "div",
      { part: "empty", class: "state" },
      icon(archived ? "archive" : "bell"),
      h("strong", {}, words.say(archived ? "empty_archive" : "empty")),
      !archived && !unread && h("p", {}, words.say("empty_help")),
    );
  }
  return [
    h("ul", { part: "list" }, state.items.map((item) => itemView(ui, item))),
    state.hasMore && h("button", { part: "more", class: "more", onclick: ui.more }, words.say("more")),
  ];
}

function undoView({ store, state, words }) {
  return h(
    "div",
    { part: "undo", class: "undo" },
    h("p", {}, words.say("was_archived")),
    h("button", { class: "action", onclick: () => store.unarchive(state.justArchived) }, words.say("undo")),
  );
}
