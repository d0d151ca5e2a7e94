// An item's HTML as the plain objects that `patch` draws. The browser's parser is never asked,
// since Trusted Types forbid that. Tocsin wrote the HTML, so it is well formed and has few entities.

const TOKEN = /<(\/?)([a-z][a-z\d]*)((?:\s+[a-z-]+="[^"]*")*)\s*\/?>|[^<]+|</g;
const ATTRIBUTE = /([a-z-]+)="([^"]*)"/g;
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'", "&nbsp;": "\xa0" };
const EMPTY_TAGS = ["br", "hr", "img"];
const PLAIN_TAGS = "p br hr span em strong s code pre blockquote ul li thead tbody tr".split(" ");

const unescaped = (text) => text.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity);

// `link` has more attributes for each link.
function rich(html, link = {}) {
  const open = [{ children: [] }];
  const close = () => {
    const { tag, given, children } = open.pop();
    open.at(-1).children.push(richElement(tag, given, children, link));
  };
  for (const [token, closes, tag, attributes] of html.matchAll(TOKEN)) {
    if (!tag) open.at(-1).children.push(unescaped(token));
    else if (!closes) {
      const given = [...attributes.matchAll(ATTRIBUTE)].map(([, name, value]) => [name, unescaped(value)]);
      open.push({ tag, given: Object.fromEntries(given), children: [] });
      if (EMPTY_TAGS.includes(tag)) close();
    } else if (tag === open.at(-1).tag) close();
  }
  while (open.length > 1) close();
  return open[0].children;
}

// Only what is named here reaches the page.
function richElement(tag, { dir, href, src, alt, start, style }, children, link) {
  if (tag === "a" && /^(https?|mailto|tel):/i.test(href)) {
    return h("a", { part: "link", href, target: "_blank", rel: "noopener noreferrer", ...link }, children);
  }
  if (tag === "img") return h("img", { referrerpolicy: "no-referrer", alt: alt ?? "", src });
  if (tag === "ol") return h("ol", { dir, start }, children);
  // A page's `style-src` may refuse the attribute.
  if (tag === "th" || tag === "td") return h(tag, { class: style?.match(/left|center|right/)?.[0] }, children);
  if (tag === "table") return h("div", { class: "table", dir, tabindex: "0" }, h("table", {}, children));
  // Below the item's own heading.
  if (/^h\d$/.test(tag)) return h("h4", { dir }, children);
  return h(PLAIN_TAGS.includes(tag) ? tag : "span", { dir }, children);
}
