// One item of the list.

// An item is in its template's language, which need not be the panel's.
const setAs = (item) => ({ lang: item.language, dir: item.direction });

function itemView(ui, item) {
  const { store, words } = ui;
  const unread = !item.read_at && !item.archived_at;
  const title = item.title ? rich(item.title_html) : words.say(item.unavailable ? "unavailable" : "untitled");
  const about = { "aria-describedby": item.id };
  const kind = unread ? "item unread" : "item";
  // An item with a link needs none: the link covers it.
  const read = ({ target }) => void (target.closest("a, button") || store.markRead(item));
  return h(
    "li",
    { key: item.id, part: kind, class: item.url ? `${kind} linked` : kind, tabindex: "-1", onclick: unread && !item.url && !item.unavailable && read },
    item.actor && avatarView(item.actor),
    h(
      "h3",
      { id: item.id, part: "title", ...(item.title && setAs(item)) },
      unread && h("span", { class: "unseen", lang: words.locale }, `${words.say("unread")}: `),
      item.url ? h("a", linkTo(ui, item, item.url), title) : title,
    ),
    item.body_html && h("div", {}, bodyView(ui, item, about)),
    item.unavailable
      ? h("div", { class: "actions" }, h("button", { class: "action", onclick: () => store.refresh(), ...about }, words.say("retry")))
      : actionsView(ui, item, about),
    h(
      "p",
      { class: "meta" },
      item.actor?.name && [h("bdi", { part: "actor", dir: words.directionOf(item.actor.name) }, item.actor.name), " · "],
      h("time", { part: "time", datetime: item.created_at, title: words.moment(item.created_at) }, words.ago(item.created_at)),
      item.topic && [" · ", muteView(ui, item.topic, about)],
    ),
    h("div", { class: "tools" }, toolsView(ui, item, about)),
  );
}

function linkTo(ui, item, url) {
  const follow = (event) => ui.follow(event, item, url);
  return { href: url, onclick: follow, onauxclick: follow };
}

// The initial shows wherever the picture does not load.
function avatarView({ name, avatar_url: src }) {
  const onerror = ({ target }) => void (target.hidden = true);
  return h(
    "span",
    { part: "avatar", class: "avatar", "aria-hidden": "true" },
    name?.match(/[\p{L}\p{N}]/u)?.[0],
    src && h("img", { key: src, referrerpolicy: "no-referrer", loading: "lazy", alt: "", onerror, src }),
  );
}

function muteView({ store, words, save }, { id, muted }, about) {
  return h("button", { part: "mute", class: "mute", onclick: () => save(store.mute(id, !muted)), ...about }, words.say(muted ? "unmute" : "mute"));
}

function toolsView(ui, item, about) {
  const { store } = ui;
  if (item.archived_at) return iconButton(ui, "unarchive", () => store.unarchive(item), about);
  return [
    item.read_at
      ? iconButton(ui, "mark_unread", () => store.markUnread(item), about)
      : iconButton(ui, "mark_read", () => store.markRead(item), about),
    iconButton(ui, "archive", () => ui.archive(item), about),
  ];
}

function bodyView({ store, words, tall, unfolded, toggleFold }, item, about) {
  const isFolded = tall.has(item.id) && !unfolded.has(item.id);
  const read = ({ button }) => void (button <= 1 && store.markRead(item));
  const content = rich(item.body_html, { onclick: read, onauxclick: read });
  return [
    h("div", { part: "body", class: isFolded ? "body folded" : "body", "data-item": item.id, ...setAs(item) }, content),
    tall.has(item.id) && h("button", { part: "fold", class: "fold", onclick: () => toggleFold(item), ...about }, words.say(isFolded ? "unfold" : "fold")),
  ];
}

// Links stay when the question has been answered.
function actionsView(ui, item, about) {
  const { store, words } = ui;
  const offered = item.actions.filter((action) => action.url || !item.acted_at);
  const buttons = offered.map(({ id, label, style, url }) => {
    const look = { key: id, part: `action ${style}`, class: `action ${style}`, dir: words.directionOf(label), ...about };
    return url ? h("a", { ...look, ...linkTo(ui, item, url) }, label) : h("button", { ...look, onclick: () => store.answer(item, id) }, label);
  });
  const asks = item.actions.some((action) => !action.url);
  return item.actions.length > 0 && h("div", { class: "actions" }, asks && standingView(ui, item), buttons);
}

function standingView({ state, words }, item) {
  const given = item.actions.find((action) => action.id === item.action);
  if (given) return h("p", {}, words.say("answered", { answer: given.label }));
  if (item.acted_at) return h("p", {}, words.say("resolved"));
  // As the person's emails give them, wherever the browser is.
  const moment = (instant) => words.moment(instant, state.timeZone);
  const isOverdue = new Date(item.deadline) < Date.now();
  return [
    item.snoozed_until && h("p", {}, words.say("snoozed", { until: moment(item.snoozed_until) })),
    item.deadline &&
      h(
        "p",
        { part: isOverdue ? "deadline overdue" : "deadline", class: isOverdue && "overdue" },
        words.say(isOverdue ? "overdue" : "deadline", { deadline: moment(item.deadline) }),
      ),
  ];
}
