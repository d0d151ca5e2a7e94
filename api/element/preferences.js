// The panel's other side: what the user gets, and where. It keeps the order of the preferences page.

const MODES = ["immediate", "daily", "weekly", "none"];
// With more types than this, each category starts folded.
const UNFOLDED_TYPES = 12;

// Text of the application's own, in a direction that is not known.
const named = ({ words }, text) => h("bdi", { dir: words.directionOf(text) }, text);

function preferencesView(ui) {
  const { state, words } = ui;
  const offersEmail = !state.optionalEmail || state.preferences.some(({ channels, locked }) => channels.includes("email") && !locked);
  return [
    offersEmail && optionalEmailView(ui),
    h("div", { key: "types" }, state.preferences.length ? categoriesView(ui) : h("p", { class: "state" }, words.say("no_types"))),
    state.mutes.length > 0 && mutesView(ui),
  ];
}

function optionalEmailView({ store, state, words, save }) {
  const onchange = ({ target }) => save(store.setOptionalEmail(target.checked));
  const box = h("input", { type: "checkbox", checked: state.optionalEmail, onchange, "aria-describedby": "optional-help" });
  return h(
    "div",
    { key: "optional", part: "optional-email", class: "section" },
    h("label", {}, box, h("strong", {}, words.say("optional_email"))),
    h("p", { id: "optional-help" }, words.say(state.optionalEmail ? "optional_email_help" : "email_is_off")),
  );
}

// Types with no category come last, and so do the fixed ones of each.
function categoriesView(ui) {
  const { state: { preferences }, words } = ui;
  const { compare } = new Intl.Collator(words.locale);
  const sorted = preferences.toSorted(
    (a, b) => !a.category - !b.category || compare(a.category, b.category) || a.locked - b.locked || compare(a.name, b.name),
  );
  const categories = [...new Set(sorted.map(({ category }) => category))];
  const typesOf = (name) => sorted.filter(({ category }) => category === name).map((preference) => typeView(ui, preference));
  if (!categories[0]) return typesOf(null);
  // Where it is not named, `patch` leaves it as the person has it.
  const unfolded = (preferences.length <= UNFOLDED_TYPES || categories.length === 1) && { open: true };
  return categories.map((name) =>
    h("details", { key: name ?? "", part: "category", ...unfolded }, h("summary", {}, name ? named(ui, name) : words.say("other_types")), typesOf(name)),
  );
}

function typeView(ui, preference) {
  return h(
    "fieldset",
    { key: preference.type, part: "preference", disabled: preference.locked },
    h("legend", {}, named(ui, preference.name)),
    preference.description && h("p", {}, named(ui, preference.description)),
    preference.locked && h("p", {}, ui.words.say("fixed")),
    preference.channels.map((channel) => channelView(ui, preference, channel)),
  );
}

function channelView({ store, words, save }, preference, channel) {
  const prefer = (choice) => save(store.prefer(preference.type, choice));
  if (channel !== "email") {
    const onchange = ({ target }) => prefer({ [channel]: target.checked });
    return h("label", {}, h("input", { type: "checkbox", checked: preference[channel], onchange }), words.channel(channel));
  }
  const onchange = ({ target }) => prefer({ email_mode: target.value });
  const options = MODES.map((mode) => h("option", { value: mode }, words.say(mode)));
  const { paused_email_mode: paused, email_mode: mode } = preference;
  return h("label", { class: paused ? "email paused" : "email" }, words.say("email"), h("select", { value: paused ?? mode, onchange }, options));
}

function mutesView(ui) {
  const { store, state, words, save } = ui;
  const row = ({ id, name }, place) =>
    h(
      "li",
      { key: id },
      h("span", { id: `mute-${place}` }, named(ui, name ?? id)),
      h("button", { class: "action", onclick: () => save(store.mute(id, false)), "aria-describedby": `mute-${place}` }, words.say("unmute")),
    );
  return h(
    "div",
    { key: "mutes", part: "mutes", class: "section mutes" },
    h("h3", {}, words.say("mutes")),
    h("p", {}, words.say("mute_help")),
    h("ul", {}, state.mutes.map(row)),
    state.hasMoreMutes && h("p", {}, words.say("more_mutes")),
  );
}
