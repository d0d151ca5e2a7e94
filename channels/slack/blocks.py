"""A message in Block Kit, within Slack's limits, and the same once it has been answered."""

from collections.abc import Sequence
from html import escape
from uuid import UUID

from channels.sending import Change
from channels.slack.rich_text import MOST_URL, Json, elements_of, section, size_of
from channels.wording.events import Button
from rules.rich.prose import Prose

MOST_TITLE = 300
MOST_LABEL = 75
MOST_NOTE = 200
# Escaping can make it five times as long, and an update takes 4,000 characters.
MOST_TEXT = 700
# Slack refuses blocks of about 13,000 characters in all. This leaves room for a note.
MOST_BLOCKS = 10_000
_LEAST_FOR_BODY = 1000
# No action's id has brackets.
VIEW = "(view)"


def payload_of(
    id_: UUID, title: str, body: Prose, deadline: str | None, buttons: Sequence[Button]
) -> Json:
    heading = _rich("title", [section(_cut(title, MOST_TITLE), "bold")])
    below = [_small("deadline", deadline)] if deadline else []
    room, fitting = MOST_BLOCKS - size_of([heading, _rich("body", []), *below, _actions([])]), []
    for button in buttons:
        element = _button(button, id_)
        size = size_of(element) + len(", ")
        # Half of an address would lead somewhere else.
        if not button.url or (len(button.url) <= MOST_URL and size <= room - _LEAST_FOR_BODY):
            fitting.append(element)
            room -= size
    elements = elements_of(body, room)
    blocks = [heading, *([_rich("body", elements)] if elements else []), *below]
    return {
        # For the notification that a phone or desktop shows. Here Slack does look for <…>.
        "text": escaped(_cut(f"{title}\n{body.text}".strip(), MOST_TEXT)),
        "blocks": [*blocks, _actions(fitting)] if fitting else blocks,
    }


def amended(payload: Json, change: Change) -> Json:
    by_id = {block["block_id"]: block for block in payload["blocks"]}
    buttons = by_id.pop("buttons", _actions([]))["elements"]
    left = [button for button in buttons if button["action_id"] not in change.spent]
    if change.settled:
        by_id.pop("deadline", None)
    blocks = [*by_id.values(), _small("note", change.note), *([_actions(left)] if left else [])]
    return {"text": payload["text"], "blocks": blocks}


def escaped(text: str) -> str:
    return escape(text, quote=False)


def _button(button: Button, id_: UUID) -> Json:
    return {
        "type": "button",
        "action_id": button.id,
        "text": _plain(_cut(button.label.strip() or button.id, MOST_LABEL)),
        **({"url": button.url} if button.url else {"value": str(id_)}),
        **({"style": "primary"} if button.style == "primary" else {}),
    }


def _actions(elements: list[Json]) -> Json:
    return {"type": "actions", "block_id": "buttons", "elements": elements}


def _rich(name: str, elements: list[Json]) -> Json:
    return {"type": "rich_text", "block_id": name, "elements": elements}


def _small(name: str, text: str) -> Json:
    return {"type": "context", "block_id": name, "elements": [_plain(_cut(text, MOST_NOTE))]}


def _plain(text: str) -> Json:
    return {"type": "plain_text", "text": text, "emoji": False}


def _cut(text: str, most: int) -> str:
    """Slack does not say how it counts, so an emoji counts twice, as in JavaScript."""
    units = text[: most + 1].encode("utf-16-le", "replace")
    if len(units) <= 2 * most:
        return text
    return units[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"
