"""Delivery records, retries, test sends and the providers' health."""

from dataclasses import asdict
from datetime import datetime
from typing import Self
from uuid import UUID

from pydantic import BaseModel, Field

from activities.services import Services
from api.actions import channels
from api.actions.audit import Auditor, given_values
from api.actions.suppressions import in_part
from api.paging import Page, split_page
from models.db import Db
from models.delivery import deliveries, providers
from models.people import users
from models.tables.email import Delivery
from models.tenants import tenants
from rules.errors import Conflict, Invalid
from rules.fields import Body, Instant, TenantId, UserId
from rules.retries import Status
from rules.types import BuiltIn


class DeliveryOut(BaseModel):
    id: UUID
    key: str = Field(examples=["daily:42:2026-10-04"])
    user: str
    notification_id: UUID | None
    tenant: str | None
    channel: str
    mode: str = Field(description="immediate, daily, weekly or test")
    status: Status
    attempts: int
    next_attempt_at: datetime | None
    resume_until: datetime | None = Field(
        description="A failed delivery goes on being tried by itself until then."
    )
    reason: str | None
    error: str | None
    provider: str
    provider_id: str | None
    created_at: datetime
    sent_at: datetime | None
    bounced_at: datetime | None

    @classmethod
    def of(cls, row: Delivery) -> Self:
        due = row.next_attempt_at if row.status == Status.PENDING else None
        return cls.model_validate(row.model_dump() | {"user": row.user_id, "next_attempt_at": due})


class RetryFilter(Body):
    user: UserId | None = None
    tenant: TenantId | None = None
    notification_id: UUID | None = None
    since: Instant | None = Field(default=None, description="Only deliveries created from then on.")


class Retried(BaseModel):
    retried: int


class ProviderOut(BaseModel):
    name: str = Field(examples=["primary"])
    channel: str
    held_since: datetime | None
    probe_at: datetime | None
    paused_until: datetime | None
    error: str | None = Field(
        description="Why it last failed. With no hold, it is untested since then."
    )


async def list_page(
    db: Db,
    *,
    user: str | None = None,
    status: Status | None = None,
    notification_id: UUID | None = None,
    channel: str | None = None,
    tenant: str | None = None,
    cursor: UUID | None = None,
    limit: int,
) -> Page[DeliveryOut]:
    found = await deliveries.list_page(
        db,
        user_id=user,
        status=status,
        notification_id=notification_id,
        channel=channel,
        tenant=tenant,
        before=cursor,
        limit=limit + 1,
    )
    rows, next_ = split_page(found, limit, lambda row: row.id)
    return Page(items=[DeliveryOut.of(row) for row in rows], next=next_)


async def send_test(
    app: Services, db: Db, user_id: str, name: str, now: datetime, audit: Auditor
) -> DeliveryOut:
    channel = channels.installed(app, name)
    if not (provider := next(iter(app.lanes[name].outlets), None)):
        raise Conflict(f"no {name} provider is set up: set {channel.setting}")
    user = await users.get(db, user_id)
    if name not in await channels.reaching(app, db, user):
        raise Invalid(f"this user has no {name} address", "user")
    what = "email" if name == BuiltIn.EMAIL else f"message by {name}"
    row = await deliveries.create_test(db, user_id, name, provider, now)
    await audit("delivery.tested", f"Sent a test {what} to {user_id}", row.id)
    return DeliveryOut.of(row)


async def retry_many(db: Db, which: RetryFilter, now: datetime, audit: Auditor) -> Retried:
    await tenants.named(db, which.tenant)
    count = await deliveries.retry_many(
        db,
        now,
        user_id=which.user,
        notification_id=which.notification_id,
        since=which.since,
        tenant=which.tenant,
    )
    matching = given_values(which) or "all"
    await audit("deliveries.retried", f"Retried failed deliveries ({matching}): {count:,}")
    return Retried(retried=count)


async def get(db: Db, delivery_id: UUID) -> DeliveryOut:
    return DeliveryOut.of(await deliveries.get(db, delivery_id))


async def retry(db: Db, delivery_id: UUID, now: datetime, audit: Auditor) -> DeliveryOut:
    row, lifted = await deliveries.retry(db, delivery_id, now)
    await audit("delivery.retried", f"Retried the delivery {row.id} to {row.user_id}", row.id)
    if lifted:
        summary = f"Lifted the suppression of {in_part(row.channel, lifted)}, by a retry"
        await audit("suppression.lifted", summary, lifted)
    return DeliveryOut.of(row)


async def list_providers(app: Services, db: Db) -> Page[ProviderOut]:
    await app.channels.notice_use(db)
    lanes = (lane for lane in app.lanes.values() if lane.name not in app.channels.idle)
    channel_of = {name: lane.name for lane in lanes for name in lane.outlets}
    health = await providers.health(db, list(channel_of))
    return Page(
        items=[ProviderOut(**asdict(health[name]), channel=on) for name, on in channel_of.items()]
    )
