"""What each channel with a daily cap has used of it. All workers share the count."""

from datetime import date

from models.db import Db


async def take(db: Db, channel: str, day: date, costs: list[int], cap: int) -> list[bool]:
    """Whether each fits under the cap, and is now counted. Call it in a transaction."""
    used = await db.value(
        """
        INSERT INTO channel_usage AS was VALUES (%(channel)s, %(day)s, 0, 0)
        ON CONFLICT (channel) DO UPDATE SET day = greatest(was.day, %(day)s),
            used = CASE WHEN was.day < %(day)s THEN 0 ELSE was.used END,
            refused = CASE WHEN was.day < %(day)s THEN 0 ELSE was.refused END
        RETURNING used
        """,
        channel=channel,
        day=day,
    )
    fitting = []
    for cost in costs:
        fitting.append(fits := used + cost <= cap)
        used += cost if fits else 0
    await db.run(
        "UPDATE channel_usage SET used = %(used)s, refused = refused + %(more)s"
        " WHERE channel = %(channel)s",
        channel=channel,
        used=used,
        more=fitting.count(False),
    )
    return fitting


async def give_back(db: Db, channel: str, day: date, units: int) -> None:
    await db.run(
        "UPDATE channel_usage SET used = greatest(used - %(units)s, 0)"
        " WHERE channel = %(channel)s AND day = %(day)s",
        channel=channel,
        day=day,
        units=units,
    )


async def used(db: Db, channel: str, day: date) -> int:
    query = "SELECT used FROM channel_usage WHERE channel = %(channel)s AND day >= %(day)s"
    return int(await db.value(query, channel=channel, day=day) or 0)


async def refused(db: Db, day: date) -> dict[str, int]:
    """How many messages the cap has stopped, by each channel where it has."""
    query = "SELECT channel, refused FROM channel_usage WHERE day >= %(day)s AND refused > 0"
    return dict(await db.tuples(query, day=day))
