"""An event's recipients, a page at a time, with the facts that decide their channels."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, time
from uuid import UUID

from models.db import Db, as_json, in_batches
from models.delivery import suppressions
from models.laptops import hosts
from models.people import addresses, channel_subscriptions
from models.people.channel_subscriptions import Subscribed
from models.people.choices import MUTED, chosen_by, mute_holds
from models.people.guests import PEOPLE
from rules.events import Event
from rules.preferences import TOPIC_MUTED, Chosen
from rules.routes import PlannedStep
from rules.toasts import HostFacts
from rules.topics import NAMED
from rules.types import BUILT_IN, BuiltIn

PAGE = 1000


@dataclass(slots=True)
class Recipient:
    user_id: str
    # None for an id that no user has.
    handle: UUID | None
    email: str | None
    language: str | None
    time_zone: str | None
    quiet_start: time | None
    quiet_end: time | None
    chosen: Chosen | None
    is_guest: bool = False
    # Their receipt, as the route changes it.
    left_out: str | None = None
    next_step: int = 0
    item_id: UUID | None = None
    inbox_at: datetime | None = None
    read: bool = False
    seen: bool = False
    acted: bool = False
    snoozed: bool = False
    # Known only as the event begins.
    via: int | None = None
    excluded: bool = False
    # Read only for a route that needs them.
    laptops: list[HostFacts] | None = None
    addresses: Mapping[str, str] | None = None
    subscriptions: Mapping[str, list[Subscribed]] | None = None
    suppressed_on: tuple[str, ...] = ()

    def address_on(self, channel: str) -> str | None:
        return self.email if channel == BuiltIn.EMAIL else (self.addresses or {}).get(channel)


@dataclass(slots=True)
class Addressed:
    """A run of an event's audience, before anything is known of its people."""

    # In the order of ids, each with their `via`.
    ids: dict[str, int]
    # Of about the same run of ids. Either may have some that are not in the audience.
    muted: set[str] = field(default_factory=set)
    excluded: set[str] = field(default_factory=set)


def _person(chosen: str) -> str:
    return f"""
        u.handle, u.email, u.language, u.time_zone, u.quiet_start, u.quiet_end, {chosen},
        u.guest_of IS NOT NULL
    """


async def store(db: Db, notification_id: UUID, user_ids: Iterable[str]) -> None:
    # Python's order of code points is the byte order of the user id columns.
    pages = in_batches(sorted(user_ids), PAGE)
    await db.insert(
        "audience_pages",
        "notification_id, last_user, user_ids",
        ({"notification_id": notification_id, "last_user": p[-1], "user_ids": p} for p in pages),
    )


async def exclude(db: Db, notification_id: UUID, user_ids: Iterable[str]) -> None:
    for ids in in_batches(sorted(user_ids)):
        rows = ({"notification_id": notification_id, "user_id": id_} for id_ in ids)
        await db.insert("exclusions", "notification_id, user_id", rows)


async def discard(db: Db, notification_ids: list[UUID]) -> None:
    if notification_ids:
        await db.run(
            """
            WITH excluded AS (DELETE FROM exclusions WHERE notification_id = ANY(%(ids)s))
            DELETE FROM audience_pages WHERE notification_id = ANY(%(ids)s)
            """,
            ids=notification_ids,
        )


async def remove(db: Db, user_id: str) -> int:
    """Takes an id out of every fan-out that is under way or to come. None may run meanwhile."""
    events = await db.values(
        "SELECT notification_id FROM audience_pages WHERE %(id)s = ANY(user_ids)", id=user_id
    )
    for event in events:
        # Paged anew, since a short page would be taken for the last.
        pages = await db.values(
            "DELETE FROM audience_pages WHERE notification_id = %(id)s RETURNING user_ids", id=event
        )
        await store(db, event, [other for page in pages for other in page if other != user_id])
    # A fan-out that has come exactly this far goes on from the recipient before.
    await db.run(
        """
        UPDATE notifications n SET after_user = coalesce((
            SELECT max(user_id) FROM receipts WHERE notification_id = n.id AND user_id < %(id)s
        ), '')
        WHERE after_user = %(id)s
          AND id IN (SELECT notification_id FROM receipts WHERE user_id = %(id)s)
        """,
        id=user_id,
    )
    return len(events)


