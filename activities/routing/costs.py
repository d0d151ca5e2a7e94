"""What an event's messages would cost, on channels whose provider bills for each."""

from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from activities.services import Services
from activities.turns import turns
from channels.base import Letter, Notice, Person
from channels.sending import DoesNotFit
from channels.wording.events import buttons_for
from models.content import brands
from models.delivery.delivery_plans import Plan
from models.events.audience import Recipient
from models.events.posting import Draft
from models.people import users
from models.tables.people import User
from models.tenants import tenants
from rules.brand import Brand
from rules.content import words_for
from rules.errors import Invalid


@dataclass(slots=True)
class Bill:
    messages: int = 0
    units: int = 0
    # Why each of the others could not be written.
    unfit: list[str] = field(default_factory=list)


async def add_costs(
    services: Services,
    draft: Draft,
    plans: list[Plan],
    people: list[Recipient],
    bills: dict[str, Bill],
) -> None:
    """Each message is written as it would be sent, since a name or a language changes its size."""
    plans = [plan for plan in plans if not plan.dropped and services.channels[plan.channel].unit]
    if not plans:
        return
    async with services.database.connect() as db:
        known = await users.find_many(db, [plan.user_id for plan in plans])
        tenant = await tenants.named(db, draft.event.tenant)
        brand = await brands.in_effect(db, services.settings, tenant)
    vias = {person.user_id: person.via for person in people}
    for plan in plans:
        stored = known[plan.user_id].model_dump() if plan.user_id in known else {"data": {}}
        given = draft.audience.profiles.get(plan.user_id, {})
        fields: dict[str, Any] = {**stored, **given, "id": plan.user_id}
        user = User(**fields)
        bill = bills.setdefault(plan.channel, Bill())
        try:
            async with turns.take(frozenset([draft.event.type])):
                letter = _letter(services, draft, plan, user, vias[user.id], brand)
                units = services.channels[plan.channel].write(letter).units
        except DoesNotFit as error:
            bill.unfit.append(error.detail)
        except Invalid:
            # One whose template fails is not sent.
            continue
        else:
            bill.messages, bill.units = bill.messages + 1, bill.units + units


def _letter(
    services: Services, draft: Draft, plan: Plan, user: User, via: int | None, brand: Brand
) -> Letter:
    _, own_data = draft.audience.data.get(user.id, (0, None))
    event, default = (
        draft.event.with_data(own_data).through(via),
        services.settings.default_language,
    )
    words, handle = words_for(event, user, services.settings, plan.channel), uuid4()
    buttons = buttons_for(event.spec, words, user.language, default)
    link = services.links.confirm(handle, event.id, plan.channel) if event.spec.answers else None
    return Letter(
        id=uuid4(),
        key="",
        mode=plan.mode,
        user=Person(user.id, user.name, user.email, user.language, user.time_zone, user.data, {}),
        language=user.language or default,
        notices=[Notice.of(event, words, buttons, link)],
        more=0,
        types=frozenset([event.type]),
        optional=not (event.spec.mandatory or event.spec.transactional),
        link_handle=handle,
        brand=brand,
        transactional=event.spec.transactional,
        tenant=event.tenant,
    )
