// What the element shows. Each view takes `ui`: the store, the words and the element's own acts.

const ICONS = {
  bell: "M6 10a6 6 0 0 1 12 0v4l2 3.5H4L6 14zM10 20.5a2.5 2.5 0 0 0 4 0",
  mark_read: "m5 12.5 4.5 4.5L19 7.5",
  mark_unread: "M4 6h16v12H4zM4 7l8 6 8-6",
  read_all: "m2.5 12.5 4.5 4.5 9.5-9.5M12 16l1 1 9.5-9.5",
  archive: "M3.5 5h17v4h-17zM5.5 9v10h13V9M10 13h4",
  preferences: "M4 8h8m4 0h4M4 16h3m4 0h9M12 8a2 2 0 1 0 4 0 2 2 0 0 0-4 0M7 16a2 2 0 1 0 4 0 2 2 0 0 0-4 0",
  back: "m14.5 6-6 6 6 6",
  close: "m6 6 12 12M18 6 6 18",
};
const MODES = ["immediate", "daily", "weekly", "none"];
const LARGEST_BADGE = 99;
// A body with more than either is surely higher than `.folded` shows.
const LONG_BODY = { characters: 600, lines: 12 };

const icon = (name) =>
  h("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));

function iconButton({ words }, name, onclick, more = {}) {
  const label = words.say(name);
  return h("button", { class: "icon", title: label, "aria-label": label, onclick, ...more }, icon(name));
}

function bellView(ui) {
  const { store: { unread }, words } = ui;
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
  const { store, words, inPreferences } = ui;
  const problem = store.failure ?? store.trouble;
  const content = inPreferences ? store.preferences : store.items;
  return h(
    "div",
    { id: "panel", part: "panel", popover: true, role: "dialog", lang: words.locale, dir: words.direction, tabindex: "-1", autofocus: true, "aria-labelledby": "heading" },
    h(
      "div",
      { part: "header", class: "header" },
      inPreferences && iconButton(ui, "back", () => ui.showPreferences(false), { class: "icon back" }),
      h("h2", { id: "heading" }, words.say(inPreferences ? "preferences" : "title")),
      !inPreferences && store.unread > 0 && store.items?.length > 0 && iconButton(ui, "read_all", () => store.readAll()),
      !inPreferences && iconButton(ui, "preferences", () => ui.showPreferences(true)),
      iconButton(ui, "close", null, { popovertarget: "panel", popovertargetaction: "hide" }),
    ),
    problem &&
      h(
        "div",
        { part: "problem", class: "problem", role: "alert" },
        h("p", {}, words.say(problem)),
        store.trouble && h("button", { class: "action", onclick: ui.retry }, words.say("retry")),
      ),
    h(
      "div",
      // With nothing in it that takes focus, a keyboard could not scroll it.
      { key: inPreferences ? "preferences" : "list", class: "scroll", tabindex: inPreferences && "0" },
      content
        ? (inPreferences ? preferencesView : listView)(ui)
        : !problem && h("p", { class: "state", role: "status" }, words.say("loading")),
    ),
  );
}

function listView(ui) {
  const { store, words } = ui;
  if (!store.items.length) {
    return h(
      "div",
      { part: "empty", class: "state" },
      icon("bell"),
      h("strong", {}, words.say("empty")),
      h("p", {}, words.say("empty_help")),
    );
  }
  return [
    h("ul", { part: "list" }, store.items.map((item) => itemView(ui, item))),
    store.next && h("button", { part: "more", class: "more", onclick: ui.more }, words.say("more")),
  ];
}

// An item is in its template's language, which need not be the panel's.
const setAs = (item) => ({ lang: item.language, dir: item.direction });

function itemView(ui, item) {
  const { store, words } = ui;
  const unread = !item.read_at;
  const title = item.title ? rich(item.title_html) : words.say(item.unavailable ? "unavailable" : "untitled");
  const about = { "aria-describedby": item.id };
  const follow = (event) => ui.follow(event, item);
  return h(
    "li",
    { key: item.id, part: unread ? "item unread" : "item", class: unread ? "item unread" : "item", tabindex: "-1" },
    h(
      "h3",
      { id: item.id, part: "title", ...(item.title && setAs(item)) },
      unread && h("span", { class: "unseen", lang: words.locale }, `${words.say("unread")}: `),
      item.url ? h("a", { href: item.url, onclick: follow, onauxclick: follow }, title) : title,
    ),
    item.body_html && h("div", {}, bodyView(ui, item, about)),
    item.unavailable
      ? h("div", { class: "actions" }, h("button", { class: "action", onclick: () => store.refresh(), ...about }, words.say("retry")))
      : answerView(ui, item, about),
    h("time", { part: "time", datetime: item.created_at, title: words.date(item.created_at) }, words.ago(item.created_at)),
    h(
      "div",
      { class: "tools" },
      iconButton(ui, unread ? "mark_read" : "mark_unread", () => store.mark(item, unread ? "read" : "unread"), about),
      iconButton(ui, "archive", () => store.mark(item, "archive"), about),
    ),
  );
}

function bodyView({ store, words, unfolded, toggleFold }, item, about) {
  const isLong = item.body.length > LONG_BODY.characters || item.body.split(/\n+/).length > LONG_BODY.lines;
  const isFolded = isLong && !unfolded.has(item.id);
  const read = ({ button }) => void (button <= 1 && store.mark(item, "read"));
  const content = rich(item.body_html, { onclick: read, onauxclick: read });
  return [
    h("div", { part: "body", class: isFolded ? "body folded" : "body", ...setAs(item) }, content),
    isLong && h("button", { part: "fold", class: "fold", onclick: () => toggleFold(item), ...about }, words.say(isFolded ? "unfold" : "fold")),
  ];
}

function answerView({ store, words }, item, about) {
  if (!item.actions.length) return null;
  const given = item.actions.find((action) => action.id === item.action);
  if (given) return h("p", { class: "answer" }, words.say("answered", { answer: given.label }));
  if (item.acted_at) return h("p", { class: "answer" }, words.say("resolved"));
  return h(
    "div",
    { class: "actions" },
    item.snoozed_until && h("p", {}, words.say("snoozed", { until: words.date(item.snoozed_until) })),
    item.deadline && h("p", {}, words.say("deadline", { deadline: words.date(item.deadline) })),
    item.actions.map(({ id, label, style }) =>
      h("button", { part: `action ${style}`, class: `action ${style}`, dir: words.directionOf(label), onclick: () => store.answer(item, id), ...about }, label),
    ),
  );
}

function preferencesView(ui) {
  const { store, words } = ui;
  if (!store.preferences.length) return h("p", { class: "state" }, words.say("no_types"));
  return store.preferences.map((preference) =>
    h(
      "fieldset",
      { key: preference.type, part: "preference", disabled: preference.locked },
      h("legend", {}, h("bdi", { dir: words.directionOf(preference.name) }, preference.name)),
      preference.locked && h("p", {}, words.say("fixed")),
      preference.channels.map((channel) => channelView(ui, preference, channel)),
    ),
  );
}

function channelView({ words, prefer }, preference, channel) {
  if (channel !== "email") {
    const onchange = ({ target }) => prefer(preference.type, { [channel]: target.checked });
    return h("label", {}, h("input", { type: "checkbox", checked: preference[channel], onchange }), words.channel(channel));
  }
  const onchange = ({ target }) => prefer(preference.type, { email_mode: target.value });
  const options = MODES.map((mode) => h("option", { value: mode }, words.say(mode)));
  return h("label", { class: "email" }, words.say("email"), h("select", { value: preference.email_mode, onchange }, options));
}
