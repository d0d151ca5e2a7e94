"""The addresses that nothing is sent to."""

from contextlib import suppress
from datetime import datetime
from typing import Self
from uuid import UUID

from pydantic import BaseModel, Field

from activities.services import Services
from api.actions import channels
from api.actions.audit import Auditor
from api.paging import Page, split_page
from models.db import Db
from models.delivery import suppressions
from models.tables.email import Suppression
from rules.errors import Invalid
from rules.people import address_for
from rules.reasons import Reason, explain
from rules.types import BuiltIn


class SuppressionOut(BaseModel):
    address: str
    channel: str
    reason: str = Field(examples=[Reason.BOUNCED])
    explanation: str | None
    delivery_id: UUID | None
    created_at: datetime

    @classmethod
    def of(cls, row: Suppression) -> Self:
        return cls(**row.model_dump(), explanation=explain(row.reason, row.channel))


def in_part(channel: str, address: str) -> str:
    """For the audit log, which outlives the person and so keeps no whole address."""
    if channel == BuiltIn.EMAIL:
        return f"{address[0]}… at {address.rpartition('@')[2]}"
    return f"an address on {channel}"


def _cleaned(app: Services, name: str, text: str) -> str:
    return address_for(channels.installed(app, name), text, "address")


async def list_page(
    app: Services, db: Db, channel: str, prefix: str, cursor: str, limit: int
) -> Page[SuppressionOut]:
    installed = channels.installed(app, channel)
    with suppress(Invalid):
        prefix = address_for(installed, prefix, "prefix")
    found = await suppressions.list_page(db, channel, prefix.strip(), cursor, limit + 1)
    rows, next_ = split_page(found, limit, lambda row: row.address)
    return Page(items=[SuppressionOut.of(row) for row in rows], next=next_)


async def add(
    app: Services, db: Db, channel: str, text: str, now: datetime, audit: Auditor
) -> SuppressionOut:
    address = _cleaned(app, channel, text)
    await suppressions.add(db, address, Reason.OPERATOR, None, now, channel)
    await audit("suppression.added", f"Suppressed {in_part(channel, address)}", address)
    return SuppressionOut.of(await suppressions.get(db, channel, address))


async def lift(app: Services, db: Db, channel: str, text: str, audit: Auditor) -> None:
    """It takes the address as the list has it, or as it would be given for a user."""
    channels.installed(app, channel)
    listed = await suppressions.among(db, channel, [text])
    address = text if listed else _cleaned(app, channel, text)
    await suppressions.lift(db, channel, address)
    await audit(
        "suppression.lifted", f"Lifted the suppression of {in_part(channel, address)}", address
    )