async def addressed(db: Db, wanted: list[tuple[Event, str, int]]) -> list[Addressed]:
    """For each event, last user and limit: the next ids of `to` and the topics, each once."""
    in_run = "user_id > e.after AND user_id <= run.last"
    rows = await db.tuples(
        f"""
        SELECT run.ids, run.vias,
               ARRAY(SELECT muting.* FROM unnest(e.topics) AS t(topic), LATERAL (
                   SELECT user_id FROM mutes m
                   WHERE topic = t.topic AND {in_run} AND {mute_holds("e.tenant")} OFFSET 0
               ) muting),
               ARRAY(SELECT user_id FROM exclusions WHERE notification_id = e.id AND {in_run})
        FROM (
            SELECT (one->>0)::uuid AS id, ARRAY(SELECT json_array_elements_text(one->1)) AS topics,
                   (one->>2) COLLATE "C" AS after, (one->>3)::int AS most,
                   one->>4 AS tenant, place
            FROM json_array_elements(%(wanted)s) WITH ORDINALITY AS given(one, place) OFFSET 0
        ) e, LATERAL (
            SELECT json_agg(user_id) AS ids, json_agg(via) AS vias, max(user_id) AS last FROM (
                SELECT user_id, min(via) AS via FROM (
                    SELECT unnest(user_ids) COLLATE "C" AS user_id, {NAMED} AS via FROM (
                        SELECT user_ids FROM audience_pages
                        WHERE notification_id = e.id AND last_user > e.after
                        ORDER BY last_user LIMIT 2
                    ) pages
                    UNION ALL
                    SELECT user_id, via FROM unnest(e.topics) WITH ORDINALITY AS t(topic, via),
                    LATERAL (
                        SELECT user_id FROM subscriptions
                        WHERE topic = t.topic AND user_id > e.after ORDER BY user_id LIMIT e.most
                    ) watchers
                ) everyone WHERE user_id > e.after GROUP BY user_id ORDER BY user_id LIMIT e.most
            ) once
        ) run ORDER BY e.place
        """,
        wanted=as_json([(e.id, e.topics, after, most, e.tenant) for e, after, most in wanted]),
    )
    return [
        Addressed(dict(sorted(zip(ids or (), vias or (), strict=True))), set(muted), set(excluded))
        for ids, vias, muted, excluded in rows
    ]


async def newcomers(db: Db, wanted: list[tuple[Event, Addressed]]) -> list[list[Recipient]]:
    """For each event, these people, who have no receipt yet, in the order given.

    Someone who was deleted with the event on its way to them is left out, whoever has the id now.
    It is on its way to those in `to` once it is posted, and to a topic once it starts.
    """
    # LIMIT keeps the planner to one index probe for each id, whatever its statistics say.
    rows = await db.tuples(
        f"""
        SELECT e.place, wanted.user_id, {_person(chosen_by("u.id", "e.type", "e.tenant"))},
               CASE WHEN gone THEN 'user_deleted' END
        FROM (
            SELECT (one->>0)::uuid AS id, one->>1 AS type, one->2 AS user_ids,
                   one->>3 AS tenant, place
            FROM json_array_elements(%(wanted)s) WITH ORDINALITY AS given(one, place) OFFSET 0
        ) e
        CROSS JOIN json_array_elements_text(e.user_ids) WITH ORDINALITY AS wanted(user_id, place)
        LEFT JOIN LATERAL (
            SELECT (
                SELECT d.at > n.stored_at AND (
                    d.at > n.stored_at + (n.starts_at - n.created_at) OR (
                        SELECT d.id = ANY(user_ids) FROM audience_pages
                        WHERE notification_id = n.id AND last_user >= d.id
                        ORDER BY last_user LIMIT 1
                    )
                ) FROM notifications n WHERE n.id = e.id
            ) AS gone FROM deleted_users d WHERE d.id = wanted.user_id LIMIT 1
        ) deleted ON true
        LEFT JOIN LATERAL (
            SELECT * FROM {PEOPLE} anyone
            WHERE id = wanted.user_id AND gone IS NOT TRUE AND coalesce(guest_of, e.id) = e.id
            LIMIT 1
        ) u ON true
        ORDER BY e.place, wanted.place
        """,
        wanted=as_json([(e.id, e.type, list(run.ids), e.tenant) for e, run in wanted]),
    )
    found: list[list[Recipient]] = [[] for _ in wanted]
    for row in rows:
        found[row[0] - 1].append(Recipient(*row[1:]))
    for (event, run), people in zip(wanted, found, strict=True):
        for person in people if event.topics or run.excluded else ():
            person.via = run.ids[person.user_id] if event.topics else None
            person.excluded = person.user_id in run.excluded
            if person.user_id in run.muted and person.via != NAMED:
                person.chosen = {**(person.chosen or {}), TOPIC_MUTED: True}
    return found


