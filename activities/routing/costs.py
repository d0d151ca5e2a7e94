"""What an event's messages would cost, on channels whose provider bills for each."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import uuid4

from activities.delivery.letters import Envelope, topics_told_of
from activities.services import Services
from activities.turns import turns
from channels.sending import DoesNotFit
from models.content import brands
from models.delivery.delivery_plans import Plan
from models.events.audience import Recipient
from models.events.posting import Draft
from models.events.receipts import Standing
from models.people import topics, users
from models.tables.people import User
from models.tenants import tenants
from rules.errors import Invalid
from rules.events import Event
from rules.preferences import TypeRules
from rules.snoozes import on_offer
from rules.tenants import handle_in

_UNTOUCHED = Standing(withdrawn=False, acted_at=None, action=None, snoozes=0, snoozed_until=None)


@dataclass(slots=True)
class Bill:
    messages: int = 0
    units: int = 0
    # Why each of the others could not be written.
    unfit: list[str] = field(default_factory=list)


async def add_costs(
    services: Services,
    draft: Draft,
    rules: TypeRules,
    plans: list[Plan],
    people: list[Recipient],
    at: datetime,
    bills: dict[str, Bill],
) -> None:
    """Each message is written as it would be sent, since a name or a language changes its size."""
    plans = [plan for plan in plans if not plan.dropped and services.channels[plan.channel].unit]
    if not plans:
        return
    by_id = {person.user_id: person for person in people}
    events = {plan.user_id: _event_for(draft, by_id[plan.user_id]) for plan in plans}
    async with services.database.connect() as db:
        known = await users.find_many(db, list(events))
        tenant = await tenants.named(db, draft.event.tenant)
        brand = await brands.in_effect(db, services.settings, tenant)
        told = (whose for id_, own in events.items() for whose in topics_told_of(own, rules, id_))
        standing = await topics.for_events(db, told)
    for plan in plans:
        event, user = events[plan.user_id], _reader(draft, plan.user_id, known.get(plan.user_id))
        addresses, handle = by_id[user.id].addresses or {}, handle_in(tenant, uuid4())
        envelope = Envelope(services, plan.channel, user, addresses, handle, brand, event.tenant)
        snoozes = on_offer(event, rules, _UNTOUCHED, user, services.settings.language_zones, at)
        bill = bills.setdefault(plan.channel, Bill())
        try:
            async with turns.take(frozenset([event.type])):
                notice = envelope.watched(envelope.notice(event, snoozes), event, rules, standing)
                letter = envelope.letter(
                    *(uuid4(), "", plan.mode, [notice]),
                    optional=not rules.imposed,
                    transactional=plan.transactional,
                )
                units = services.channels[plan.channel].write(letter).units
        except DoesNotFit as error:
            bill.unfit.append(error.detail)
        except Invalid:
            # One whose template fails is not sent.
            continue
        else:
            bill.messages, bill.units = bill.messages + 1, bill.units + units


def _event_for(draft: Draft, person: Recipient) -> Event:
    _, own_data = draft.audience.data.get(person.user_id, (0, None))
    return draft.event.with_data(own_data).through(person.via)


def _reader(draft: Draft, user_id: str, stored: User | None) -> User:
    """As they would be once the event was stored."""
    given = draft.audience.profiles.get(user_id) or draft.audience.guests.get(user_id, {})
    before = stored.model_dump() if stored else {"data": {}}
    fields: dict[str, Any] = {**before, **given, "id": user_id}
    return User(**fields)
