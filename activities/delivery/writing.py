"""Has a channel write a delivery's message, once. Every attempt then sends what was stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from activities.delivery.letters import Envelope, topics_told_of
from activities.delivery.recheck import Case
from activities.services import Services
from channels.base import Channel
from channels.letters import Letter, Notice
from channels.sending import Message
from models.content import brands, hidden, layouts, recipient_data
from models.db import Db
from models.delivery.delivery_items import DeliveryItem
from models.events import notifications
from models.people import topics
from models.people.topics import UserTopic, Whose
from models.tenants import tenants
from rules.brand import DEFAULT_LAYOUT, Brand, Layout
from rules.clocks import Clock
from rules.content import ALONE, Group
from rules.digests import date_of
from rules.errors import Invalid
from rules.events import Event
from rules.modes import EmailMode
from rules.preferences import TypeRules
from rules.snoozes import on_offer
from rules.tenants import Tenant, handle_in

DIGEST_ENTRIES = 25


class Unwritable(Exception):
    """A template failed for this user."""

    def __init__(self, item: DeliveryItem, cause: Invalid) -> None:
        super().__init__(cause.detail)
        self.item = item


def shown_items(case: Case) -> list[DeliveryItem]:
    """The newest of a digest, or the one that stands for a group."""
    return case.verdict.keep[: 1 if case.delivery.mode == EmailMode.IMMEDIATE else DIGEST_ENTRIES]


@dataclass(frozen=True)
class Writer:
    services: Services
    channel: Channel
    rules: Mapping[str, TypeRules]
    events: Mapping[UUID, Event]
    # By event and user.
    own_data: Mapping[tuple[UUID, str], dict[str, Any]]
    # For the events that offer to mute.
    standing: Mapping[Whose, UserTopic]
    tenants: Mapping[str | None, Tenant]
    # By tenant.
    brands: Mapping[str | None, Brand]
    # By version, and today's by key for a message that is not one event's.
    layouts: Mapping[UUID | None, Layout]
    named_layouts: Mapping[str | None, Layout]

    @classmethod
    async def of(
        cls,
        services: Services,
        db: Db,
        channel: Channel,
        cases: list[Case],
        rules: Mapping[str, TypeRules],
    ) -> Self:
        """With all that these cases need."""
        shown = [item for case in cases for item in shown_items(case)]
        events = await notifications.events(db, (item.notification_id for item in shown))
        pairs = [
            (i.notification_id, i.user_id) for i in shown if events[i.notification_id].personal
        ]
        offered = (
            whose
            for item in shown
            if (event := events[item.notification_id]).topics
            for whose in topics_told_of(
                event.through(item.via), rules[item.type].within(item.tenant), item.user_id
            )
        )
        any_digest = any(case.delivery.mode != EmailMode.IMMEDIATE for case in cases)
        found = await tenants.of_rows(db, (case.delivery.tenant for case in cases))
        general = await brands.given(db)
        fields = {None: general} | {id_: each.brand_over(general) for id_, each in found.items()}
        keys = {DEFAULT_LAYOUT, *(tenant.layout for tenant in found.values())}
        return cls(
            *(services, channel, rules, await hidden.revealed(db, events)),
            own_data=await recipient_data.load(db, pairs),
            standing=await topics.for_events(db, offered),
            tenants=found,
            brands={id_: Brand.of(given, services.settings) for id_, given in fields.items()},
            layouts=await layouts.versions(db, (event.layout_id for event in events.values())),
            named_layouts=await layouts.by_key(db, keys) if any_digest else {},
        )

    def write(self, case: Case, now: datetime) -> Message:
        delivery = case.delivery
        assert delivery.address and delivery.link_handle, "the recheck skips anyone with no address"
        content = self.channel.write(self._letter(case, delivery.link_handle, now))
        key = self.services.settings.email_key_prefix + delivery.key
        return Message(delivery.id, key, delivery.address, now, content)

    def _letter(self, case: Case, user: UUID, now: datetime) -> Letter:
        delivery, items, shown = case.delivery, case.verdict.keep, shown_items(case)
        tenant = self.tenants[delivery.tenant] if delivery.tenant else None
        group, named, day = ALONE, self.named_layouts, None
        layout = named.get(tenant.layout if tenant else None) or named.get(DEFAULT_LAYOUT)
        if delivery.mode == EmailMode.IMMEDIATE:
            layout = self.layouts.get(self.events[items[0].notification_id].layout_id)
            if len(items) > 1:
                actors = {item.actor or item.notification_id for item in items}
                group = Group(len(items), len(actors) - 1)
        elif delivery.mode in (EmailMode.DAILY, EmailMode.WEEKLY):
            zone = Clock.of(delivery, self.services.settings.language_zones).zone
            # One that is sent early must not bear a date that is still to come.
            day = min(date_of(delivery.key), now.astimezone(zone).date())
        envelope = Envelope(
            *(self.services, self.channel.name, delivery, delivery.addresses or {}),
            *(handle_in(tenant, user), self.brands[delivery.tenant], delivery.tenant),
        )
        return envelope.letter(
            *(delivery.id, delivery.key, delivery.mode),
            [self._notice(case, item, envelope, group, now) for item in shown],
            optional=any(not self.rules[item.type].within(item.tenant).imposed for item in items),
            transactional=delivery.transactional,
            layout=layout,
            unlisted=[item.type for item in items[len(shown) :]],
            day=day,
        )

    def _notice(
        self, case: Case, item: DeliveryItem, envelope: Envelope, group: Group, now: datetime
    ) -> Notice:
        event, zones = self.events[item.notification_id], self.services.settings.language_zones
        if event.hidden or (event.spec.transactional and not case.delivery.transactional):
            raise Unwritable(item, Invalid("its transactional content is not to be had any more"))
        if event.personal:
            event = event.with_data(self.own_data.get((event.id, item.user_id)))
        event, rules = event.through(item.via), self.rules[event.type].within(event.tenant)
        snoozes = on_offer(event, rules, item, case.delivery, zones, now)
        try:
            notice = envelope.notice(event, snoozes, group, reminder=item.reminder)
        except Invalid as error:
            raise Unwritable(item, error) from None
        return envelope.watched(notice, event, rules, self.standing)
