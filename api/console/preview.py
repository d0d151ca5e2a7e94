"""An event as each channel would show it, drawn by the channels' own code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from uuid import uuid4

import structlog

from activities.delivery.letters import Envelope
from activities.services import Services
from api.actions import channels
from api.console.framing import inert
from api.console.words import pretty
from api.pages import templates
from channels.letters import Letter
from channels.links import without_tokens
from channels.sending import Content, DoesNotFit
from channels.wording import wording_language
from channels.wording.events import buttons_for, toast_view
from models.content import brands, layouts
from models.db import Db
from rules.brand import DEFAULT_LAYOUT, Brand, Layout
from rules.content import SampleReader, words_for
from rules.events import Event
from rules.modes import EmailMode
from rules.tenants import Tenant
from rules.types import BuiltIn, TypeSpec

log = structlog.get_logger()

DIGEST = "digest"


@dataclass(frozen=True, slots=True)
class Dress:
    """The brand, and the layouts of an email and a digest. None is the built-in one."""

    brand: Brand
    layout: Layout | None
    digest_layout: Layout | None

    @classmethod
    async def stored(
        cls, app: Services, db: Db, layout_key: str | None = None, tenant: Tenant | None = None
    ) -> Self:
        of_tenant = tenant.layout if tenant else None
        found = await layouts.by_key(db, [layout_key, of_tenant, DEFAULT_LAYOUT])
        default = found.get(of_tenant) or found.get(DEFAULT_LAYOUT)
        own = None if layout_key == DEFAULT_LAYOUT else found.get(layout_key)
        return cls(await brands.in_effect(db, app.settings, tenant), own or default, default)


@dataclass(frozen=True, slots=True)
class Pane:
    """What one channel shows. `html` is a whole page, for a frame."""

    note: str = ""
    sender: str = ""
    subject: str = ""
    html: str = ""
    text: str = ""
    payload: str = ""
    # On a channel whose provider bills for it, such as "2 segments".
    cost: str = ""


def counted(count: int, unit: str) -> str:
    return f"{count:,} {unit}{'' if count == 1 else 's'}"


def pane_names(app: Services) -> list[str]:
    return [BuiltIn.EMAIL, DIGEST, BuiltIn.INBOX, BuiltIn.TOAST, *channels.others(app)]


def panes_used(spec: TypeSpec) -> list[str]:
    routed = [step.channel for step in spec.route or []]
    # With no route, email has a step of its own.
    emails = spec.email and (not routed or BuiltIn.EMAIL in routed)
    is_used = {
        BuiltIn.EMAIL: emails,
        DIGEST: emails and not spec.transactional,
        BuiltIn.INBOX: spec.inbox,
    }
    return list(dict.fromkeys([*filter(is_used.get, is_used), *routed]))


@dataclass(frozen=True, slots=True)
class Preview:
    """Each method raises Invalid if a template fails with the event's data."""

    app: Services
    dress: Dress
    reader: SampleReader
    # Whether the reader could turn the type off, and so gets a link to unsubscribe.
    optional: bool = True

    def panes(self, event: Event) -> dict[str, Pane]:
        """Of the channels that its type uses, and that are set up."""
        used = panes_used(event.spec)
        return {name: self.pane(name, event) for name in pane_names(self.app) if name in used}

    def email(self, event: Event) -> Content:
        """As it can be sent. Its links to Tocsin's own pages lead nowhere."""
        letter = self._letter(BuiltIn.EMAIL, [event], EmailMode.IMMEDIATE, self.dress.layout)
        return self.app.channels[BuiltIn.EMAIL].write(letter)

    def pane(self, name: str, event: Event) -> Pane:
        if name == DIGEST:
            return self.digest([event])
        if name in (BuiltIn.INBOX, BuiltIn.TOAST):
            return self._page(name, event.without_content())
        return self._written(name, [event], EmailMode.IMMEDIATE, self.dress.layout)

    def digest(self, events: Sequence[Event]) -> Pane:
        return self._written(BuiltIn.EMAIL, events, EmailMode.DAILY, self.dress.digest_layout)

    def _page(self, name: str, event: Event) -> Pane:
        settings = self.app.settings
        language = self.reader.language or settings.default_language
        words = words_for(event, self.reader, settings, name)
        html = templates.get_template(f"console/{name}_preview.html").render(
            brand=self.dress.brand.name,
            speaks=language,
            root=settings.public_path,
            language=wording_language(language),
            words=words,
            buttons=buttons_for(event.spec, words, language, settings.default_language),
            view=toast_view(event, words, language, settings.default_language),
            actions_path="",
        )
        return Pane(html=html)

    def _letter(
        self, channel: str, events: Sequence[Event], mode: EmailMode, layout: Layout | None
    ) -> Letter:
        addresses = dict.fromkeys(channels.others(self.app), "sample-address")
        # Nobody has this handle, so any link that is signed with it leads nowhere.
        envelope = Envelope(
            self.app, channel, self.reader, addresses, uuid4(), self.dress.brand, events[0].tenant
        )
        notices = [envelope.notice(event) for event in events]
        for notice in notices:
            if notice.words and notice.words.html:
                # A value in a place where none may go is the template's fault, not the channel's.
                notice.words.html.html()
        return envelope.letter(
            *(uuid4(), f"{mode}:{self.reader.user_id}", mode, notices),
            optional=self.optional,
            transactional=events[0].spec.transactional,
            layout=layout,
            day=None if mode is EmailMode.IMMEDIATE else events[0].starts_at.date(),
        )

    def _written(
        self, channel: str, events: Sequence[Event], mode: EmailMode, layout: Layout | None
    ) -> Pane:
        letter = self._letter(channel, events, mode, layout)
        try:
            content = self.app.channels[channel].write(letter)
        except DoesNotFit as error:
            return Pane(f"This message would not be sent. {error.detail}")
        except Exception:
            # A plugin's fault must not close the editor for every type.
            log.exception("a channel could not write a preview", channel=channel)
            return Pane("This channel could not write the message. The log has the cause.")
        return Pane(
            sender=content.sender,
            subject=content.subject,
            html=content.html and inert(content.html),
            text=without_tokens(content.text),
            payload=without_tokens(pretty(content.payload)) if content.payload else "",
            cost=counted(content.units, unit) if (unit := self.app.channels[channel].unit) else "",
        )
