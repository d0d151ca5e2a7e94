"""Delivery records, retries and test sends."""

from uuid import UUID

from fastapi import APIRouter
from pydantic import Field

from api.actions import channels, deliveries
from api.actions.channels import ChannelOut
from api.actions.deliveries import DeliveryOut, ProviderOut, Retried, RetryFilter
from api.audit import Audit
from api.auth import ADMIN, READ
from api.deps import App, Now, Read, Write
from api.paging import Limit, Page
from api.problems import refusals
from models.tenants import tenants
from rules.fields import Body, Key, Name, UserId
from rules.retries import Status
from rules.types import BuiltIn

router = APIRouter(tags=["Deliveries"])


class TestSend(Body):
    user: UserId = Field(examples=["42"])
    channel: Name = BuiltIn.EMAIL.value


@router.get("/v1/deliveries", dependencies=[READ])
async def list_deliveries(
    app: App,
    db: Read,
    user: Name | None = None,
    status: Status | None = None,
    notification_id: UUID | None = None,
    channel: Name | None = None,
    tenant: Key | None = None,
    cursor: UUID | None = None,
    limit: Limit = 100,
) -> Page[DeliveryOut]:
    """Newest first."""
    if channel:
        channels.installed(app, channel)
    await tenants.named(db, tenant)
    return await deliveries.list_page(
        db,
        user=user,
        status=status,
        notification_id=notification_id,
        channel=channel,
        tenant=tenant,
        cursor=cursor,
        limit=limit,
    )


@router.post(
    "/v1/deliveries/test",
    status_code=202,
    dependencies=[ADMIN],
    responses=refusals(
        {
            404: "There is no such user.",
            409: "The channel is not set up, or the address is suppressed.",
        }
    ),
)
async def send_test_email(
    test: TestSend, app: App, db: Write, now: Now, audit: Audit
) -> DeliveryOut:
    """Sends a user a test, by email or on `channel`, whatever their preferences are."""
    return await deliveries.send_test(app, db, test.user, test.channel, now, audit)


@router.post("/v1/deliveries/retry", status_code=202, dependencies=[ADMIN])
async def retry_deliveries(
    db: Write, now: Now, audit: Audit, which: RetryFilter | None = None
) -> Retried:
    """Retries every failed delivery that matches, at a safe rate, bar suppressed addresses."""
    return await deliveries.retry_many(db, which or RetryFilter(), now, audit)


@router.get("/v1/deliveries/{delivery_id:uuid}", dependencies=[READ])
async def get_delivery(delivery_id: UUID, db: Read) -> DeliveryOut:
    """One message, with its attempts and the reason for its status."""
    return await deliveries.get(db, delivery_id)


@router.post(
    "/v1/deliveries/{delivery_id}/retry",
    status_code=202,
    dependencies=[ADMIN],
    responses=refusals(
        {409: "The delivery has not failed, or its user's address is missing or suppressed."}
    ),
)
async def retry_delivery(delivery_id: UUID, db: Write, now: Now, audit: Audit) -> DeliveryOut:
    """Five more attempts for a failed delivery, with the same row, key and content."""
    return await deliveries.retry(db, delivery_id, now, audit)


@router.get("/v1/providers", dependencies=[READ])
async def list_providers(app: App, db: Read) -> Page[ProviderOut]:
    """Whether each provider is held or has asked for a pause."""
    return await deliveries.list_providers(app, db)


@router.get("/v1/channels", dependencies=[READ])
async def list_channels(app: App) -> Page[ChannelOut]:
    """The channels that are set up. The inbox and toasts need no setting, and are not listed."""
    return Page(items=channels.list_set_up(app))
