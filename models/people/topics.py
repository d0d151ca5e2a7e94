"""Topics: their names, who watches each, and who has muted it.

A topic needs no creating. It exists while it has a name, a watcher or a mute.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from models.db import Db, as_json
from models.laptops import event_toasts
from rules.errors import NotFound
from rules.origins import Origin

_TABLES = ("subscriptions", "mutes", "topic_names")
_NAME = "(SELECT name FROM topic_names WHERE topic = t.topic)"
_TOPIC = f"""
    t.topic, {_NAME}, (SELECT count(*) FROM subscriptions WHERE topic = t.topic),
    (SELECT count(*) FROM mutes WHERE topic = t.topic)
"""


def _has(table: str, topic: str, user: str) -> str:
    return f"EXISTS (SELECT FROM {table} WHERE topic = {topic} AND user_id = {user} OFFSET 0)"


@dataclass(frozen=True, slots=True)
class Topic:
    id: str
    name: str | None
    watchers: int
    mutes: int

    @property
    def exists(self) -> bool:
        return bool(self.name or self.watchers or self.mutes)


@dataclass(frozen=True, slots=True)
class Subscriber:
    id: str
    watching: bool
    muted: bool


@dataclass(frozen=True, slots=True)
class UserTopic:
    """A topic, as it stands for one user."""

    id: str
    name: str | None
    watching: bool
    muted: bool


async def ids(db: Db, after: str | None, limit: int) -> list[str]:
    """One probe of each table for each topic, however many people it has."""

    def following(topic: str) -> str:
        firsts = (f"(SELECT min(topic) FROM {table} WHERE topic > {topic})" for table in _TABLES)
        return f"least({', '.join(firsts)})"

    return await db.values(
        f"""
        WITH RECURSIVE found(topic) AS (
            SELECT {following("%(after)s")}
            UNION ALL SELECT {following("found.topic")} FROM found WHERE topic IS NOT NULL
        )
        SELECT topic FROM found WHERE topic IS NOT NULL LIMIT %(limit)s
        """,
        after=after or "",
        limit=limit,
    )


async def load(db: Db, topics: list[str]) -> list[Topic]:
    """In the order given, whether or not they exist."""
    query = f"SELECT {_TOPIC} FROM unnest(%(topics)s::text[]) AS t(topic)"
    return [Topic(*row) for row in await db.tuples(query, topics=topics)]


async def get(db: Db, topic: str) -> Topic:
    [found] = await load(db, [topic])
    if found.exists:
        return found
    raise _unknown()


async def rename(db: Db, topic: str, name: str | None) -> None:
    if name is None:
        await db.run("DELETE FROM topic_names WHERE topic = %(topic)s", topic=topic)
    else:
        await db.merge("topic_names", {"topic": topic}, {"name": name})


async def delete(db: Db, topic: str) -> None:
    """Its events stay, and so does what they have already planned."""
    query = "DELETE FROM {} WHERE topic = %(topic)s"
    if not sum([await db.run(query.format(table), topic=topic) for table in _TABLES]):
        raise _unknown()


def _unknown() -> NotFound:
    return NotFound("this topic has no name, no watcher and no mute", "topic")


async def set_watching(db: Db, topic: str, user_id: str, *, watching: bool) -> None:
    """Their mute stays either way."""
    if watching:
        await _add(db, "subscriptions", {"topic": topic, "user_id": user_id})
    else:
        await _remove(db, "subscriptions", topic, user_id)


async def set_muted(db: Db, topic: str, user_id: str, origin: Origin, *, muted: bool) -> None:
    """Whether they watch it stays either way."""
    if muted:
        await _add(db, "mutes", {"topic": topic, "user_id": user_id, "origin": origin})
        await event_toasts.recheck_user(db, user_id)
    else:
        await _remove(db, "mutes", topic, user_id)


async def _add(db: Db, table: str, row: dict[str, object]) -> None:
    if not await db.run("SELECT FROM users WHERE id = %(user_id)s FOR KEY SHARE", **row):
        raise NotFound("there is no user with this id", "user")
    await db.insert(table, ", ".join(row), [row], "ON CONFLICT DO NOTHING")


async def _remove(db: Db, table: str, topic: str, user_id: str) -> None:
    query = f"DELETE FROM {table} WHERE topic = %(topic)s AND user_id = %(user)s"
    await db.run(query, topic=topic, user=user_id)


async def is_known_to(db: Db, topic: str, user_id: str) -> bool:
    """Whether they have muted it, or one of its events that is still kept came to them."""
    known: bool = await db.value(
        f"""
        SELECT {_has("mutes", "%(topic)s", "%(user)s")} OR EXISTS (
            SELECT FROM notifications n JOIN receipts r ON r.notification_id = n.id
            WHERE n.topics <> '{{}}' AND n.topics @> ARRAY[%(topic)s::text]
              AND r.user_id = %(user)s AND coalesce(r.left_out, 'muted') = 'muted'
        )
        """,
        topic=topic,
        user=user_id,
    )
    return known


async def subscribers(
    db: Db, topic: str, after: str | None, limit: int, *, muted: bool | None = None
) -> list[Subscriber]:
    """Its watchers. With `muted` true, whoever has muted it, watcher or not."""
    has_muted = _has("mutes", "t.topic", "t.user_id")
    rows = await db.tuples(
        f"""
        SELECT user_id, {_has("subscriptions", "t.topic", "t.user_id")}, {has_muted}
        FROM {"mutes" if muted else "subscriptions"} t
        WHERE topic = %(topic)s AND user_id > %(after)s
          {f"AND NOT {has_muted}" if muted is False else ""}
        ORDER BY user_id LIMIT %(limit)s
        """,
        topic=topic,
        after=after or "",
        limit=limit,
    )
    return [Subscriber(*row) for row in rows]


async def of_user(
    db: Db, user_id: str, after: str | None, limit: int, *, muted: bool | None = None
) -> list[UserTopic]:
    """Those that they watch or have muted."""
    theirs = "SELECT topic FROM {} WHERE user_id = %(user)s AND topic > %(after)s"
    watched, mutes = theirs.format("subscriptions"), theirs.format("mutes")
    wanted = {None: f"{watched} UNION {mutes}", True: mutes, False: f"{watched} EXCEPT {mutes}"}
    query = f"{wanted[muted]} ORDER BY topic LIMIT %(limit)s"
    found = await db.values(query, user=user_id, after=after or "", limit=limit)
    standing = await as_they_stand(db, [(topic, user_id) for topic in found])
    return [standing[topic, user_id] for topic in found]


async def as_they_stand(
    db: Db, pairs: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], UserTopic]:
    """By topic and user."""
    if not (wanted := list(set(pairs))):
        return {}
    rows = await db.tuples(
        f"""
        SELECT t.user_id, t.topic, {_NAME}, {_has("subscriptions", "t.topic", "t.user_id")},
               {_has("mutes", "t.topic", "t.user_id")}
        FROM (
            SELECT pair->>0 AS topic, pair->>1 AS user_id
            FROM json_array_elements(%(pairs)s) pair OFFSET 0
        ) t
        """,
        pairs=as_json(wanted),
    )
    return {(topic[0], user_id): UserTopic(*topic) for user_id, *topic in rows}
