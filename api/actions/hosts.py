"""Enrolled laptops, and what their toasts did."""

from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import BaseModel, Field

from api.actions.audit import Auditor
from api.paging import Page, split_page
from models.db import Db
from models.laptops import enrolment, hosts
from models.tables.hosts import Host
from rules.hosts import why_no_toasts


class HostOut(BaseModel, from_attributes=True):
    id: int
    source: str = Field(
        description="`fleet` if it was read from a Fleet server, else `enrolled`.",
        examples=["enrolled"],
    )
    fleet_id: int | None = Field(description="Its id in that Fleet server.")
    hardware_uuid: str
    hardware_serial: str = Field(
        description="Empty if the agent could not read one.", examples=["C02XK1ABJG5H"]
    )
    hostname: str
    platform: str
    owner: str | None
    owner_by_hand: bool = Field(description="Whether an operator set or cleared the owner.")
    agent: str | None = Field(description="`tocsin-agent` or `orbit`. Null until it is known.")
    conflict: str | None = Field(
        description="`duplicate`, `copied` or `contested`, if another machine was taken for it."
    )
    no_toasts_reason: str | None = Field(
        description="Why it shows no toasts: `not_a_mac`, `scripts_disabled` or `host_contested`."
    )
    scripts_enabled: bool
    seen_at: datetime = Field(description="Its last poll, or the last sync that found it online.")

    @classmethod
    def of(cls, host: Host) -> "HostOut":
        source = "enrolled" if host.fleet_id is None else "fleet"
        derived = {"source": source, "no_toasts_reason": why_no_toasts(host)}
        return cls.model_validate(host.model_dump() | derived)


class Activity(BaseModel, from_attributes=True):
    id: int
    created_at: datetime
    kind: str
    notification_uuid: UUID
    execution_id: UUID | None
    text: str


async def list_page(
    db: Db,
    cursor: int | None,
    limit: int,
    *,
    owner: str | None = None,
    **filters: Any,
) -> Page[HostOut]:
    found = await hosts.list_page(db, owner, cursor or 0, limit + 1, **filters)
    rows, next_ = split_page(found, limit, lambda host: host.id)
    return Page(items=[HostOut.of(host) for host in rows], next=next_)


async def list_activities(db: Db, host_id: int, cursor: int | None, limit: int) -> Page[Activity]:
    found = await hosts.activities(db, host_id, cursor, limit + 1)
    rows, next_ = split_page(found, limit, lambda entry: entry.id)
    return Page(items=[Activity.model_validate(entry) for entry in rows], next=next_)


async def set_owner(db: Db, host_id: int, owner: str | None, audit: Auditor) -> HostOut:
    host = await hosts.change(db, host_id, {"owner": owner})
    await audit("host.changed", f"Set the owner of {host.hostname} to {owner or 'nobody'}", host.id)
    return HostOut.of(host)


async def settle(db: Db, host_id: int) -> Host:
    await enrolment.settle(db, host_id)
    return await hosts.get(db, host_id)
