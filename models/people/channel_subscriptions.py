"""The browsers and phones that have asked for a channel's messages, several for each user."""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any
from uuid import UUID

from models.db import Db, as_json
from models.sealed import vault_of
from rules.errors import NotFound
from rules.ids import new_id
from rules.vault import all_readable

# For each user and channel. One more takes the place of the one that was renewed longest ago.
MOST = 20
_THEIRS = "channel_subscriptions WHERE user_id = %(user)s AND channel = %(channel)s"


@dataclass(frozen=True, slots=True)
class Listed:
    id: UUID
    label: str
    created_at: datetime


async def save(
    db: Db,
    user_id: str,
    channel: str,
    identity: str,
    label: str,
    details: dict[str, Any],
    now: datetime,
) -> Listed:
    """One that another user had gets a new id, so that nothing that waited for them goes to it."""
    names = {"user": user_id, "channel": channel}
    if not await db.run("SELECT FROM users WHERE id = %(user)s FOR NO KEY UPDATE", **names):
        raise NotFound("there is no user with this id", "user")
    [saved] = await db.all(
        Listed,
        """
        INSERT INTO channel_subscriptions AS was
            (id, user_id, channel, digest, label, details, created_at, renewed_at)
        VALUES (%(id)s, %(user)s, %(channel)s, %(digest)s, %(label)s, %(details)s, %(now)s, %(now)s)
        ON CONFLICT (digest) DO UPDATE SET
            id = CASE WHEN was.user_id = %(user)s THEN was.id ELSE excluded.id END,
            created_at = CASE WHEN was.user_id = %(user)s THEN was.created_at ELSE %(now)s END,
            user_id = %(user)s, label = %(label)s, details = %(details)s, renewed_at = %(now)s
        RETURNING id, label, created_at
        """,
        id=new_id(),
        digest=_digest(channel, identity),
        label=label,
        details=vault_of(db).seal(as_json(details)),
        now=now,
        **names,
    )
    stale = f"SELECT id FROM {_THEIRS} ORDER BY renewed_at DESC, id DESC OFFSET {MOST}"
    await db.run(f"DELETE FROM channel_subscriptions WHERE id IN ({stale})", **names)
    return saved


async def of_user(db: Db, user_id: str, channel: str) -> list[Listed]:
    """Newest first."""
    query = f"SELECT id, label, created_at FROM {_THEIRS} ORDER BY id DESC"
    return await db.all(Listed, query, user=user_id, channel=channel)


async def of_users(db: Db, user_ids: list[str]) -> dict[str, dict[str, list[UUID]]]:
    """Their ids, by user and channel."""
    found: dict[str, dict[str, list[UUID]]] = defaultdict(lambda: defaultdict(list))
    for user_id, channel, id_ in await db.tuples(
        """
        SELECT s.user_id, s.channel, s.id
        FROM json_array_elements_text(%(users)s) AS wanted(id), LATERAL (
            SELECT * FROM channel_subscriptions WHERE user_id = wanted.id ORDER BY id
        ) s
        """,
        users=as_json(user_ids),
    ):
        found[user_id][channel].append(id_)
    return found


async def details(db: Db, ids: list[UUID]) -> dict[UUID, dict[str, Any]]:
    query = "SELECT id, details FROM channel_subscriptions WHERE id = ANY(%(ids)s)"
    opened = {id_: vault_of(db).open(sealed) for id_, sealed in await db.tuples(query, ids=ids)}
    if not all_readable(*opened.values()):
        raise ValueError("a subscription needs an earlier secret: add it to TOCSIN_OLD_SECRETS")
    return {id_: json.loads(text) for id_, text in opened.items()}


async def remove(db: Db, user_id: str, channel: str, only: UUID | None = None) -> None:
    query = f"DELETE FROM {_THEIRS} AND id = coalesce(%(only)s, id)"
    await db.run(query, user=user_id, channel=channel, only=only)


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
