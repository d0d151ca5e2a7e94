"""An event as each channel would show it, drawn by the channels' own code."""

import base64
import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any, Self
from uuid import uuid4

import structlog

from activities.services import Services
from api.actions import channels
from api.console.rendering import FRAMING_POLICY
from api.console.words import pretty
from api.pages import templates
from channels.base import Channel, Letter, Notice, Person
from channels.email.compose import Entry, Links, Look, digest_email, single_email
from channels.links import without_tokens
from channels.sending import Content
from channels.wording import wording_language
from channels.wording.events import Button, buttons_for, toast_view
from rules.brand import Brand
from rules.content import SampleReader, Words, words_for
from rules.errors import Invalid
from rules.events import Event
from rules.modes import EmailMode
from rules.templates import variables_of
from rules.types import BuiltIn, TypeSpec

log = structlog.get_logger()

# What every template is given, whatever the event's data.
_BUILT_IN = {"data", "actor", "url", "group", "user"}
SAMPLE_URL = "https://example.org/"
_STYLES = re.compile(r'<style>([^<]*)</style>| style="([^"]*)"')


def data_names(spec: TypeSpec) -> list[str]:
    """The names in `data` that the type's templates read, in the order of their first use."""
    sources = [text for t in spec.templates.values() for text in t.sources]
    names: set[str] = set()
    for source in sources:
        # A stored template that this release refuses must still open in the editor.
        with suppress(Invalid):
            names |= variables_of(source) - _BUILT_IN
    words = re.findall(r"\w+", " ".join(sources))
    return sorted(names, key=lambda name: words.index(name) if name in words else len(words))


@dataclass(frozen=True, slots=True)
class Written:
    """What a channel other than email wrote."""

    subject: str = ""
    text: str = ""
    payload: str = ""
    failed: bool = False

    @classmethod
    def by(cls, channel: Channel, letter: Letter) -> Self:
        try:
            content = channel.write(letter)
            payload = pretty(content.payload) if content.payload else ""
            return cls(content.subject, without_tokens(content.text), without_tokens(payload))
        except Exception:
            # A plugin's fault must not close the editor for every type.
            log.exception("a channel could not write a preview", channel=channel.name)
            return cls(failed=True)


def _letter(
    event: Event,
    reader: SampleReader,
    words: Words,
    buttons: list[Button],
    addresses: dict[str, str],
) -> Letter:
    language, answer_url = reader.language or "en", SAMPLE_URL if buttons else None
    notice = Notice(
        *(event.id, event.type, words.title, words.body, event.url),
        buttons=buttons,
        answer_url=answer_url,
        deadline=event.deadline,
        reminder=False,
    )
    return Letter(
        id=uuid4(),
        key="preview",
        mode=EmailMode.IMMEDIATE,
        user=Person(
            reader.user_id,
            reader.name,
            reader.email,
            language,
            reader.time_zone,
            reader.data,
            addresses,
        ),
        language=language,
        notices=[notice],
        more=0,
        types=frozenset({event.type}),
        optional=not event.spec.mandatory,
        # Nobody has it, so any link that is signed with it leads nowhere.
        link_handle=uuid4(),
    )


@dataclass(frozen=True, slots=True)
class Preview:
    language: str
    words: Words
    buttons: list[Button]
    email: Content
    digest: Content
    toast: str
    others: dict[str, Written]

    @classmethod
    def of(cls, app: Services, event: Event, language: str, user_data: dict[str, Any]) -> Self:
        settings, reader = app.settings, SampleReader(language, data=user_data)
        default = settings.default_language
        words = words_for(event, reader, settings, BuiltIn.EMAIL)
        buttons = buttons_for(event.spec, language, default)
        entry = Entry(words, event.url, SAMPLE_URL if buttons else None)
        links = Links(SAMPLE_URL, None if event.spec.mandatory else SAMPLE_URL)
        brand, day = settings.brand, event.starts_at.date()
        toast = templates.get_template("console/toast_preview.html").render(
            brand=brand,
            root=settings.public_path,
            language=wording_language(language),
            view=toast_view(event, words, language, default),
            actions_path="",
        )
        others = channels.others(app)
        letter = _letter(event, reader, words, buttons, dict.fromkeys(others, "sample-address"))
        return cls(
            language,
            words,
            buttons,
            single_email(entry, links, language, Look(Brand(brand)), deadline=event.deadline),
            digest_email([entry], 0, EmailMode.DAILY, day, links, language, Look(Brand(brand))),
            toast,
            {name: Written.by(channel, letter) for name, channel in others.items()},
        )


@cache
def preview_policy() -> str:
    """A preview's frame inherits the page's policy, so it allows an email's styles by hash."""
    now, links = datetime.now(UTC), Links(SAMPLE_URL, SAMPLE_URL)
    entry = Entry(Words.plain("title", "body"), SAMPLE_URL, SAMPLE_URL)
    with_every_part = (
        single_email(entry, links, "en", Look(Brand("")), deadline=now).html
        + digest_email([entry], 1, EmailMode.DAILY, now.date(), links, "en", Look(Brand(""))).html
    )
    styles = sorted({sheet or inline for sheet, inline in _STYLES.findall(with_every_part)})
    digests = (base64.b64encode(hashlib.sha256(style.encode()).digest()) for style in styles)
    allowed = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    return FRAMING_POLICY.replace("style-src", f"style-src 'unsafe-hashes' {allowed}")