async def holders(
    db: Db, notification_id: UUID, after: str, *, only: list[str] | None = None
) -> list[Recipient]:
    """The next page of those who were let in when the event began."""
    rows = await db.tuples(
        f"""
        SELECT r.user_id, {_person(chosen_by("u.id", "n.type", "n.tenant", MUTED))},
               NULL, r.next_step, r.item_id, r.inbox_at,
               coalesce(r.read_at, r.archived_at) IS NOT NULL, r.seen_at IS NOT NULL,
               r.acted_at IS NOT NULL, r.snoozed_until IS NOT NULL
        FROM (
            SELECT * FROM receipts
            WHERE notification_id = %(id)s AND user_id > %(after)s
              AND coalesce(left_out, 'user_deleted') = 'user_deleted'
              {"AND user_id = ANY(%(only)s)" if only else ""}
            ORDER BY user_id LIMIT %(page)s
        ) r
        LEFT JOIN LATERAL (
            SELECT * FROM {PEOPLE} anyone WHERE id = r.user_id AND r.left_out IS NULL LIMIT 1
        ) u ON true
        JOIN notifications n ON n.id = %(id)s
        ORDER BY r.user_id
        """,
        id=notification_id,
        after=after,
        only=only,
        page=PAGE,
    )
    return [Recipient(*row) for row in rows]


async def add_ways(db: Db, routed: list[tuple[list[PlannedStep], list[Recipient]]]) -> None:
    """Gives people their laptops and their addresses, where their event's steps call for them."""
    toasted, addressed = [], []
    for steps, people in routed:
        channels = {step.channel for step in steps}
        toasted += people if BuiltIn.TOAST in channels else []
        addressed += people if channels.difference(BUILT_IN) else []
    if toasted:
        laptops = await hosts.by_owner(db, [person.user_id for person in toasted])
        for person in toasted:
            person.laptops = laptops.get(person.user_id)
    if addressed:
        user_ids = list({person.user_id for person in addressed})
        found = await addresses.of_users(db, user_ids)
        subscribed = await channel_subscriptions.of_users(db, user_ids)
        for person in addressed:
            person.addresses = found.get(person.user_id)
            person.subscriptions = subscribed.get(person.user_id)


async def add_suppressions(db: Db, steps: list[PlannedStep], people: list[Recipient]) -> None:
    """After `add_ways`. A route's own steps do without, and meet these at their recheck."""
    for channel in {step.channel for step in steps} - {BuiltIn.INBOX, BuiltIn.TOAST}:
        addresses = [address for person in people if (address := person.address_on(channel))]
        suppressed = await suppressions.among(db, channel, addresses)
        for person in people:
            if person.address_on(channel) in suppressed:
                person.suppressed_on = (*person.suppressed_on, channel)


async def save_receipts(db: Db, receipts: list[tuple[Event, Recipient]]) -> None:
    await db.insert(
        "receipts",
        "notification_id, user_id, type, tenant, left_out, via, next_step, item_id, inbox_at",
        (
            {
                "notification_id": event.id,
                "user_id": person.user_id,
                "type": event.type,
                "tenant": event.tenant,
                "left_out": person.left_out,
                "via": person.via,
                "next_step": person.next_step,
                "item_id": person.item_id,
                "inbox_at": person.inbox_at,
            }
            for event, person in receipts
        ),
        """
        ON CONFLICT (notification_id, user_id) DO UPDATE
        SET next_step = excluded.next_step, item_id = excluded.item_id, inbox_at = excluded.inbox_at
        WHERE receipts.left_out IS NULL
        """,
    )
