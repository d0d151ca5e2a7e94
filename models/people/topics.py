"""Topics: their names, who watches each, and who has muted it.

A topic needs no creating. It exists while it has a name, a watcher or a mute. Its name and its
watchers are the same in every tenant. A mute is general, or one tenant's. Where no tenant is asked
about, a topic counts as muted if it is muted anywhere.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from models.db import Db, as_json
from models.laptops import event_toasts
from models.people.choices import mute_holds
from models.tenants import tenants
from rules.errors import NotFound
from rules.origins import Origin

# A topic, a user and a tenant.
Whose = tuple[str, str, str | None]

_TABLES = ("subscriptions", "mutes", "topic_names")
_NAME = "(SELECT name FROM topic_names WHERE topic = t.topic)"
_TOPIC = f"""
    t.topic, {_NAME}, (SELECT count(*) FROM subscriptions WHERE topic = t.topic),
    (SELECT count(DISTINCT user_id) FROM mutes WHERE topic = t.topic)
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


async def hold_name(db: Db, topic: str) -> None:
    """Nobody else changes it until the transaction ends. There may be no row to lock."""
    await db.run("SELECT pg_advisory_xact_lock(hashtext('topic name ' || %(topic)s))", topic=topic)


async def rename(db: Db, topic: str, name: str | None) -> None:
    await hold_name(db, topic)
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


async def set_muted(
    db: Db, topic: str, user_id: str, origin: Origin, tenant: str | None, *, muted: bool
) -> None:
    """Whether they watch it stays either way. With no tenant, it holds in every tenant."""
    await tenants.named(db, tenant)
    whose = {"topic": topic, "user_id": user_id, "tenant": tenant or ""}
    theirs = "mutes WHERE topic = %(topic)s AND user_id = %(user_id)s"
    await db.run(
        f"DELETE FROM {theirs} {'AND tenant = %(tenant)s' if tenant else ''}"
        f" {'AND lifted' if muted else ''}",
        **whose,
    )
    if muted or await db.run(f"SELECT FROM {theirs} AND tenant = '' FOR KEY SHARE", **whose):
        await _add(db, "mutes", whose | {"origin": origin, "lifted": not muted})
    if muted:
        await event_toasts.recheck_user(db, user_id)


async def _add(db: Db, table: str, row: dict[str, object]) -> None:
    if not await db.run("SELECT FROM users WHERE id = %(user_id)s FOR KEY SHARE", **row):
        raise NotFound("there is no user with this id", "user")
    await db.insert(table, ", ".join(row), [row], "ON CONFLICT DO NOTHING")


async def _remove(db: Db, table: str, topic: str, user_id: str) -> None:
    query = f"DELETE FROM {table} WHERE topic = %(topic)s AND user_id = %(user)s"
    await db.run(query, topic=topic, user=user_id)


def _came_to_user(topic: str, tenant: str | None) -> str:
    return f"""EXISTS (
        SELECT FROM notifications n JOIN receipts r ON r.notification_id = n.id
        WHERE n.topics <> '{{}}' AND n.topics @> ARRAY[{topic}::text]
          AND r.user_id = %(user)s AND coalesce(r.left_out, 'muted') = 'muted'
          {"AND n.tenant = %(tenant)s" if tenant else ""}
    )"""


async def is_known_to(db: Db, topic: str, user_id: str, tenant: str | None) -> bool:
    """Whether they have muted it, or one of its events that is still kept came to them."""
    known: bool = await db.value(
        f"""
        SELECT EXISTS (
            SELECT FROM mutes WHERE topic = %(topic)s AND user_id = %(user)s
              AND tenant = coalesce(%(tenant)s, tenant)
        ) OR {_came_to_user("%(topic)s", tenant)}
        """,
        topic=topic,
        user=user_id,
        tenant=tenant,
    )
    return known


async def subscribers(
    db: Db, topic: str, after: str | None, limit: int, *, muted: bool | None = None
) -> list[Subscriber]:
    """Its watchers. With `muted` true, whoever has muted it, watcher or not."""
    has_muted = _has("mutes", "t.topic", "t.user_id")
    rows = await db.tuples(
        f"""
        SELECT DISTINCT ON (user_id)
               user_id, {_has("subscriptions", "t.topic", "t.user_id")}, {has_muted}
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
    db: Db,
    user_id: str,
    after: str | None,
    limit: int,
    tenant: str | None = None,
    *,
    muted: bool | None = None,
) -> list[UserTopic]:
    """Those that they watch or have muted. A tenant has only the mutes of topics that it knows."""
    theirs = "SELECT DISTINCT topic FROM {} m WHERE user_id = %(user)s AND topic > %(after)s"
    watched, mutes = theirs.format("subscriptions"), theirs.format("mutes")
    unmuted = f"{watched} EXCEPT {mutes}"
    if tenant:
        holding = f" AND {mute_holds('%(tenant)s::text')}"
        unmuted += holding
        mutes += f"{holding} AND (m.tenant <> '' OR {_came_to_user('m.topic', tenant)})"
    wanted = {None: f"{watched} UNION {mutes}", True: mutes, False: unmuted}
    query = f"{wanted[muted]} ORDER BY topic LIMIT %(limit)s"
    found = await db.values(query, user=user_id, tenant=tenant, after=after or "", limit=limit)
    keys = [(topic, user_id, tenant) for topic in found]
    return await _standing(db, keys, anywhere=tenant is None)


async def as_they_stand(
    db: Db, pairs: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], UserTopic]:
    """By topic and user."""
    wanted = list(set(pairs))
    return dict(zip(wanted, await _standing(db, wanted, anywhere=True), strict=True))


async def for_events(db: Db, keys: Iterable[Whose]) -> dict[Whose, UserTopic]:
    """As each stands for the events of one tenant, or for those that have none."""
    wanted = list(set(keys))
    return dict(zip(wanted, await _standing(db, wanted, anywhere=False), strict=True))


async def _standing(db: Db, keys: Sequence[object], *, anywhere: bool) -> list[UserTopic]:
    if not keys:
        return []
    rows = await db.tuples(
        f"""
        SELECT t.topic, {_NAME}, {_has("subscriptions", "t.topic", "t.user_id")}, EXISTS (
            SELECT FROM mutes m WHERE topic = t.topic AND user_id = t.user_id
              AND {"true" if anywhere else mute_holds("t.tenant")} OFFSET 0
        ) FROM (
            SELECT key->>0 AS topic, key->>1 AS user_id, key->>2 AS tenant, place
            FROM json_array_elements(%(keys)s) WITH ORDINALITY AS given(key, place) OFFSET 0
        ) t ORDER BY place
        """,
        keys=as_json(keys),
    )
    return [UserTopic(*row) for row in rows]
