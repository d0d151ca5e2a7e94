"""A user's inbox. The list and the count come from the same rows, so they cannot drift apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from models.db import Db, as_json
from models.people.choices import MUTED
from rules.errors import NotFound
from rules.tokens import Handle, InTenant

_NEWEST_FIRST = "inbox_at DESC, notification_id DESC"
_RECEIPTS = """
    FROM receipts r JOIN notifications n ON n.id = r.notification_id
    WHERE r.inbox_at IS NOT NULL AND n.withdrawn_at IS NULL
"""
# The receipts that make up the same item as `r`. The item is shown as the newest of them.
# Look at them once for each group: once for each receipt is quadratic.
_SIBLINGS = """
    FROM receipts s JOIN notifications sn ON sn.id = s.notification_id
    WHERE s.item_id = r.item_id AND sn.withdrawn_at IS NULL AND NOT s.denied
"""
# Of a receipt that a request names: to a tenant's token, another's event does not exist.
IN_TENANT = "(%(tenant)s::text IS NULL OR r.tenant = %(tenant)s)"


@dataclass(frozen=True, slots=True)
class Among:
    """Which events count, for the list, the count and a mark alike.

    Each field is the same for all the events of an item, so none splits a group.
    """

    types: Sequence[str] = ()
    group: str | None = None
    tenant: str | None = None

    @property
    def sql(self) -> str:
        """Only the conditions that are given, so that the planner can choose their index."""
        conditions = {
            "r.type = ANY(%(types)s)": self.types,
            # Before version 17, PostgreSQL gives up an index's order to test ANY within it.
            "r.type BETWEEN %(first_type)s AND %(last_type)s": self.types,
            "n.group_key = %(group)s": self.group,
            "r.tenant = %(tenant)s": self.tenant,
        }
        return " AND ".join(sql for sql, given in conditions.items() if given) or "true"

    @property
    def params(self) -> dict[str, Any]:
        return {
            "types": list(self.types),
            "first_type": min(self.types, default=None),
            "last_type": max(self.types, default=None),
            "group": self.group,
            "tenant": self.tenant,
        }


@dataclass(frozen=True, slots=True)
class Filter:
    """Which items a list has. An item is read or archived if its newest event is."""

    among: Among = Among()
    unread: bool | None = None
    archived: bool = False

    @property
    def sql(self) -> str:
        archived = "r.archived_at IS NOT NULL" if self.archived else "r.archived_at IS NULL"
        unread = {None: "true", True: "r.read_at IS NULL", False: "r.read_at IS NOT NULL"}
        return f"{archived} AND {unread[self.unread]} AND {self.among.sql}"


EVERY_EVENT = Among()
UNFILTERED = Filter()


def _unread_of(user: str, among: str = "true") -> str:
    return f"""
        SELECT alone + (
            SELECT count(*) FROM unnest(groups) r(item_id) WHERE (
                SELECT s.read_at IS NULL AND s.archived_at IS NULL {_SIBLINGS}
                ORDER BY {_NEWEST_FIRST} LIMIT 1
            )
        ) FROM (
            SELECT count(*) FILTER (WHERE n.group_key IS NULL) AS alone,
                   array_agg(DISTINCT r.item_id) FILTER (WHERE n.group_key IS NOT NULL) AS groups
            {_RECEIPTS} AND r.user_id = {user} AND {Filter(unread=True).sql} AND NOT r.denied
              AND {among}
        ) unread
    """


@dataclass(slots=True)
class InboxRow:
    id: UUID
    notification_id: UUID
    created_at: datetime
    read_at: datetime | None
    archived_at: datetime | None
    acted_at: datetime | None
    action: str | None
    snoozes: int
    snoozed_until: datetime | None
    denied: bool
    count: int
    others: int
    muted: bool


async def list_page(
    db: Db, user_id: str, before: UUID | None, limit: int, only: Filter = UNFILTERED
) -> list[InboxRow]:
    """Newest first, after the event `before`. Denied items come too, to be asked about again."""
    items: list[InboxRow] = []
    span = limit
    while True:
        found, before = await _items_in_span(db, user_id, only, before, span, limit - len(items))
        items += found
        if before is None or len(items) == limit:
            return items
        # Groups have folded the span into less than a page.
        span *= 8


async def _items_in_span(
    db: Db, user_id: str, only: Filter, before: UUID | None, span: int, limit: int
) -> tuple[list[InboxRow], UUID | None]:
    """The items among the next `span` receipts, and the last one's event if more may follow."""
    rows = await db.tuples(
        f"""
        WITH span AS (
            SELECT r.item_id, r.notification_id, r.inbox_at, r.read_at, r.archived_at, r.acted_at,
                   r.action, r.snoozes, r.snoozed_until, r.denied, r.user_id, r.via,
                   n.group_key IS NOT NULL AS grouped,
                   CASE WHEN r.denied THEN r.notification_id ELSE r.item_id END AS entry
            {_RECEIPTS} AND r.user_id = %(user)s AND {only.sql}
              AND (%(before)s::uuid IS NULL OR (r.inbox_at, r.notification_id) < ((
                  SELECT inbox_at FROM receipts r
                  WHERE notification_id = %(before)s AND user_id = %(user)s AND {IN_TENANT}
              ), %(before)s))
            ORDER BY {_NEWEST_FIRST} LIMIT %(span)s
        ), shown AS (
            SELECT * FROM (SELECT DISTINCT ON (entry) * FROM span ORDER BY entry, {_NEWEST_FIRST}) r
            WHERE NOT r.grouped OR NOT EXISTS (
                SELECT {_SIBLINGS}
                AND (s.inbox_at, s.notification_id) > (r.inbox_at, r.notification_id)
            )
            ORDER BY {_NEWEST_FIRST} LIMIT %(limit)s
        )
        SELECT edge.event, r.item_id, r.notification_id, r.inbox_at, r.read_at, r.archived_at,
               r.acted_at, r.action, r.snoozes, r.snoozed_until, r.denied,
               greatest(folded.events, 1), greatest(folded.actors - 1, 0),
               (SELECT {MUTED} FROM notifications n WHERE n.id = r.notification_id) IS TRUE
        FROM (
            SELECT (array_agg(notification_id ORDER BY {_NEWEST_FIRST}))[%(span)s] AS event
            FROM span
        ) edge LEFT JOIN shown r ON true, LATERAL (
            SELECT count(*) AS events, count(DISTINCT coalesce(sn.actor, sn.id::text)) AS actors
            {_SIBLINGS} AND s.archived_at IS NOT DISTINCT FROM r.archived_at
              AND r.grouped AND NOT r.denied
        ) folded
        ORDER BY {_NEWEST_FIRST}
        """,
        user=user_id,
        before=before,
        span=span,
        limit=limit,
        **only.among.params,
    )
    return [InboxRow(*item) for _, *item in rows if item[0]], rows[0][0]


