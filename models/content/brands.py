"""The installation's brand."""

from functools import lru_cache

from pydantic_core import from_json

from models.db import Db
from rules.brand import Brand, BrandDefaults, BrandFields
from rules.tenants import Tenant


@lru_cache(maxsize=16)
def _parse(stored: str) -> BrandFields:
    """Not checked again: a later release may be stricter than the one that stored it."""
    return BrandFields.model_construct(**from_json(stored))


async def given(db: Db) -> BrandFields:
    """Only what was set."""
    return _parse(await db.value("SELECT fields::text FROM brands WHERE id = ''") or "{}")


async def in_effect(db: Db, defaults: BrandDefaults, tenant: Tenant | None = None) -> Brand:
    general = await given(db)
    return Brand.of(tenant.brand_over(general) if tenant else general, defaults)


async def hold(db: Db) -> None:
    """Nobody else changes it until the transaction ends. There may be no row to lock yet."""
    await save(db, BrandFields.model_validate({}))


async def save(db: Db, fields: BrandFields) -> None:
    """Changes only the fields that it was given."""
    await db.run(
        """
        INSERT INTO brands VALUES ('', %(given)s::text::json)
        ON CONFLICT (id) DO UPDATE SET fields = brands.fields::jsonb || excluded.fields::jsonb
        """,
        given=fields.model_dump_json(exclude_unset=True),
    )
