"""HTML as the plain text that says the same: lists, quotes and where each link leads."""

import re

from rules.rich.tree import UNSEEN, Element, Node, parse
from rules.rich.values import has_marks

# Around a link's address that has marks in it. Unicode keeps these for a program's own use.
ADDRESS = re.compile("\ufdd2([^\ufdd3]*)\ufdd3")

_PARAGRAPHS = {"p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "table", "blockquote", "hr"}
_PARAGRAPHS |= {"ul", "ol", "dl", "center", "section", "article", "main", "header", "footer"}
_LINES = {"li", "tr", "dt", "dd"}
_SPACE = re.compile(r"[ \t\r\n]+")
_HIDDEN = re.compile(r"(?i)display\s*:\s*none")


def plain_text(html: str) -> str:
    return _blocks(parse(html).children)


def _is_seen(node: Node) -> bool:
    if isinstance(node, Element):
        return node.tag not in UNSEEN and not _HIDDEN.search(node.attributes.get("style", ""))
    return isinstance(node, str)


def _blocks(children: list[Node], between: str = "\n\n") -> str:
    blocks, run = [], ""
    for child in filter(_is_seen, children):
        if isinstance(child, Element) and child.tag in _PARAGRAPHS:
            blocks += [_trimmed(run), _block(child)]
            run = ""
        else:
            run += _inline(child)
    return between.join(filter(None, [*blocks, _trimmed(run)]))


def _trimmed(run: str) -> str:
    return "\n".join(line.strip(" ") for line in run.strip(" \n").split("\n"))


def _block(element: Element) -> str:
    match element.tag:
        case "hr":
            return "---"
        case "pre":
            return "\n".join(["```", element.shown_text().strip("\n"), "```"])
        case "blockquote":
            lines = _blocks(element.children).split("\n")
            return "\n".join(f"> {line}" if line else ">" for line in lines)
        case "ul" | "ol":
            return _list(element)
        case "table":
            return _table(element)
    return _blocks(element.children)


def _list(element: Element) -> str:
    start, lines = element.attributes.get("start") or "", []
    first = int(start) if start.isdecimal() and len(start) < 10 else 1
    for number, item in enumerate(element.elements, first):
        bullet = f"{number}. " if element.tag == "ol" else "- "
        lines.append(bullet + _blocks(item.children, "\n").replace("\n", "\n" + " " * len(bullet)))
    return "\n".join(lines)


def _table(element: Element) -> str:
    cells = [row.elements for row in _rows(element)]
    # Under headings an empty cell keeps the next in its column. Any other table is a layout's.
    has_columns = any(cell.tag == "th" for row in cells for cell in row)
    rows = ([_blocks(cell.children) for cell in row] for row in cells)
    return "\n".join(" | ".join(c for c in row if c or has_columns) for row in rows if any(row))


def _rows(element: Element) -> list[Element]:
    return [
        row for part in element.elements for row in ([part] if part.tag == "tr" else _rows(part))
    ]


def _inline(node: Node) -> str:
    if isinstance(node, str):
        return _SPACE.sub(" ", node)
    if not (isinstance(node, Element) and _is_seen(node)):
        return ""
    if node.tag in _PARAGRAPHS | _LINES:
        return f"{_block(node)}\n" if node.tag in _LINES else f"\n{_block(node)}\n\n"
    text = "".join(map(_inline, node.children))
    match node.tag:
        case "br":
            return "\n"
        case "img":
            return node.attributes.get("alt") or ""
        case "s" | "del":
            # Without a sign, it would say what was taken back.
            return f"~~{text}~~"
        case "a" if href := node.attributes.get("href"):
            says_where = text.strip() in ("", href, href.removeprefix("mailto:"))
            address = f"\ufdd2{href}\ufdd3" if has_marks(href) else href
            if says_where:
                return text.strip() if href.startswith("mailto:") else address
            return f"{text} ({address})"
    return text
