"""Puts together what a channel is given to write, for a send, a dry run and a preview alike."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from uuid import UUID

from activities.services import Services
from channels.letters import Letter, Notice, Person, Watching
from channels.wording.events import buttons_for, folded, why_sent
from models.people.topics import UserTopic, Whose
from rules.brand import Brand, Layout
from rules.content import ALONE, Group, Reader, words_for
from rules.events import Event
from rules.preferences import TypeRules
from rules.tokens import Handle


def topics_told_of(event: Event, rules: TypeRules, user_id: str) -> list[Whose]:
    """Those whose standing `Envelope.watched` needs, for the event as it came to this user."""
    thread = rules.thread_of(event.topics)
    return [(topic, user_id, event.tenant) for topic in (thread, event.via) if thread and topic]


@dataclass(slots=True)
class Envelope:
    """Whom a message is for, by which channel, and in whose name."""

    services: Services
    channel: str
    reader: Reader
    # By channel.
    addresses: Mapping[str, str]
    handle: Handle
    brand: Brand
    tenant: str | None

    @property
    def language(self) -> str:
        return self.reader.language or self.services.settings.default_language

    def notice(
        self,
        event: Event,
        snoozes: Container[str] | None = None,
        group: Group = ALONE,
        *,
        reminder: bool = False,
    ) -> Notice:
        """Raises Invalid if a template fails. `snoozes` are those on offer, by default all."""
        settings, links = self.services.settings, self.services.links
        words = words_for(event, self.reader, settings, self.channel, group)
        language = self.reader.language
        return Notice.of(
            event,
            folded(words, self.language),
            buttons_for(event.spec, words, language, settings.default_language, snoozes),
            links.confirm(self.handle, event.id, self.channel) if event.spec.answers else None,
            reminder=reminder,
        )

    def watched(
        self, notice: Notice, event: Event, rules: TypeRules, standing: Mapping[Whose, UserTopic]
    ) -> Notice:
        """With why it came and a link to mute it, if its type offers that."""
        if (thread := rules.thread_of(event.topics)) is None:
            return notice
        user_id = self.reader.user_id
        via_name = event.via and standing[event.via, user_id, event.tenant].name
        is_muted = standing[thread, user_id, event.tenant].muted
        mute_url = None if is_muted else self.services.links.mute(self.handle, thread)
        why = why_sent(event, via_name, self.language)
        return replace(notice, watching=Watching(why, mute_url))

    def letter(
        self,
        id_: UUID,
        key: str,
        mode: str,
        notices: Sequence[Notice],
        *,
        optional: bool,
        transactional: bool,
        layout: Layout | None = None,
        unlisted: Sequence[str] = (),
        day: date | None = None,
    ) -> Letter:
        """`unlisted` has the type of each further event that it stands for."""
        reader = self.reader
        return Letter(
            id=id_,
            key=key,
            mode=mode,
            user=Person(
                *(reader.user_id, reader.name, reader.email, reader.language, reader.time_zone),
                data=reader.data or {},
                addresses=self.addresses,
            ),
            language=self.language,
            notices=notices,
            more=len(unlisted),
            types=frozenset([*(notice.type for notice in notices), *unlisted]),
            optional=optional,
            link_handle=self.handle,
            brand=self.brand,
            layout=layout,
            transactional=transactional,
            tenant=self.tenant,
            day=day,
        )
