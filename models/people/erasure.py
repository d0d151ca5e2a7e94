"""Removes every trace of one user, while events fan out and emails go."""

import re
from collections import Counter
from datetime import UTC, datetime
from uuid import UUID

from models.content import hidden
from models.db import Db, as_json
from models.events import audience, fence
from models.laptops import event_toasts
from models.people import inbox_changes
from models.people.export import ADDRESSES
from models.runs.wakeups import wake
from models.tables.columns import folded_start
from rules.errors import Conflict
from rules.retries import Runner
from rules.runs import USER_ATTRIBUTE, Run, delivery_run, digest_run, public_user


class StillSending(Conflict):
    """A worker holds the address and has yet to record what it did with it."""


async def erase(db: Db, user_id: str) -> Counter[str]:
    """The rows removed or changed, by table. In a transaction, so that a refusal undoes it."""
    as_guest = await db.values(
        f"""
        SELECT id FROM guests WHERE {folded_start("email")} = ANY(ARRAY(
            SELECT address FROM ({ADDRESSES}) theirs(channel, address) WHERE channel = 'email'
        )) AND id <> %(id)s
        """,
        id=user_id,
    )
    erased = await _erase(db, user_id)
    for guest_id in as_guest:
        erased += await _erase(db, guest_id)
    return erased


async def _erase(db: Db, user_id: str) -> Counter[str]:
    erased = Counter[str]()
    # These may read many rows, so they come before the lock for which every fan-out waits.
    acting = await db.values("SELECT id FROM notifications WHERE actor = %(id)s", id=user_id)
    shared = await _shared_addresses(db, user_id)
    erased["audit_log"] = await _blank_in_audit_log(db, user_id, [pair[1] for pair in shared])

    # So does the wait for an import that has this user.
    await db.run("SELECT FROM users WHERE id = %(id)s FOR UPDATE", id=user_id)

    await fence.shut(db)
    erased["notifications"] = await db.run(
        "UPDATE notifications SET actor = NULL WHERE id = ANY(%(ids)s)", ids=acting
    )
    addresses = set(await db.tuples(ADDRESSES, id=user_id)) - set(shared)
    erased["users"] = await db.run("DELETE FROM users WHERE id = %(id)s", id=user_id)
    erased["guests"] = await db.run("DELETE FROM guests WHERE id = %(id)s", id=user_id)
    await db.run("DELETE FROM deleted_users WHERE id = %(id)s", id=user_id)
    erased["audience_pages"] = await audience.remove(db, user_id)
    erased["exclusions"] = await db.run("DELETE FROM exclusions WHERE user_id = %(id)s", id=user_id)
    events = await db.values(
        "SELECT notification_id FROM receipts WHERE user_id = %(id)s", id=user_id
    )
    ending: list[Run] = []
    # A digest or a recheck that this had to wait for may have left a new row, so look again.
    while removed := await _remove_rows(db, user_id, events, ending):
        erased += removed
    erased["suppressions"] += await db.run(
        """
        DELETE FROM suppressions WHERE (channel, address) IN (
            SELECT pair->>0, pair->>1 FROM json_array_elements(%(addresses)s) pair
        )
        """,
        addresses=as_json(list(addresses)),
    )
    await db.run(
        f"DELETE FROM wakeups WHERE attributes->>'{USER_ATTRIBUTE}' = %(id)s",
        id=public_user(user_id),
    )
    # They find no row and end. One that slept on would take the signals of a new user with this id.
    await wake(db, ending)
    await inbox_changes.announce_to_all_streams(db, user_id)
    await hidden.wipe_events(db, events, datetime.now(UTC))
    return +erased


async def erase_webhooks(db: Db, user_id: str) -> int:
    """After `erase` has committed, when no more can be made. It reads the whole table."""
    listed = await db.run(
        """
        UPDATE webhook_messages
        SET body = jsonb_set(body::jsonb, '{data,users}', (body::jsonb #> '{data,users}') - %(id)s)
        WHERE CASE WHEN type = 'notification.overdue'
            THEN body::jsonb #> '{data,users}' ? %(id)s END
        """,
        id=user_id,
    )
    return listed + await db.run(
        "DELETE FROM webhook_messages WHERE body::json #>> '{data,user}' = %(id)s", id=user_id
    )


