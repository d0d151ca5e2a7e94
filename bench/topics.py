"""An event to three overlapping topics with mutes, against one topic with the same audience.

The type has the inbox alone, so this times the fan-out, which is all that topics change, and the
whole run takes under two minutes. `topics:2000` runs it with 2,000 people.
"""

import time

from bench.rig import Figure, Installation, Rig

PEOPLE = 100_000
TOPICS = ["thread", "project", "team"]

# Each person watches two of the three, and one in ten has muted one of them.
_FILL = """
    INSERT INTO subscriptions (topic, user_id)
    SELECT topic, id FROM users, unnest('{all,thread,project,team}'::text[]) WITH ORDINALITY
        AS t(topic, place)
    WHERE topic = 'all' OR substr(id, 2)::int % 3 <> place % 3;
    INSERT INTO mutes (topic, user_id, origin)
    SELECT ('{thread,project,team}'::text[])[substr(id, 2)::int % 3 + 1], id,
           jsonb_build_object('place', 'mute_link', 'at', now())
    FROM users WHERE substr(id, 2)::int % 10 = 0;
    ANALYZE subscriptions, mutes
"""


async def _seconds(tocsin: Installation, topics: list[str], reached: int) -> float:
    """Each event starts from empty tables, so that their order favours neither."""
    await tocsin.sql("TRUNCATE receipts, timeline")
    await tocsin.sql("CHECKPOINT")
    began = time.perf_counter()
    event = await tocsin.call("POST", "/v1/notifications", {"type": "news", "topics": topics})
    done = "SELECT step IS NULL FROM notifications WHERE id = %(id)s"
    await tocsin.until(done, id=event["id"])
    took = time.perf_counter() - began
    if (items := await tocsin.sql("SELECT count(inbox_at) FROM receipts")) != reached:
        raise AssertionError(f"{topics} reached {items:,} inboxes, and should reach {reached:,}")
    return took


async def measure(rig: Rig, size: str = str(PEOPLE)) -> list[Figure]:
    people = int(size)
    async with rig.installation() as tocsin:
        await tocsin.call("PUT", "/v1/types/news", {"templates": {"en": {"title": "News"}}})
        await tocsin.add_users(people)
        await tocsin.sql(_FILL)
        # The faster of two runs, since the first also warms the worker and the database.
        rounds = [
            (
                await _seconds(tocsin, ["all"], people),
                await _seconds(tocsin, TOPICS, people - people // 10),
            )
            for _ in range(2)
        ]
    one, three = map(min, zip(*rounds, strict=True))
    name = f"Three overlapping topics of {people:,} people, a tenth muted, against one topic"
    return [Figure(name, three / one, "times", f"{three:.1f} s against {one:.1f} s", at_most=1.3)]
