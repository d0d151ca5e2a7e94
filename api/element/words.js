// Phrases, numbers and times in one language.

const UNITS = [["day", 86_400], ["hour", 3600], ["minute", 60]];
const WEEK_SECONDS = 604_800;
const MOMENT = { year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
const RIGHT_TO_LEFT_LETTER = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;

class Words {
  constructor(tag) {
    const base = tag.toLowerCase().split(/[-_]/)[0];
    const shipped = Object.hasOwn(WORDING, base);
    this.phrases = WORDING[shipped ? base : "en"];
    this.labels = LABELS[shipped ? base : "en"];
    this.direction = RIGHT_TO_LEFT.includes(base) ? "rtl" : "ltr";
    // Of a page's `lang`, only what Intl is sure to take.
    this.locale = shipped ? tag.match(/^[a-z]{2}(-[a-z]{2}\b)?/i)[0] : "en";
    this.plurals = new Intl.PluralRules(this.locale);
    this.relative = new Intl.RelativeTimeFormat(this.locale, { numeric: "auto" });
    this.dates = new Intl.DateTimeFormat(this.locale, { dateStyle: "medium" });
  }

  say(name, values = {}) {
    let phrase = this.phrases[name];
    if (phrase.other) phrase = phrase[this.plurals.select(values.count)] ?? phrase.other;
    return phrase.replace(/\{(\w+)\}/g, (_, key) => this.#apart(values[key].toLocaleString(this.locale)));
  }

  // So that a value does not reorder the words around it, nor they its own.
  #apart(value) {
    return this.direction === "rtl" || RIGHT_TO_LEFT_LETTER.test(value) ? `\u2068${value}\u2069` : value;
  }

  // Of a name or label. One in the reader's own script may start with a Latin word.
  directionOf(text) {
    return this.direction === "rtl" && RIGHT_TO_LEFT_LETTER.test(text) ? "rtl" : "auto";
  }

  // A script that was cached before a channel was set up knows only its name.
  channel(name) {
    if (name === "inbox" || name === "toast") return this.say(name);
    return Object.hasOwn(this.labels, name) ? this.labels[name] : name;
  }

  // The zone is the browser's if none is given or the browser does not know it.
  moment(instant, timeZone) {
    const at = new Date(instant);
    const within = (zone) => `${at.toLocaleString(this.locale, { ...MOMENT, timeZone: zone })} (${offsetOf(at, zone)})`;
    try {
      return within(timeZone);
    } catch {
      return within(undefined);
    }
  }

  ago(instant) {
    const seconds = (Date.now() - new Date(instant)) / 1000;
    if (seconds >= WEEK_SECONDS) return this.dates.format(new Date(instant));
    const [unit, length] = UNITS.find(([, length]) => seconds >= length) ?? ["second", Infinity];
    return this.relative.format(-Math.floor(seconds / length), unit);
  }
}

// As an email names a zone: "UTC+09:00", or "UTC".
function offsetOf(at, timeZone) {
  const parts = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).formatToParts(at);
  return parts.find(({ type }) => type === "timeZoneName").value.replace(/^GMT(\+00:00)?/, "UTC");
}
