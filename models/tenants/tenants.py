"""Tenants. One that is being deleted is found by nothing here but `of_rows`."""

from collections.abc import Iterable
from uuid import UUID

from models.db import Db, as_json
from models.tables.columns import folded_start
from rules.errors import Conflict, Invalid, NotFound, Unauthorized
from rules.tenants import Tenant, TenantFields
from rules.tokens import Handle, InTenant

_SELECT = "SELECT id, handle, name, brand, layout FROM tenants"
_STANDING = f"{_SELECT} WHERE NOT deleted"


async def any_exist(db: Db) -> bool:
    return await db.value("SELECT min(id) FROM tenants") is not None


async def find(db: Db, tenant_id: str, lock: str = "") -> Tenant | None:
    return await db.one(Tenant, f"{_STANDING} AND id = %(id)s {lock}", id=tenant_id)


async def find_many(db: Db, ids: Iterable[str]) -> dict[str, Tenant]:
    """In the order of their ids. The empty id of a general row finds none."""
    if not (wanted := list(set(filter(None, ids)))):
        return {}
    found = await db.all(Tenant, f"{_STANDING} AND id = ANY(%(ids)s) ORDER BY id", ids=wanted)
    return {tenant.id: tenant for tenant in found}


async def get(db: Db, tenant_id: str) -> Tenant:
    if tenant := await find(db, tenant_id):
        return tenant
    raise NotFound("there is no tenant with this id", "tenant")


async def named(db: Db, tenant_id: str | None) -> Tenant | None:
    """One that a request names in passing. A deletion waits for this transaction's end."""
    if tenant_id is None:
        return None
    if tenant := await find(db, tenant_id, "FOR KEY SHARE"):
        return tenant
    raise Invalid(f"there is no tenant {tenant_id!r}: create it with PUT /v1/tenants/…", "tenant")


async def of_token(db: Db, handle: Handle) -> tuple[UUID, Tenant | None]:
    """The user's own handle, and the tenant that the token is bound to."""
    if not isinstance(handle, InTenant):
        return handle, None
    if tenant := await db.one(Tenant, f"{_STANDING} AND handle = %(of)s", of=handle.tenant):
        return handle.user, tenant
    raise Unauthorized("the token's tenant no longer exists", "token")


async def of_rows(db: Db, ids: Iterable[str | None]) -> dict[str | None, Tenant]:
    """Those that stored rows name."""
    if not (wanted := list(set(filter(None, ids)))):
        return {}
    found = await db.all(Tenant, f"{_SELECT} WHERE id = ANY(%(ids)s)", ids=wanted)
    return {tenant.id: tenant for tenant in found}


async def list_page(db: Db, after: str | None, limit: int) -> list[Tenant]:
    query = f"{_STANDING} AND id > %(after)s ORDER BY id LIMIT %(limit)s"
    return await db.all(Tenant, query, after=after or "", limit=limit)


async def search(db: Db, text: str, limit: int) -> list[Tenant]:
    """By how their id or name starts. The one with this very id comes first."""
    walks = (
        f"({_STANDING} AND {by} >= {start} AND {by} < {start} || chr(1114111)"
        f" ORDER BY {by} LIMIT %(limit)s)"
        for by, start in (("id", "%(text)s"), (folded_start("name"), "lower(%(text)s)"))
    )
    query = (
        f"SELECT * FROM ({' UNION '.join(walks)}) found ORDER BY id <> %(text)s, id LIMIT %(limit)s"
    )
    return await db.all(Tenant, query, text=text, limit=limit)


async def with_layout(db: Db, key: str, limit: int) -> list[str]:
    query = "SELECT id FROM tenants WHERE layout = %(key)s AND NOT deleted"
    return await db.values(f"{query} ORDER BY id LIMIT %(limit)s", key=key, limit=limit)


async def hold(db: Db, tenant_id: str) -> Tenant | None:
    """Nobody else changes it until the transaction ends."""
    return await find(db, tenant_id, "FOR NO KEY UPDATE")


async def save(db: Db, tenant_id: str, fields: TenantFields) -> Tenant:
    """Changes only the fields that it was given."""
    given = fields.model_dump(mode="json", exclude_unset=True)
    await db.run("INSERT INTO tenants (id) VALUES (%(id)s) ON CONFLICT DO NOTHING", id=tenant_id)
    await db.run(
        """
        UPDATE tenants SET
            name = CASE WHEN given ? 'name' THEN given->>'name' ELSE name END,
            layout = CASE WHEN given ? 'layout' THEN given->>'layout' ELSE layout END,
            brand = CASE WHEN given->'brand' = 'null' THEN '{}'
                ELSE jsonb_strip_nulls(brand || coalesce(given->'brand', '{}')) END
        FROM (SELECT %(given)s::jsonb AS given) request WHERE id = %(id)s AND NOT deleted
        """,
        id=tenant_id,
        given=as_json(given),
    )
    if tenant := await find(db, tenant_id):
        return tenant
    raise Conflict("a tenant with this id is being deleted: repeat its DELETE, then create it")