async def unread(db: Db, user_id: str, among: Among = EVERY_EVENT) -> int:
    count: int = await db.value(_unread_of("%(user)s", among.sql), user=user_id, **among.params)
    return count


async def unread_by_handle(db: Db, user_ids: list[str]) -> dict[Handle, int]:
    """The same for many. A user who is gone is left out."""
    return dict(
        await db.tuples(
            f"SELECT u.handle, ({_unread_of('u.id')}) FROM users u WHERE u.id = ANY(%(users)s)",
            users=user_ids,
        )
    )


async def unread_in_tenants(db: Db, pairs: list[tuple[str, UUID]]) -> dict[Handle, int]:
    """For users' ids and tenants' handles. A pair is left out if either is gone."""
    rows = await db.tuples(
        f"""
        SELECT u.handle, t.handle, ({_unread_of("u.id", "r.tenant = t.id")})
        FROM json_array_elements(%(pairs)s) pair,
        LATERAL (SELECT * FROM users WHERE id = pair->>0 LIMIT 1) u,
        LATERAL (SELECT * FROM tenants WHERE handle = (pair->>1)::uuid AND NOT deleted LIMIT 1) t
        """,
        pairs=as_json(pairs),
    )
    return {InTenant(user, tenant): count for user, tenant, count in rows}


async def newest_event(
    db: Db, user_id: str, item_id: UUID, tenant: str | None, *, even_denied: bool = False
) -> UUID:
    """The event that an item shows."""
    found: UUID | None = await db.value(
        f"""
        SELECT r.notification_id FROM receipts r JOIN notifications n ON n.id = r.notification_id
        WHERE r.item_id = %(item)s AND r.user_id = %(user)s
          AND n.withdrawn_at IS NULL AND (%(even_denied)s OR NOT r.denied) AND {IN_TENANT}
        ORDER BY {_NEWEST_FIRST} LIMIT 1
        """,
        user=user_id,
        item=item_id,
        even_denied=even_denied,
        tenant=tenant,
    )
    if found is None:
        raise NotFound("this user's inbox has no such item", "item")
    return found
