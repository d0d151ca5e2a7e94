// In the application's service worker: shows Tocsin's notices, and tells Tocsin what came of them.

const REQUEST_MS = 15_000;
// No button's id has a colon.
const CHOOSE = ":choose";

// What Tocsin made of it, or `try_again` if it cannot be reached.
async function tell(said) {
  try {
    const options = { method: "POST", credentials: "omit", signal: AbortSignal.timeout(REQUEST_MS) };
    const response = await fetch(CALLBACK, { ...options, body: JSON.stringify(said) });
    if (response.ok) return (await response.json()).results[0];
    return response.status >= 500 || response.status === 429 ? "try_again" : "refused";
  } catch {
    return "try_again";
  }
}

const tellOf = ({ id, proof }, type, action) => tell({ type, id, proof, action });

function noticeIn(data) {
  try {
    return data.json().tocsin;
  } catch {
    return undefined;
  }
}

// A question shows all of its answers or none, since the first two would seem to be all there are.
function buttonsOf({ buttons, answer_url, language }) {
  const room = self.Notification?.maxActions ?? 0;
  const answers = buttons.filter((button) => !button.url);
  if (!answer_url) return buttons.slice(0, room);
  if (answers.length && answers.length <= room) {
    const links = buttons.filter((button) => button.url).slice(0, room - answers.length);
    return buttons.filter((button) => !button.url || links.includes(button));
  }
  return [{ id: CHOOSE, label: WORDING[language].choose, url: answer_url }].slice(0, room);
}

function show(notice, { body = notice.body, buttons = buttonsOf(notice), renotify = true } = {}) {
  return registration.showNotification(notice.title, {
    body,
    renotify,
    tag: notice.tag,
    dir: notice.dir,
    icon: notice.icon ?? undefined,
    actions: buttons.map(({ id, label }) => ({ action: id, title: label })),
    requireInteraction: Boolean(notice.answer_url),
    data: { tocsin: notice },
  });
}

async function receive(notice) {
  const [shown] = await registration.getNotifications({ tag: notice.tag });
  const before = shown?.data?.tocsin;
  // A browser ends a subscription whose messages show nothing, so the later one is shown again.
  if (before?.order > notice.order) return show(before, { renotify: false });
  await show(notice, { renotify: before?.id !== notice.id });
  await tellOf(notice, "seen");
}

async function open(url) {
  const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
  // A page that is open already does not show the news, so only the site itself is merely focused.
  await (url || !windows.length ? clients.openWindow(url ?? location.origin) : windows[0].focus());
}

async function press(notice, action) {
  const result = await tellOf(notice, "answered", action);
  if (result === "recorded") return;
  const words = WORDING[notice.language];
  const buttons = result === "try_again" ? buttonsOf(notice) : [];
  await show(notice, { body: words[result] ?? words.out_of_date, buttons });
}

function click(notice, action) {
  const buttons = buttonsOf(notice);
  const button = buttons.find(({ id }) => id === action);
  if (button && !button.url) return press(notice, action);
  // Where a notice has no buttons at all, a click is the only way to the question.
  const own = buttons.length ? (notice.url ?? notice.answer_url) : (notice.answer_url ?? notice.url);
  return Promise.allSettled([open(button?.url ?? own), tellOf(notice, "read")]);
}

// The application's own listeners get its own messages and notifications, and none of these.
addEventListener("push", (event) => {
  const notice = noticeIn(event.data);
  if (!notice?.proof) return;
  event.stopImmediatePropagation();
  event.waitUntil(receive(notice));
});

addEventListener("notificationclick", (event) => {
  const notice = event.notification.data?.tocsin;
  if (!notice?.proof) return;
  event.stopImmediatePropagation();
  event.notification.close();
  event.waitUntil(click(notice, event.action));
});
