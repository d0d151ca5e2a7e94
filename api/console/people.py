"""The list of people, and all that is known of one person."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Form, Query, Request, Response

from api.actions import channels, deliveries, timeline, topics
from api.actions import users as user_actions
from api.actions.digests import send_now
from api.actions.hosts import HostOut
from api.actions.preferences import preferences_of
from api.actions.suppressions import SuppressionOut
from api.audit import Audit
from api.console.choices import Choices
from api.console.forms import Fields
from api.console.hosts import Presence
from api.console.listing import headings, standing_of, with_subjects
from api.console.rendering import PAGE_SIZE, go_back, show
from api.console.session import LOOK, MANAGE
from api.console.tenant_filter import tenant_called
from api.console.times import viewer_zone
from api.deps import App, Now, Read, Write
from models.delivery import digests, suppressions
from models.events import notifications
from models.laptops import hosts
from models.operations import waiting
from models.people import addresses, channel_subscriptions, guests, tenant_choices, users
from rules.errors import NotFound
from rules.fields import Label, Name
from rules.types import BuiltIn

router = APIRouter()

LATEST = 8


@router.get("/people", dependencies=[LOOK])
async def show_people(request: Request, db: Read, cursor: Name | None = None) -> Response:
    return show(
        request, "people", page=await user_actions.list_page(db, cursor, PAGE_SIZE), cursor=cursor
    )


# The id is in the query, since a browser would rewrite a path that ends in an id such as "..".
@router.get("/person", dependencies=[LOOK])
async def show_person(
    request: Request,
    user_id: Annotated[Name, Query(alias="id")],
    app: App,
    now: Now,
    cursor: UUID | None = None,
    typed: Annotated[Label, Query(alias="tenant")] = "",
) -> Response:
    fields, tenant = Fields({"tenant": typed}), None
    async with app.database.connect() as db:
        with fields.checking():
            tenant = await tenant_called(db, fields)
        user, guest = await users.find(db, user_id), await guests.find(db, user_id)
        page = await timeline.of_user(app, db, user_id, cursor, LATEST, tenant)
        emails = await deliveries.list_page(db, user=user_id, tenant=tenant, limit=LATEST)
        coming = [] if cursor else await waiting.for_user(db, user_id, PAGE_SIZE, tenant)
        if not (user or guest or page.items or emails.items or coming or tenant):
            raise NotFound("there is no user with this id, and no event was addressed to it")
        rows = [await notifications.get(db, story.notification_id) for story in page.items]
    worded, awaited = await headings(app, rows, user_id), await headings(app, coming, user_id)
    async with app.database.connect() as db:
        stories = [
            (heading, await standing_of(db, heading, user_id), story.decisions)
            for heading, story in zip(worded, page.items, strict=True)
        ]
        theirs = await addresses.of_user(db, user_id)
        reaching = await channels.reaching(app, db, user) if user else []
        stops = await suppressions.of_user(db, user_id)
        if guest and await suppressions.among(db, BuiltIn.EMAIL, [guest.email]):
            stops.append(await suppressions.get(db, BuiltIn.EMAIL, guest.email))
        followed = await topics.of_user(db, user_id, None, PAGE_SIZE, tenant)
        # With a tenant, each is already as it stands there.
        mutes = [(topic.id, user_id) for topic in followed.items if topic.muted and not tenant]
        return show(
            request,
            "person",
            user_id=user_id,
            user=user,
            guest=guest,
            tenant=tenant,
            fields=fields,
            stories=stories,
            awaited=awaited,
            looked_at=waiting.MOST_EVENTS if await waiting.are_too_many(db) else None,
            choices=await Choices.of(db, [user_id], rows, viewer_zone(request), tenant),
            cursor=cursor,
            next=page.next,
            deliveries=await with_subjects(db, emails.items),
            preferences=await preferences_of(app, db, user, tenant, unlisted=True) if user else [],
            topics=followed,
            reach=await tenant_choices.reach_of_mutes(db, mutes),
            digests=await digests.waiting(db, user_id=user_id, tenant=tenant),
            laptops=list(map(HostOut.of, await hosts.list_page(db, user_id, 0, PAGE_SIZE))),
            presence=await Presence.read(db, now),
            addresses=theirs,
            subscriptions={
                name: await channel_subscriptions.of_user(db, user_id, name, tenant)
                for name in channels.in_use(app)
                if app.channels[name].does("clean_subscription")
            },
            testable=[name for name in reaching if name != BuiltIn.EMAIL],
            suppressions=list(map(SuppressionOut.of, stops)),
        )


@router.post("/person/digest", dependencies=[MANAGE])
async def send_digest(
    request: Request,
    user: Annotated[Name, Form()],
    key: Annotated[Label, Form()],
    db: Write,
    now: Now,
    audit: Audit,
) -> Response:
    await send_now(db, user, key, now, audit)
    return go_back(request, "The digest was queued. Deliveries, below, says how it goes.")


@router.post("/person/test", dependencies=[MANAGE])
async def send_test(
    request: Request,
    user: Annotated[Name, Form()],
    app: App,
    db: Write,
    now: Now,
    audit: Audit,
    channel: Annotated[Name, Form()] = BuiltIn.EMAIL,
) -> Response:
    await deliveries.send_test(app, db, user, channel, now, audit)
    what = "email" if channel == BuiltIn.EMAIL else "message"
    return go_back(request, f"A test {what} was queued. Deliveries, below, says how it goes.")
