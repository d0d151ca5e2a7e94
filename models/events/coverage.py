"""Who acted on an event, who saw it, who was only sent it, and who was not reached."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from models.db import Db, as_json
from models.people.choices import SILENCED_BY
from models.people.guests import PEOPLE
from rules.coverage import Facts, Obstacle, Reach, obstacles
from rules.events import Event
from rules.routes import steps_of

# Subqueries rather than joins: a fan-out fills these tables faster than their statistics follow,
# and a subquery is an index probe whatever the planner believes.
_SENT = """(
    SELECT i.channel = 'email' AS is_email,
           (SELECT sent_at FROM deliveries WHERE id = i.delivery_id AND bounced_at IS NULL) AS at
    FROM email_items i
    WHERE i.notification_id = r.notification_id AND i.user_id = r.user_id
      AND i.dropped IS NULL AND NOT i.counted OFFSET 0
) sent"""
# A mute stopped it on its way. That is no status of `Reach`, so they are not counted or listed.
_MUTED_SINCE = """r.via > 0 AND EXISTS (
    SELECT FROM timeline
    WHERE notification_id = r.notification_id AND user_id = r.user_id AND reason = 'muted' OFFSET 0
)"""
_STATUS = f"""CASE
    WHEN r.acted_at IS NOT NULL THEN 'acted'
    WHEN r.seen_at IS NOT NULL THEN 'seen'
    ELSE CASE (SELECT bool_or(is_email) FROM {_SENT} WHERE at IS NOT NULL)
        WHEN true THEN 'emailed' WHEN false THEN 'sent'
        ELSE CASE WHEN {_MUTED_SINCE} THEN 'muted' ELSE 'not_reached' END END
    END"""
# The others were never meant to get it.
_AUDIENCE = """receipts r WHERE r.notification_id = %(id)s
    AND (r.left_out IS NULL OR r.left_out NOT IN ('actor', 'excluded', 'muted'))"""
# These have an index, so that a few of them are found at once among any number.
_REACTED = {
    Reach.ACTED: "r.acted_at IS NOT NULL",
    Reach.SEEN: "r.seen_at IS NOT NULL AND r.acted_at IS NULL",
}


@dataclass(slots=True)
class Person:
    user: str
    name: str | None
    email: str | None
    status: Reach
    emailed_at: datetime | None
    sent_at: datetime | None
    seen_at: datetime | None
    acted_at: datetime | None
    action: str | None
    snoozes: int
    snoozed_until: datetime | None
    # One for each channel, for a person who was not reached.
    reasons: list[Obstacle] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Replies:
    # How many people gave each answer, in the type's order.
    answers: dict[str, int]
    # How many have a snooze under way.
    snoozed: int


def _first(who: str = "true") -> str:
    return f"(SELECT * FROM {_AUDIENCE} AND {who} ORDER BY user_id LIMIT %(among)s) r"


async def totals(db: Db, notification_id: UUID, among: int | None = None) -> dict[Reach, int]:
    """`among` stops at so many who acted and who saw it, and has the rest from so many people."""
    names = {"id": notification_id, "among": among}
    query = f"SELECT {_STATUS}, count(*) FROM {_first()} GROUP BY 1"
    counted = dict(await db.tuples(query, **names))
    for status, who in _REACTED.items() if among else ():
        counted[status] = await db.value(f"SELECT count(*) FROM {_first(who)}", **names)
    return {status: counted.get(status, 0) for status in Reach}


async def replies(db: Db, event: Event, among: int | None = None) -> Replies:
    """`among` stops at so many answers, and at so many snoozes."""
    names = {"id": event.id, "among": among}
    given = await db.tuples(
        f"SELECT action, count(*) FROM {_first(_REACTED[Reach.ACTED])} GROUP BY 1", **names
    )
    snoozed = await db.value(
        f"""
        SELECT count(*) FROM (
            SELECT FROM {_AUDIENCE} AND snoozed_until IS NOT NULL AND left_out IS NULL
            LIMIT %(among)s
        ) bounded
        """,
        **names,
    )
    return Replies(dict.fromkeys(event.spec.answers, 0) | dict(given), snoozed)


async def is_larger(db: Db, notification_id: UUID, than: int) -> bool:
    query = f"SELECT true FROM {_AUDIENCE} ORDER BY user_id OFFSET %(than)s LIMIT 1"
    return bool(await db.value(query, id=notification_id, than=than))


async def people(
    db: Db,
    event: Event,
    statuses: Collection[Reach],
    after: str,
    limit: int,
    *,
    withdrawn: bool,
    only: str | None = None,
) -> list[Person]:
    """The next page in the order of user ids. With no `statuses`, everyone.

    With `only`, it looks at that user alone.
    """
    indexed = " OR ".join(_REACTED.get(status, "true") for status in statuses or Reach)
    # The inner OFFSET keeps the walk in the index's order, so that it stops when the page is full.
    rows = await db.tuples(
        f"""
        SELECT r.user_id, u.name, u.email, r.status, first.emailed_at, first.sent_at,
               r.seen_at, r.acted_at, r.action, r.snoozes,
               CASE WHEN r.left_out IS NULL THEN r.snoozed_until END
        FROM (
            SELECT * FROM (
                SELECT r.*, {_STATUS} AS status FROM {_AUDIENCE} AND r.user_id > %(after)s
                  AND (%(only)s::text IS NULL OR r.user_id = %(only)s) AND ({indexed})
                ORDER BY r.user_id OFFSET 0
            ) everyone WHERE status = ANY(%(statuses)s) ORDER BY user_id LIMIT %(limit)s
        ) r
        LEFT JOIN LATERAL (
            SELECT name, email FROM {PEOPLE} anyone
            WHERE id = r.user_id AND r.left_out IS DISTINCT FROM 'user_deleted' LIMIT 1
        ) u ON true
        CROSS JOIN LATERAL (
            SELECT min(at) FILTER (WHERE is_email) AS emailed_at,
                   min(at) FILTER (WHERE NOT is_email) AS sent_at
            FROM {_SENT}
        ) first
        ORDER BY r.user_id
        """,
        id=event.id,
        statuses=[str(status) for status in statuses or Reach],
        after=after,
        limit=limit,
        only=only,
    )
    page = [
        Person(id_, name, email, Reach(status), *rest) for id_, name, email, status, *rest in rows
    ]
    if unreached := [person for person in page if person.status is Reach.NOT_REACHED]:
        channels = list(dict.fromkeys(step.channel for step in steps_of(event)))
        facts = await _facts(db, event.id, [person.user for person in unreached])
        for person, known in zip(unreached, facts, strict=True):
            person.reasons = obstacles(known, channels, withdrawn=withdrawn)
    return page


async def _facts(db: Db, notification_id: UUID, user_ids: list[str]) -> list[Facts]:
    """In the order given. A message that was tried says more than a later one that was dropped."""
    return await db.all(
        Facts,
        f"""
        SELECT r.left_out, r.inbox_at IS NOT NULL AS in_inbox, r.denied, planned.messages,
               (SELECT {SILENCED_BY} FROM notifications n WHERE n.id = %(id)s) AS silenced_by,
               ARRAY(SELECT json_build_array(channel, event, reason) FROM (
                    SELECT DISTINCT ON (channel, laptop) *,
                           CASE WHEN channel = 'toast' THEN detail END AS laptop
                    FROM timeline WHERE notification_id = %(id)s AND user_id = wanted.user_id
                      -- These say only that an earlier message is still under way.
                      AND coalesce(reason, '') NOT IN ('already_queued', 'toast_waiting')
                    -- A bounce can be reported before its send is recorded.
                    ORDER BY channel, laptop, event = 'bounced' DESC, id DESC
               ) latest ORDER BY id DESC) AS latest
        FROM json_array_elements_text(%(users)s) WITH ORDINALITY AS wanted(user_id, place)
        LEFT JOIN LATERAL (
            SELECT * FROM receipts
            WHERE notification_id = %(id)s AND user_id = wanted.user_id LIMIT 1
        ) r ON true
        LEFT JOIN LATERAL (
            SELECT json_object_agg(channel, json_build_array(status, reason)) AS messages FROM (
            SELECT DISTINCT ON (i.channel) i.channel, CASE
                    WHEN i.dropped IS NOT NULL THEN 'skipped'
                    WHEN d.bounced_at IS NOT NULL THEN 'bounced'
                    WHEN d.status = 'sent' AND i.counted THEN 'counted'
                    WHEN d.status = 'failed' AND d.runner IS NOT NULL THEN 'pending'
                    ELSE coalesce(d.status, 'pending') END AS status,
                   CASE WHEN d.bounced_at IS NULL THEN coalesce(
                       i.dropped,
                       CASE WHEN d.status = 'sent' AND i.counted THEN 'counted_not_listed' END,
                       d.reason, (SELECT mode FROM digests WHERE id = i.digest_id)
                   ) END AS reason
            FROM email_items i
            LEFT JOIN LATERAL (SELECT * FROM deliveries WHERE id = i.delivery_id LIMIT 1) d ON true
            WHERE i.notification_id = %(id)s AND i.user_id = wanted.user_id
            ORDER BY i.channel, i.dropped IS NULL DESC, i.number DESC
            ) foremost
        ) planned ON true
        ORDER BY wanted.place
        """,
        id=notification_id,
        users=as_json(user_ids),
    )