async def _blank_in_audit_log(db: Db, user_id: str, shared: list[str]) -> int:
    """What an operator did stays on record, without to whom."""
    unlinked = await db.values(
        f"""
        UPDATE audit_log SET subject = NULL WHERE subject = ANY(ARRAY(
            SELECT md5(address) FROM ({ADDRESSES}) theirs(channel, address)
            WHERE address <> ALL(%(shared)s)
            UNION SELECT handle::text FROM users WHERE id = %(id)s
        )) RETURNING id
        """,
        id=user_id,
        shared=shared,
    )
    blanked = await db.values(
        """
        UPDATE audit_log SET summary = regexp_replace(summary, %(name)s, '[erased]', 'g')
        WHERE summary ~ %(name)s
          AND action !~ '^(key|policy|webhook|brand|layout|tenant)[.]'
          AND action !~ '^type[.](created|changed|deleted)'
        RETURNING id
        """,
        name=rf"(?<=[ :(]){re.escape(user_id)}(?=$|[ :,)])",
    )
    return len({*unlinked, *blanked})


async def _shared_addresses(db: Db, user_id: str) -> list[tuple[str, str]]:
    """Those of their suppressed addresses that another user has, for whom they stay suppressed."""
    return await db.tuples(
        f"""
        SELECT channel, address FROM suppressions s WHERE (channel, address) IN ({ADDRESSES})
          AND CASE WHEN channel = 'email'
            THEN EXISTS (SELECT FROM users WHERE lower(email) = s.address AND id <> %(id)s)
            ELSE EXISTS (
                SELECT FROM addresses a
                WHERE a.channel = s.channel AND lower(a.address) = s.address AND user_id <> %(id)s
            ) END
        """,
        id=user_id,
    )


async def _remove_rows(db: Db, user_id: str, events: list[UUID], ending: list[Run]) -> Counter[str]:
    removed = Counter[str]()
    names = {"id": user_id, "events": events}
    digests = await db.tuples(
        "DELETE FROM digests WHERE user_id = %(id)s RETURNING id, key, claimed_at", **names
    )
    ending += [digest_run(id_, key, user_id) for id_, key, claimed in digests if not claimed]
    removed["digests"] = len(digests)
    removed += await _remove_emails(db, user_id, ending)
    theirs = "notification_id = ANY(%(events)s) AND user_id = %(id)s"
    removed["end_user_notifications"], runs = await event_toasts.remove(db, theirs, **names)
    ending += runs
    for table in ("email_items", "receipts"):
        removed[table] = await db.run(f"DELETE FROM {table} WHERE {theirs}", **names)
    for table in ("timeline", "recipient_data"):
        removed[table] = await db.run(f"DELETE FROM {table} WHERE user_id = %(id)s", **names)
    return +removed


async def _remove_emails(db: Db, user_id: str, ending: list[Run]) -> Counter[str]:
    deliveries = await db.tuples(
        """
        DELETE FROM deliveries WHERE user_id = %(id)s
        RETURNING id, key, notification_id, runner, runner_id, leased_until > clock_timestamp()
        """,
        id=user_id,
    )
    for id_, key, event, runner, runner_id, is_sending in deliveries:
        if is_sending:
            raise StillSending(
                "a message to this user is being sent: nothing was erased, try again"
            )
        if runner == Runner.DELIVERY:
            ending.append(delivery_run(id_, key, user_id, event))
        elif runner == Runner.DIGEST:
            ending.append(digest_run(runner_id, key, user_id))
    ids = [row[0] for row in deliveries]
    messages = await db.run("DELETE FROM messages WHERE id = ANY(%(ids)s)", ids=ids)
    return Counter(deliveries=len(ids), messages=messages)
