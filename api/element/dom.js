// Pages are described as plain objects and patched in place, which keeps focus and scrolling.
// The browser is never given markup, so text stays text, and a host page's Trusted Types are no obstacle.

const SVG = "http://www.w3.org/2000/svg";
// What a person can change, so that the attribute no longer shows it.
const LIVE_PROPERTIES = ["checked", "value"];

const described = new WeakMap();

// An attribute whose name starts with `on` is a handler, and `key` tells siblings apart.
function h(tag, attributes, ...children) {
  return { tag, attributes, children };
}

function patch(parent, children, keepEntries) {
  const kept = new Map([...parent.childNodes].map((node) => [described.get(node)?.key, node]));
  const wanted = children.flat().flatMap((child, place) => {
    if (!child) return [];
    const key = `${child.tag} ${child.attributes?.key ?? place}`;
    const node = kept.get(key) ?? create(child.tag);
    const isNew = !kept.delete(key);
    if (child.tag) update(node, child, keepEntries && !isNew);
    else if (node.data !== child) node.data = child;
    described.set(node, { key, attributes: child.attributes });
    return [node];
  });
  for (const node of kept.values()) node.remove();
  let place = parent.firstChild;
  for (const node of wanted) {
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
}

function create(tag) {
  if (!tag) return document.createTextNode("");
  return ["svg", "path"].includes(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function update(node, { attributes, children }, keepEntries) {
  patch(node, children, keepEntries);
  const before = described.get(node)?.attributes ?? {};
  for (const name of Object.keys({ ...before, ...attributes })) {
    const value = attributes[name] ?? false;
    if (name.startsWith("on")) node[name] = value || null;
    else if (LIVE_PROPERTIES.includes(name)) {
      if (!keepEntries && node[name] !== value) node[name] = value;
    } else if (value === false) node.removeAttribute(name);
    else if (name !== "key" && value !== before[name]) node.setAttribute(name, value === true ? "" : value);
  }
}
