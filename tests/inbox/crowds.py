"""Inboxes that are too large to post event by event."""

FILL = """
    WITH events AS (
        INSERT INTO notifications (
            id, type, version_id, data, group_key, created_at, starts_at, step, tenant
        )
        SELECT gen_random_uuid(), key, version_id, '{"who": "Bo"}', %(group)s::text, at, at, NULL,
               %(tenant)s::text
        FROM types, generate_series(1, %(count)s) n,
             LATERAL (SELECT now() - n * %(apart)s * interval '1 microsecond' AS at) moment
        WHERE key = %(type)s
        RETURNING *
    )
    INSERT INTO receipts (notification_id, user_id, item_id, inbox_at, type, tenant)
    SELECT id, %(user)s::text, coalesce(md5(%(user)s || group_key)::uuid, id), starts_at,
           type, tenant
    FROM events ORDER BY starts_at, id
"""


async def fill(db, user, count, group=None, apart=1, key="comment", tenant=None):
    """Events of one type, `apart` microseconds from each other."""
    await db.run(FILL, user=user, count=count, group=group, apart=apart, type=key, tenant=tenant)
