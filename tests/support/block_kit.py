"""Block Kit as Slack checks it and shows it, for the blocks that a message may have."""

import json
import re
from html import unescape

MOST_IN_ALL = 13_000
_INLINE = {"text": {"text"}, "link": {"url"}, "user": {"user_id"}, "broadcast": {"range"}}
_STYLES = {"bold", "italic", "strike", "code"}


def fault_of(blocks):
    """Slack's name for what is wrong with them, or None."""
    if not isinstance(blocks, list):
        return "invalid_blocks_format"
    try:
        _need(len(blocks) <= 50)
        _need_unique([block["block_id"] for block in blocks if "block_id" in block])
        for block in blocks:
            _BLOCKS[block["type"]](block)
    except (ValueError, KeyError, TypeError):
        return "invalid_blocks"
    return "msg_blocks_too_long" if len(json.dumps(blocks)) > MOST_IN_ALL else None


def parts_of(value):
    """Every object in it, outermost first."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from parts_of(child)


def markup_in(message):
    """What Slack would make a mention or a link of, outside the elements for links."""
    parts = list(parts_of(message.get("blocks", [])))
    parsed = [message.get("text", ""), *(p["text"] for p in parts if p.get("type") == "mrkdwn")]
    found = [unescape(each) for text in parsed for each in re.findall(r"<([^<>]*)>", text)]
    return found + [part for part in parts if part.get("type") in ("user", "broadcast")]


def _need(condition):
    if not condition:
        raise ValueError


def _need_unique(ids):
    _need(len(set(ids)) == len(ids))
    for id_ in ids:
        _text(id_, 255)


def _text(text, most):
    _need(isinstance(text, str) and 0 < len(text.encode("utf-16-le")) // 2 <= most)


def _object(given, most, kinds=("plain_text", "mrkdwn")):
    _need(given["type"] in kinds and given.keys() <= {"type", "text", "emoji", "verbatim"})
    _text(given["text"], most)


def _some(block, most=MOST_IN_ALL):
    _need(0 < len(block["elements"]) <= most)
    return block["elements"]


def _actions(block):
    _need_unique([button["action_id"] for button in _some(block, 25)])
    for button in block["elements"]:
        _need(button.keys() <= {"type", "text", "action_id", "url", "value", "style"})
        _need(
            button["type"] == "button" and button.get("style", "primary") in ("primary", "danger")
        )
        _object(button["text"], 75, ["plain_text"])
        _text(button.get("value", "-"), 2000)
        _text(url := button.get("url", "https://-"), 3000)
        _need(re.fullmatch(r"\w+://\S+", url))


def _rich_text(block):
    for element in _some(block):
        if element["type"] == "rich_text_list":
            _need(element["style"] in ("bullet", "ordered") and 0 <= element.get("indent", 0) <= 8)
            _need(element.get("offset", 0) >= 0)
            for item in _some(element):
                _inline(item, ["section"])
        else:
            _inline(element, ["section", "quote", "preformatted"])


def _inline(holder, kinds):
    _need(holder["type"].removeprefix("rich_text_") in kinds)
    for element in _some(holder):
        _need(_INLINE[element["type"]] <= element.keys() and element.get("text") != "")
        _need(element.get("style", {}).keys() <= _STYLES)


_BLOCKS = {
    "actions": _actions,
    "context": lambda block: [_object(element, 3000) for element in _some(block, 10)],
    "divider": lambda block: None,
    "header": lambda block: _object(block["text"], 150, ["plain_text"]),
    "rich_text": _rich_text,
    "section": lambda block: _object(block["text"], 3000),
}
