"""Checks a new event, and stores it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

from models.content import attachments, hidden, layouts, recipient_data
from models.db import Db, as_json
from models.events import audience, timeline
from models.events.types import parse_spec
from models.people import guests, users
from models.runs.wakeups import wake
from models.sealed import vault_of
from models.tenants import tenants
from rules.content import Defaults
from rules.errors import Conflict, Invalid
from rules.events import Event, NewEvent
from rules.ids import new_id
from rules.reasons import Reason
from rules.recipients import Audience, read_audience
from rules.routes import check_expiry, deadline_of, steps_of
from rules.runs import SMALL_AUDIENCE, Rank, Run, notification_run
from rules.trials import try_templates


@dataclass(frozen=True, slots=True)
class Draft:
    """An event that has passed every check and is not stored."""

    event: Event
    version_id: UUID
    audience: Audience


async def draft(db: Db, new: NewEvent, defaults: Defaults, now: datetime) -> Draft:
    tenant = await tenants.named(db, new.tenant)
    found = await db.tuples(
        f"""
        SELECT v.id, v.spec::text, {layouts.version_for("v.spec->>'layout'", "%(layout)s::text")}
        FROM types t JOIN type_versions v ON v.id = t.version_id
        WHERE t.key = %(key)s AND NOT t.deleted FOR KEY SHARE OF t
        """,
        key=new.type,
        layout=tenant and tenant.layout,
    )
    if not found:
        raise Invalid(f"there is no type {new.type!r}: create it with PUT /v1/types/…", "type")
    [(version_id, stored, layout_id)] = found
    spec, starts_at = parse_spec(stored), max(new.send_at or now, now)
    check_expiry(starts_at, new.expires_at)
    if new.attachments and not spec.email:
        raise Invalid("only email carries files, and this type sends none", "attachments")
    event = Event(
        *(new_id(), new.type, spec, new.data, new.url, new.actor, new.group, starts_at),
        deadline=deadline_of(spec, starts_at, new.deadline),
        expires_at=new.expires_at,
        layout_id=layout_id,
        reply_to=new.reply_to,
        headers=new.headers or None,
        attached_bytes=sum(len(file.content) for file in new.attachments or ()) or None,
        topics=new.all_topics,
        tenant=new.tenant,
        tenant_name=(tenant.name or tenant.id) if tenant else None,
    )

    def check() -> Audience:
        named = read_audience(new.to or (), spec)
        named.excluded = set(new.exclude or ())
        try_templates(event, defaults, named)
        return named

    is_long = _is_large(new) or (new.describes_people and len(new.to or ()) > 1)
    named = await asyncio.to_thread(check) if is_long else check()
    return Draft(replace(event, personal=bool(named.data)), version_id, named)


async def accept(db: Db, new: NewEvent, key: str | None, defaults: Defaults, now: datetime) -> UUID:
    """Stores an event and has its workflow started. The same key gives the same id."""
    # A transactional event's is keyed, or a wiped code could be found from it by trying each.
    plain = new.fingerprint() if key else None
    fingerprints: Sequence[bytes | None] = (
        [plain, *vault_of(db).digests(plain)] if plain else [None, None]
    )
    # Before the checks: a repeat gets its id even if the type has changed since.
    if key and (earlier := await _posted_before(db, key, fingerprints)):
        return earlier
    checked = await draft(db, new, defaults, now)
    event, steps = checked.event.without_content(), steps_of(checked.event)
    alone = _is_large(new) or steps[0].at > event.starts_at
    row = {name: getattr(event, name) for name in _SAME_NAMES} | {
        "version_id": checked.version_id,
        "data": as_json(event.data),
        "headers": event.headers and as_json(event.headers),
        "group_key": event.group,
        "idempotency_key": key,
        "fingerprint": fingerprints[1 if event.hidden else 0],
        "created_at": now,
        "alone": alone,
    }
    if not await db.run(
        f"INSERT INTO notifications ({', '.join(row)})"
        f" VALUES ({', '.join(f'%({name})s' for name in row)})"
        " ON CONFLICT (idempotency_key) DO NOTHING",
        **row,
    ):
        return await accept(db, new, key, defaults, now)
    if event.hidden:
        await hidden.store(db, checked.event)
    await attachments.store(db, event.id, new.attachments or ())
    await _store_audience(db, event, checked.audience, defaults, now)
    if event.starts_at > now:
        until = f"until {event.starts_at:%Y-%m-%d %H:%M} UTC"
        entry = timeline.Entry(event.id, None, now, None, "waiting", Reason.SCHEDULED, until)
        await timeline.add(db, [entry])
    has_timer = steps[-1].at > now or event.deadline is not None
    await wake(db, [_first_run(event, needed=alone or has_timer)])
    return event.id


_SAME_NAMES = (
    *("id", "type", "url", "actor", "starts_at", "deadline", "expires_at"),
    *("layout_id", "reply_to", "attached_bytes", "personal", "topics", "tenant"),
)


def _is_large(new: NewEvent) -> bool:
    return len(new.to or ()) > SMALL_AUDIENCE


async def _store_audience(
    db: Db, event: Event, named: Audience, defaults: Defaults, now: datetime
) -> None:
    await audience.store(db, event.id, named.ids)
    await audience.exclude(db, event.id, named.excluded)
    await guests.store(db, event.id, named.guests)
    await recipient_data.store(db, event.id, named.data)
    if event.hidden:
        await hidden.pin_addresses(db, event.id, named.profiles)
    # Last, since the users that it changes stay locked until the commit.
    await users.save_profiles(db, named.profiles, defaults.language_zones, now)


def _first_run(event: Event, *, needed: bool) -> Run:
    """Unless it is `needed`, for a timer or its size, another run may do all of its work."""
    run = notification_run(event.id, event.type)
    if event.spec.goes_first:
        return replace(run, rank=Rank.URGENT, lane=event.type)
    if event.spec.access_url:
        return replace(run, lane=event.type)
    return replace(run, rank=Rank.USUAL if needed else Rank.LAST, lane="")


async def _posted_before(db: Db, key: str, fingerprints: Sequence[bytes | None]) -> UUID | None:
    found: list[tuple[UUID, bytes]] = await db.tuples(
        "SELECT id, fingerprint FROM notifications WHERE idempotency_key = %(key)s", key=key
    )
    if found and found[0][1] not in fingerprints:
        raise Conflict("this Idempotency-Key was used with another body", "Idempotency-Key")
    return found[0][0] if found else None
