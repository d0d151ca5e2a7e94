"""Layouts by their keys, and the versions that events keep."""

from collections.abc import Iterable
from uuid import UUID

from models.db import Db
from models.tenants import tenants
from rules.brand import DEFAULT_LAYOUT, Layout
from rules.errors import Conflict, NotFound

_CURRENT = """
    SELECT l.key, v.id, v.source, v.is_mjml
    FROM layouts l JOIN layout_versions v ON v.id = version_id
"""


def version_for(key: str, of_tenant: str) -> str:
    """SQL for the version that an event gets, given SQL for its type's key and its tenant's."""
    keys = f"ARRAY[nullif({key}, '{DEFAULT_LAYOUT}'), {of_tenant}, '{DEFAULT_LAYOUT}']::varchar[]"
    return f"""(
        SELECT version_id FROM layouts WHERE key = ANY({keys})
        ORDER BY array_position({keys}, key) LIMIT 1
    )"""


async def by_key(db: Db, keys: Iterable[str | None]) -> dict[str | None, Layout]:
    rows = await db.tuples(f"{_CURRENT} WHERE l.key = ANY(%(keys)s)", keys=list(filter(None, keys)))
    return {key: Layout(*rest) for key, *rest in rows}


async def list_all(db: Db) -> dict[str, Layout]:
    return {key: Layout(*rest) for key, *rest in await db.tuples(f"{_CURRENT} ORDER BY l.key")}


async def find(db: Db, key: str) -> Layout | None:
    found = await db.tuples(f"{_CURRENT} WHERE l.key = %(key)s", key=key)
    return Layout(*found[0][1:]) if found else None


async def hold(db: Db, key: str) -> Layout | None:
    """Nobody else changes it until the transaction ends."""
    await db.run("SELECT FROM layouts WHERE key = %(key)s FOR NO KEY UPDATE", key=key)
    return await find(db, key)


async def get(db: Db, key: str) -> Layout:
    if layout := await find(db, key):
        return layout
    raise NotFound(f"there is no layout {key!r}", "key")


async def versions(db: Db, ids: Iterable[UUID | None]) -> dict[UUID | None, Layout]:
    if not (wanted := list(set(filter(None, ids)))):
        return {}
    query = "SELECT id, source, is_mjml FROM layout_versions WHERE id = ANY(%(ids)s)"
    return {layout.id: layout for layout in await db.all(Layout, query, ids=wanted)}


async def save(db: Db, key: str, layout: Layout) -> None:
    await db.run(
        """
        WITH version AS (INSERT INTO layout_versions VALUES (%(id)s, %(source)s, %(is_mjml)s))
        INSERT INTO layouts VALUES (%(key)s, %(id)s)
        ON CONFLICT (key) DO UPDATE SET version_id = excluded.version_id
        """,
        key=key,
        id=layout.id,
        source=layout.source,
        is_mjml=layout.is_mjml,
    )


async def types_naming(db: Db, key: str) -> list[str]:
    return await db.values(
        """
        SELECT key FROM types JOIN type_versions v ON v.id = version_id
        WHERE v.spec->>'layout' = %(key)s AND NOT deleted ORDER BY key
        """,
        key=key,
    )


async def delete(db: Db, key: str) -> None:
    """Events that were posted under it keep it."""
    await hold(db, key)
    await get(db, key)
    if key != DEFAULT_LAYOUT and (users := await types_naming(db, key)):
        raise Conflict(f"these types name it: {', '.join(users)}", "key")
    if key != DEFAULT_LAYOUT and (some := await tenants.with_layout(db, key, 10)):
        raise Conflict(f"tenants name it, such as {', '.join(some)}", "key")
    await db.run("DELETE FROM layouts WHERE key = %(key)s", key=key)
