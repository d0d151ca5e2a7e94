// The panel's other side: what the user gets, and where.

const MODES = ["immediate", "daily", "weekly", "none"];

function preferencesView(ui) {
  const { state, words } = ui;
  if (!state.preferences.length) return h("p", { class: "state" }, words.say("no_types"));
  return state.preferences.map((preference) =>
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
