"""Where Tocsin's own words join an event's, the same on every channel."""

from dataclasses import dataclass, replace
from typing import Literal

from channels.wording import say
from channels.wording.bidi import text_apart
from rules.content import Words
from rules.events import Event
from rules.rich.prose import Prose
from rules.rich.values import Value
from rules.types import ACKNOWLEDGE, TypeSpec
from rules.views import Action, Drawn, View


@dataclass(frozen=True, slots=True)
class Button:
    id: str
    label: str
    style: Literal["primary", "secondary"]


def folded(words: Words, language: str | None) -> Words:
    """With a title that mentions the rest of its group."""
    if not words.unmentioned:
        return words
    before, after = say(language, "email.folded", title="\0", count=words.unmentioned).split("\0")
    # Inside a value that runs the other way, the space would land on its far side.
    title, note = words.heading.between(before, ""), after.lstrip()
    heading = Prose([*title.pieces, after.removesuffix(note), Value(note)], rtl=title.rtl)
    return replace(words, heading=heading, unmentioned=0)


def buttons_for(spec: TypeSpec, language: str | None, default: str) -> list[Button]:
    if spec.acknowledge and not spec.actions:
        return [Button(ACKNOWLEDGE, say(language or default, "email.confirm"), "primary")]
    return [Button(a.id, a.label_in(language, default), a.style) for a in spec.actions]


def toast_view(
    event: Event, words: Words, language: str | None, default: str, reminder: bool = False
) -> View:
    def titled(title: str) -> str:
        title = title or say(language or default, "email.untitled")
        return say(language or default, "email.reminder", title=title) if reminder else title

    buttons = buttons_for(event.spec, language, default)
    view = View(
        title=titled(words.title),
        description=words.body,
        actions=[Action(id=b.id, label=b.label, style=b.style) for b in buttons],
        url=event.url,
        plain=True,
    )
    view.draw(words.body, Drawn(text_apart(words.prose), words.direction, words.language))
    if words.title:
        title = titled(text_apart(words.heading))
        view.draw(view.title, Drawn(title, words.direction, words.language))
    return view
