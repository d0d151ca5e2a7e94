"""A page of a user's inbox, checked for access and put into their language."""

from collections.abc import Container
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from pydantic import BaseModel, Field

from activities.access import check_access
from activities.services import Services
from api.actions.wording import words_or_name
from api.paging import Page, split_page
from channels.wording.events import Button, buttons_for, folded
from config.settings import Settings
from models.events import notifications, types
from models.people import inbox, inbox_actors, inbox_marks, topics
from models.people.inbox import Filter, InboxRow
from models.people.inbox_actors import Actor
from models.people.topics import UserTopic
from models.tables.people import User
from rules.clocks import Clock
from rules.content import Group, Words
from rules.events import Event
from rules.snoozes import on_offer

# A person is waiting for the page.
ACCESS_SECONDS = 2
# Hiding a group's newest event uncovers the one before, which has to be asked about in turn.
ACCESS_ROUNDS = 3


class InboxItem(BaseModel):
    id: UUID
    notification_id: UUID
    type: str
    tenant: str | None
    title: str
    body: str
    title_html: str = Field(description="The same as safe HTML, with each value's direction.")
    body_html: str = Field(description="The same as safe HTML, with its Markdown and links.")
    language: str = Field(description="Of the template, which need not be the user's.")
    direction: str = Field(description="`ltr` or `rtl`.", examples=["ltr"])
    url: str | None
    actor: Actor | None = Field(description="Null unless a user with a name or picture caused it.")
    data: dict[str, Any] = Field(description="What its type's `public_data` names of the event's.")
    topic: UserTopic | None = Field(description="The one that its type offers to mute.")
    created_at: datetime
    read_at: datetime | None
    archived_at: datetime | None = Field(description="When it was archived.")
    count: int = Field(description="The events that are folded into it.")
    actions: list[Button]
    action: str | None = Field(description="The user's answer.")
    acted_at: datetime | None
    snoozed_until: datetime | None
    deadline: datetime | None
    unavailable: bool = Field(description="The access check did not answer, so it is blank.")


class Unread(BaseModel):
    unread: int


class Inbox(Page[InboxItem]):
    unread: int
    language: str
    time_zone: str = Field(description="The zone in which the user's emails give times.")


class _Extras(NamedTuple):
    actor: Actor | None
    data: dict[str, Any]
    topic: UserTopic | None
    snoozes: Container[str]


async def read_inbox(
    services: Services, user: User, only: Filter, cursor: UUID | None, limit: int, now: datetime
) -> Inbox:
    allowed: dict[UUID, bool | None] = {}
    changed: dict[UUID, bool] = {}
    for round_ in range(ACCESS_ROUNDS + 1):
        async with services.database.connect() as db:
            if changed:
                await inbox_marks.set_denied(db, user.id, changed, now)
            found = await inbox.list_page(db, user.id, cursor, limit + 1, only)
            items, next_ = split_page(found, limit, lambda item: item.notification_id)
            events = await notifications.events(
                db, (item.notification_id for item in items), user.id
            )
            rules = await types.load_for(db, ((e.type, e.tenant) for e in events.values()))
            actors = await inbox_actors.by_id(db, (event.actor for event in events.values()))
            threads = {
                id_: (thread, user.id, e.tenant)
                for id_, e in events.items()
                if (thread := rules[e.type].within(e.tenant).thread_of(e.topics))
            }
            standing = await topics.for_events(db, threads.values())
            unread = await inbox.unread(db, user.id, only.among)
        urls = {id_: rules[event.type].spec.access_url for id_, event in events.items()}
        allowed |= {id_: True for id_, url in urls.items() if not url}
        if round_ < ACCESS_ROUNDS:
            allowed |= await _ask(
                services, user, {i: u for i, u in urls.items() if i not in allowed}
            )
        changed = {
            item.notification_id: not item.denied
            for item in items
            if allowed.get(item.notification_id) == item.denied
        }
        if not changed:
            break

    settings, shown = services.settings, []
    for item in (item for item in items if not item.denied):
        event = events[item.notification_id]
        # As the type now stands, so that taking a key off its list hides it at once.
        today, zones = rules[event.type].within(event.tenant), settings.language_zones
        snoozes = on_offer(event, today, item, user, zones, now, muted=item.muted)
        extras = _Extras(
            actors.get(event.actor),
            {key: event.data[key] for key in today.spec.public_data if key in event.data},
            standing[threads[event.id]] if event.id in threads else None,
            () if item.acted_at else snoozes,
        )
        shown.append(await _word(item, event, extras, user, settings, allowed.get(event.id)))
    return Inbox(
        items=shown,
        next=next_,
        unread=unread,
        language=user.language or settings.default_language,
        time_zone=Clock.of(user, settings.language_zones).zone.key,
    )


async def _ask(
    services: Services, user: User, urls: dict[UUID, str | None]
) -> dict[UUID, bool | None]:
    """Whether the user may see each event. None where there was no answer."""
    questions = [(url, (id_, user.id)) for id_, url in urls.items()]
    access = await check_access(services, questions, ACCESS_SECONDS)
    return {
        pair[0]: None if pair in access.unanswered else pair not in access.denied
        for _, pair in questions
    }


async def _word(
    item: InboxRow,
    event: Event,
    extras: _Extras,
    user: User,
    settings: Settings,
    allowed: bool | None,
) -> InboxItem:
    group, default = Group(item.count, item.others), settings.default_language
    words = await words_or_name(event, user, settings, group) if allowed else Words.plain("")
    words = folded(words, user.language or default)
    buttons = buttons_for(event.spec, words, user.language, default, extras.snoozes)
    return InboxItem(
        id=item.id,
        notification_id=event.id,
        type=event.type,
        tenant=event.tenant,
        title=words.title,
        body=words.body,
        title_html=words.heading.line(),
        body_html=words.prose.html(),
        language=words.language or user.language or default,
        direction=words.direction,
        url=event.url if allowed else None,
        actor=extras.actor if allowed else None,
        data=extras.data if allowed else {},
        topic=extras.topic if allowed else None,
        created_at=item.created_at,
        read_at=item.read_at,
        archived_at=item.archived_at,
        count=item.count,
        actions=buttons if allowed else [],
        action=item.action,
        acted_at=item.acted_at,
        snoozed_until=item.snoozed_until,
        deadline=event.deadline,
        unavailable=not allowed,
    )
