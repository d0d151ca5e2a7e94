"""Where Tocsin's own words join an event's, the same on every channel."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from channels.wording import say
from channels.wording.bidi import text_apart
from rules.content import Words
from rules.events import Event
from rules.rich.prose import Prose
from rules.rich.values import Value
from rules.types import ACKNOWLEDGE, TypeSpec
from rules.views import Action, Drawn, Link, View


@dataclass(frozen=True, slots=True)
class Button:
    id: str
    label: str
    style: Literal["primary", "secondary"]
    # If it has one, it is a link to there, and no answer: pressing it tells Tocsin nothing.
    url: str | None = None


def folded(words: Words, language: str | None) -> Words:
    """With a title that mentions the rest of its group."""
    if not words.unmentioned:
        return words
    before, after = say(language, "email.folded", title="\0", count=words.unmentioned).split("\0")
    # Inside a value that runs the other way, the space would land on its far side.
    title, note = words.heading.between(before, ""), after.lstrip()
    heading = Prose([*title.pieces, after.removesuffix(note), Value(note)], rtl=title.rtl)
    return replace(words, heading=heading, unmentioned=0)


def buttons_for(
    spec: TypeSpec,
    words: Words,
    language: str | None,
    default: str,
    snoozes: Container[str] | None = None,
) -> list[Button]:
    """`snoozes` are those on offer to this reader. A preview has them all."""
    offered = (a for a in spec.actions if not a.snooze or snoozes is None or a.id in snoozes)
    buttons = [
        Button(a.id, a.label_in(language, default), a.style, words.links.get(a.id))
        for a in offered
        if not a.url or a.id in words.links
    ]
    if spec.acknowledge and not any(action.is_answer for action in spec.actions):
        buttons.append(Button(ACKNOWLEDGE, say(language or default, "email.confirm"), "primary"))
    return buttons


def asking(buttons: Iterable[Button]) -> str:
    """The entry of email.toml that leads to these buttons. With `_by` it gives the deadline."""
    return "confirm" if any(button.id == ACKNOWLEDGE for button in buttons) else "respond"


def why_sent(event: Event, via_name: str | None, language: str | None) -> str:
    """`via_name` is the name of the topic that brought it, if that has one."""
    if event.via is None:
        return say(language, "email.why_named")
    if via_name:
        return say(language, "email.why_watching", topic=via_name)
    return say(language, "email.why_thread" if event.via == event.topics[0] else "email.why_topic")


def toast_view(
    event: Event,
    words: Words,
    language: str | None,
    default: str,
    reminder: bool = False,
    snoozes: Container[str] | None = None,
) -> View:
    def titled(title: str) -> str:
        title = title or say(language or default, "email.untitled")
        return say(language or default, "email.reminder", title=title) if reminder else title

    buttons = buttons_for(event.spec, words, language, default, snoozes)
    view = View(
        title=titled(words.title),
        description=words.body,
        actions=[
            Action(id=b.id, label=b.label, style=b.style, final=b.id in event.spec.answers)
            for b in buttons
            if not b.url
        ],
        url=event.url,
        plain=True,
    )
    view.links.extend(Link(b.label, b.url, b.style) for b in buttons if b.url)
    view.draw(words.body, Drawn(text_apart(words.prose), words.direction, words.language))
    if words.title:
        title = titled(text_apart(words.heading))
        view.draw(view.title, Drawn(title, words.direction, words.language))
    return view
