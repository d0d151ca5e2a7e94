"""Finds events, newest first. Each filter has an index."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any
from uuid import UUID

from models.db import Db
from models.tables.events import Notification
from rules.ids import first_id_at

# An id tells when it was made, which is within this of its event's `created_at`.
_ID_DRIFT = timedelta(minutes=5)


class EventState(StrEnum):
    SCHEDULED = "scheduled"
    ROUTING = "routing"
    ROUTED = "routed"
    WITHDRAWN = "withdrawn"

    @classmethod
    def of(cls, row: Notification, now: datetime) -> "EventState":
        if row.step is None:
            return cls.WITHDRAWN if row.withdrawn_at else cls.ROUTED
        return cls.SCHEDULED if row.step == 0 and row.starts_at > now else cls.ROUTING


@dataclass(frozen=True, slots=True)
class Filter:
    type: str | None = None
    topic: str | None = None
    user: str | None = None
    actor: str | None = None
    group: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    state: EventState | None = None
    tenant: str | None = None


_IN_STATE = {
    EventState.SCHEDULED: "n.step = 0 AND n.starts_at > %(now)s",
    EventState.ROUTING: "n.step IS NOT NULL AND (n.step > 0 OR n.starts_at <= %(now)s)",
    EventState.ROUTED: "n.step IS NULL AND n.withdrawn_at IS NULL",
    EventState.WITHDRAWN: "n.withdrawn_at IS NOT NULL",
}
# Each counts if its value is given.
_BY_ID = {"before": "id < %(before)s", "first": "id >= %(first)s", "last": "id < %(last)s"}
_BY_ROW = {
    "type": "n.type = %(type)s",
    "tenant": "n.tenant = %(tenant)s",
    "topic": "n.topics <> '{}' AND n.topics @> ARRAY[%(topic)s::text]",
    "actor": "n.actor = %(actor)s",
    "group": "n.group_key = %(group)s",
    "since": "n.created_at >= %(since)s",
    "until": "n.created_at < %(until)s",
}


async def page(
    db: Db, only: Filter, before: UUID | None, limit: int, now: datetime
) -> list[Notification]:
    values: dict[str, Any] = {name: getattr(only, name) for name in _BY_ROW} | {
        "before": before,
        "first": only.since and first_id_at(only.since - _ID_DRIFT),
        "last": only.until and first_id_at(only.until + _ID_DRIFT),
    }
    by_id, by_row = (
        " AND ".join(test for name, test in tests.items() if values[name]) or "true"
        for tests in (_BY_ID, _BY_ROW)
    )
    by_row += f" AND {_IN_STATE[only.state]}" if only.state else ""
    query = f"SELECT * FROM notifications n WHERE {by_id} AND {by_row} ORDER BY id DESC"
    if only.user:
        # The timeline has the one index of a user's events in the order of their ids.
        query = f"""
            SELECT n.* FROM (
                SELECT DISTINCT id FROM (
                    SELECT notification_id AS id FROM timeline WHERE user_id = %(user)s
                ) entries WHERE {by_id} ORDER BY id DESC
            ) theirs, LATERAL (
                SELECT * FROM notifications n WHERE n.id = theirs.id AND {by_row} LIMIT 1
            ) n ORDER BY theirs.id DESC
        """
    return await db.all(
        Notification, f"{query} LIMIT %(limit)s", **values, user=only.user, limit=limit, now=now
    )
