"""The browsers and phones that have asked for a channel's messages, several for each user.

Tenants that share a site share its subscription, so each is turned on for each tenant apart.
"""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any
from uuid import UUID

from models.db import Db, as_json
from models.people import users
from models.sealed import vault_of
from models.tenants import tenants
from rules.ids import new_id
from rules.vault import all_readable

# For each user, channel and tenant. One more takes the place of the one renewed longest ago.
MOST = 20
_THEIRS = "channel_subscriptions WHERE user_id = %(user)s AND channel = %(channel)s"
_FOR_TENANT = "tenants ? %(tenant)s"
_LISTED = "id, label, coalesce((tenants->>%(tenant)s)::timestamptz, created_at) AS created_at"


@dataclass(frozen=True, slots=True)
class Listed:
    id: UUID
    label: str
    created_at: datetime


@dataclass(frozen=True, slots=True)
class Subscribed:
    id: UUID
    general: bool
    tenants: dict[str, str]

    def takes(self, tenant: str | None) -> bool:
        return self.general or tenant in self.tenants


async def save(
    db: Db,
    user_id: str,
    channel: str,
    identity: str,
    label: str,
    details: dict[str, Any],
    now: datetime,
    tenant: str | None = None,
) -> Listed:
    """One that another user had gets a new id, so that nothing that waited for them goes to it."""
    await tenants.named(db, tenant)
    names = {"user": user_id, "channel": channel, "tenant": tenant}
    await users.hold(db, user_id)
    [saved] = await db.all(
        Listed,
        f"""
        INSERT INTO channel_subscriptions AS was
            (id, user_id, channel, digest, label, details, created_at, renewed_at, general, tenants)
        VALUES (
            %(id)s, %(user)s, %(channel)s, %(digest)s, %(label)s, %(details)s, %(now)s, %(now)s,
            %(tenant)s::text IS NULL, %(tenants)s
        ) ON CONFLICT (digest) DO UPDATE SET
            id = CASE WHEN was.user_id = %(user)s THEN was.id ELSE excluded.id END,
            created_at = CASE WHEN was.user_id = %(user)s THEN was.created_at ELSE %(now)s END,
            general = excluded.general OR (was.user_id = %(user)s AND was.general),
            tenants = excluded.tenants
                || CASE WHEN was.user_id = %(user)s THEN was.tenants ELSE '{{}}' END,
            user_id = %(user)s, label = %(label)s, details = %(details)s, renewed_at = %(now)s
        RETURNING {_LISTED}
        """,
        tenants=as_json({tenant: now} if tenant else {}),
        id=new_id(),
        digest=_digest(channel, identity),
        label=label,
        details=vault_of(db).seal(as_json(details)),
        now=now,
        **names,
    )
    rivals = f"{_THEIRS} AND {_FOR_TENANT if tenant else 'general'}"
    stale = f"SELECT id FROM {rivals} ORDER BY renewed_at DESC, id DESC OFFSET {MOST}"
    await _turn_off(db, stale, **names)
    return saved


async def of_user(db: Db, user_id: str, channel: str, tenant: str | None = None) -> list[Listed]:
    """Newest first. With a tenant, those that were turned on for it."""
    query = f"SELECT {_LISTED} FROM {_THEIRS} AND {_FOR_TENANT if tenant else 'true'}"
    names = {"user": user_id, "channel": channel, "tenant": tenant}
    return await db.all(Listed, f"{query} ORDER BY id DESC", **names)


async def is_theirs(db: Db, user_id: str, channel: str, id_: UUID | None) -> bool:
    query = f"SELECT FROM {_THEIRS} AND id = %(id)s"
    return bool(id_ and await db.run(query, user=user_id, channel=channel, id=id_))


async def of_users(db: Db, user_ids: list[str]) -> dict[str, dict[str, list[Subscribed]]]:
    """By user and channel."""
    found: dict[str, dict[str, list[Subscribed]]] = defaultdict(lambda: defaultdict(list))
    for user_id, channel, *row in await db.tuples(
        """
        SELECT s.user_id, s.channel, s.id, s.general, s.tenants
        FROM json_array_elements_text(%(users)s) AS wanted(id), LATERAL (
            SELECT * FROM channel_subscriptions WHERE user_id = wanted.id ORDER BY id
        ) s
        """,
        users=as_json(user_ids),
    ):
        found[user_id][channel].append(Subscribed(*row))
    return found


async def details(db: Db, ids: list[UUID]) -> dict[UUID, dict[str, Any]]:
    query = "SELECT id, details FROM channel_subscriptions WHERE id = ANY(%(ids)s)"
    opened = {id_: vault_of(db).open(sealed) for id_, sealed in await db.tuples(query, ids=ids)}
    if not all_readable(*opened.values()):
        raise ValueError("a subscription needs an earlier secret: add it to TOCSIN_OLD_SECRETS")
    return {id_: json.loads(text) for id_, text in opened.items()}


async def remove(
    db: Db, user_id: str, channel: str, only: UUID | None = None, tenant: str | None = None
) -> None:
    """With a tenant, they stay for whatever else they were turned on for."""
    which = f"{_THEIRS} AND id = coalesce(%(only)s, id)"
    names = {"user": user_id, "channel": channel, "only": only, "tenant": tenant}
    if tenant:
        await _turn_off(db, f"SELECT id FROM {which}", **names)
    else:
        await db.run(f"DELETE FROM {which}", **names)


async def remove_everyones(db: Db, channel: str) -> int:
    query = "DELETE FROM channel_subscriptions WHERE channel = %(channel)s"
    return await db.run(query, channel=channel)


async def leave_tenant(db: Db, tenant: str, most: int) -> bool:
    """Turns some off for a tenant that is being deleted. False if none was left."""
    some = f"SELECT id FROM channel_subscriptions WHERE {_FOR_TENANT} LIMIT {most}"
    return await _turn_off(db, some, tenant=tenant)


async def _turn_off(db: Db, ids: str, **params: Any) -> bool:
    """For the `tenant` among the parameters, or in general. One left on for nothing goes."""
    change = "tenants = tenants - %(tenant)s" if params["tenant"] else "general = false"
    query = f"UPDATE channel_subscriptions SET {change} WHERE id = ANY(ARRAY({ids})) RETURNING id"
    if changed := await db.values(query, **params):
        unused = "id = ANY(%(ids)s) AND NOT general AND tenants = '{}'"
        await db.run(f"DELETE FROM channel_subscriptions WHERE {unused}", ids=changed)
    return bool(changed)


async def end(db: Db, channel: str, identity: str) -> None:
    query = "DELETE FROM channel_subscriptions WHERE digest = %(digest)s"
    await db.run(query, digest=_digest(channel, identity))


async def replace(
    db: Db, channel: str, was: str, identity: str, details: dict[str, Any], now: datetime
) -> bool:
    """Whether the new identity is subscribed now. What waited for the old one goes to it."""
    digests = {"old": _digest(channel, was), "new": _digest(channel, identity)}
    await db.run(
        """
        UPDATE channel_subscriptions
        SET digest = %(new)s, details = %(details)s, renewed_at = %(now)s
        WHERE digest = %(old)s
          AND NOT EXISTS (SELECT FROM channel_subscriptions WHERE digest = %(new)s)
        """,
        details=vault_of(db).seal(as_json(details)),
        now=now,
        **digests,
    )
    return bool(await db.run("SELECT FROM channel_subscriptions WHERE digest = %(new)s", **digests))


def _digest(channel: str, identity: str) -> bytes:
    return sha256(f"{channel} {identity}".encode()).digest()
