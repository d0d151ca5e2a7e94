"""Which of an event's topics would reach nobody."""

from collections.abc import Sequence

from models.db import Db


async def among(db: Db, topics: Sequence[str]) -> list[tuple[str, str | None]]:
    """Each with its spelling in lower case, if that one has subscribers."""
    spellings = [*topics, *(topic.lower() for topic in topics)]
    in_use = await db.values(
        """
        SELECT name FROM unnest(%(names)s::text[]) AS name,
        LATERAL (SELECT FROM subscriptions WHERE topic = name LIMIT 1) subscriber
        """,
        names=spellings,
    )
    empty = (topic for topic in dict.fromkeys(topics) if topic not in in_use)
    return [(topic, topic.lower() if topic.lower() in in_use else None) for topic in empty]
