"""HTML as the plain text that says the same: lists, quotes and where each link leads."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

_PARAGRAPHS = {"p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "table", "blockquote"}
_PARAGRAPHS |= {"ul", "ol", "section", "article", "header", "footer"}
_LINES = {"li", "tr"}
_UNSEEN = {"head", "style", "script", "title"}
_SPACE = re.compile(r"[ \t\r\n]+")


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str | None]
    children: list["_Element | str"] = field(default_factory=list)


class _Tree(HTMLParser):
    # What is nested deeper joins its ancestor, so that the walk's recursion is bounded.
    _DEEPEST = 60

    def __init__(self, html: str) -> None:
        super().__init__()
        self.open = [_Element("", {})]
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == self.open[-1].tag and tag in ("p", "li", "td", "th", "tr"):
            self.open.pop()
        self.open[-1].children.append(element := _Element(tag, dict(attrs)))
        if tag not in ("br", "hr", "img", "meta", "link") and len(self.open) < self._DEEPEST:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if any(element.tag == tag for element in self.open):
            while self.open.pop().tag != tag:
                pass

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)


def plain_text(html: str) -> str:
    return _blocks(_Tree(html).open[0].children)


def _blocks(children: list[_Element | str], between: str = "\n\n") -> str:
    blocks, run = [], ""
    for child in children:
        if isinstance(child, _Element) and (child.tag in _PARAGRAPHS or child.tag == "hr"):
            blocks += [_trimmed(run), _block(child)]
            run = ""
        else:
            run += _inline(child)
    return between.join(filter(None, [*blocks, _trimmed(run)]))


def _trimmed(run: str) -> str:
    return "\n".join(line.strip(" ") for line in run.strip(" \n").split("\n"))


def _block(element: _Element) -> str:
    match element.tag:
        case "hr":
            return "---"
        case "pre":
            return "\n".join(["```", _verbatim(element).strip("\n"), "```"])
        case "blockquote":
            lines = _blocks(element.children).split("\n")
            return "\n".join(f"> {line}" if line else ">" for line in lines)
        case "ul" | "ol":
            return _list(element)
        case "table":
            return _table(element)
    return _blocks(element.children)


def _list(element: _Element) -> str:
    start, lines = element.attributes.get("start") or "", []
    first = int(start) if start.isdecimal() and len(start) < 10 else 1
    for number, item in enumerate(_parts(element), first):
        bullet = f"{number}. " if element.tag == "ol" else "- "
        lines.append(bullet + _blocks(item.children, "\n").replace("\n", "\n" + " " * len(bullet)))
    return "\n".join(lines)


def _table(element: _Element) -> str:
    cells = [_parts(row) for row in _rows(element)]
    # Under headings an empty cell keeps the next in its column. Any other table is a layout's.
    has_columns = any(cell.tag == "th" for row in cells for cell in row)
    rows = ([_blocks(cell.children) for cell in row] for row in cells)
    return "\n".join(" | ".join(c for c in row if c or has_columns) for row in rows if any(row))


def _parts(element: _Element) -> list[_Element]:
    return [child for child in element.children if isinstance(child, _Element)]


def _rows(element: _Element) -> list[_Element]:
    return [
        row for part in _parts(element) for row in ([part] if part.tag == "tr" else _rows(part))
    ]


def _verbatim(node: _Element | str) -> str:
    return node if isinstance(node, str) else "".join(map(_verbatim, node.children))


def _inline(node: _Element | str) -> str:
    if isinstance(node, str):
        return _SPACE.sub(" ", node)
    if node.tag in _UNSEEN:
        return ""
    if node.tag in _PARAGRAPHS | _LINES:
        return f"\n{_block(node)}\n"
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
            return text.strip() or href if says_where else f"{text} ({href})"
    return text
