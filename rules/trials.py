"""Tries an event's templates before it is accepted, so that its sender hears of a fault."""

import re
import time
from typing import Any

from rules.content import Defaults, Filler, SampleReader, words_for
from rules.errors import Invalid
from rules.events import Event
from rules.recipients import Audience
from rules.rich.mould import UNSTYLED, Mould
from rules.sandbox.formats import BadValue
from rules.templates import skeleton_of, variables_of
from rules.topics import NAMED
from rules.types import BuiltIn, TypeSpec

# For recipients' own data. A fault in what is left after this fails only that person's message.
LONGEST_SECONDS = 10


def check_html(spec: TypeSpec) -> None:
    """Refuses a type whose HTML, on any branch, has a value where none could be kept text."""
    for language, template in spec.templates.items():
        variant = (template.channels or {}).get(BuiltIn.EMAIL)
        try:
            if variant and variant.html:
                Mould(skeleton_of(variant.html), UNSTYLED, rtl=False)
        except Invalid as error:
            raise Invalid(error.detail, f"templates.{language}.channels.email.html") from None


def try_templates(event: Event, defaults: Defaults, audience: Audience | None = None) -> None:
    """Refuses an event that any of its type's languages cannot word, on any channel."""
    own = audience.data if audience else {}
    if event.topics or not (audience and own and len(own) == len(audience.ids)):
        for arrival in _arrivals(event, audience):
            _try_whole(arrival, defaults, None, {})
    else:
        _try_whole(event, defaults, *next(iter(own.values())))
    differing = {"data", *(name for _, data in own.values() for name in data)}
    give_up_at = time.monotonic() + LONGEST_SECONDS
    for language, template in event.spec.templates.items() if own else ():
        reader = SampleReader(language)
        texts = [*template.sources, *event.spec.links.values()]
        sources = [source for source in texts if variables_of(source) & differing]
        for place, data in own.values() if sources else ():
            if time.monotonic() > give_up_at:
                return
            filler = Filler(event.with_data(data), reader, defaults, language)
            try:
                for source in sources:
                    filler.fill(source)
                filler.links()
            except Invalid as error:
                raise _refusal(error, language, place, data) from None


def _arrivals(event: Event, audience: Audience | None) -> list[Event]:
    """The event with each `via` that it can have, if its templates tell them apart."""
    spec = event.spec
    sources = [*spec.links.values(), *(s for text in spec.templates.values() for s in text.sources)]
    if not (event.topics and any("via" in variables_of(source) for source in sources)):
        return [event]
    first = NAMED if audience and audience.ids else NAMED + 1
    return [event.through(via) for via in range(first, len(event.topics) + 1)]


def _try_whole(event: Event, defaults: Defaults, place: int | None, own: dict[str, Any]) -> None:
    event = event.with_data(own)
    for language, template in event.spec.templates.items():
        variants = template.channels or {}
        # Email reads every field that has no variant. Any other name finds those that have.
        for channel in dict.fromkeys([BuiltIn.EMAIL, *variants, *([""] if variants else [])]):
            try:
                if html := words_for(event, SampleReader(language), defaults, channel).html:
                    html.html()
            except Invalid as error:
                raise _refusal(error, language, place, own) from None


def _refusal(error: Invalid, language: str, place: int | None, own: dict[str, Any]) -> Invalid:
    field = "data" if place is None else f"to.{place}.data"
    if isinstance(error, BadValue) and re.fullmatch(r"[\w.]+", error.name):
        path = error.name.removeprefix("data.")
        field = f"{field if path.partition('.')[0] in own else 'data'}.{path}"
    return Invalid(f"the {language} template failed: {error.detail}", field)
