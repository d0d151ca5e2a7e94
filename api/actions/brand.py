"""The brand and the layouts, as an operator reads and saves them."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field

from activities.services import Services
from api.actions.audit import Auditor
from channels.email.frames import check_layout
from models.content import brands, layouts
from models.db import Db
from rules.brand import Brand, BrandFields, Layout, LayoutFields
from rules.ids import new_id


class BrandOut(BaseModel):
    """As it is in effect: a field that was never set has its default."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    name: str = Field(examples=["Example Forum"])
    logo_url: str | None
    color: str = Field(examples=["#0b7a5c"])
    footer: str | dict[str, str] | None
    sender: str | None = Field(alias="from")
    reply_to: str | None


class LayoutOut(BaseModel):
    key: str = Field(examples=["default"])
    html: str | None
    mjml: str | None

    @classmethod
    def of(cls, key: str, layout: Layout) -> Self:
        html, mjml = (None, layout.source) if layout.is_mjml else (layout.source, None)
        return cls(key=key, html=html, mjml=mjml)


async def get_brand(app: Services, db: Db) -> BrandOut:
    given = await brands.given(db)
    brand = Brand.of(given, app.settings)
    shown = {name: getattr(brand, name) for name in ("name", "logo_url", "color", "reply_to")}
    return BrandOut.model_validate(shown | {"footer": given.footer, "from": brand.sender or None})


async def save_brand(app: Services, db: Db, fields: BrandFields, audit: Auditor) -> BrandOut:
    before = (await brands.given(db)).model_dump()
    await brands.save(db, fields)
    given = fields.model_dump(exclude_unset=True)
    if changed := [name for name in given if given[name] != before[name]]:
        await audit("brand.changed", f"Changed the brand ({', '.join(changed)})")
    return await get_brand(app, db)


async def checked_layout(app: Services, db: Db, fields: LayoutFields) -> Layout:
    """Not stored yet."""
    layout = Layout(new_id(), fields.mjml or fields.html or "", is_mjml=fields.mjml is not None)
    check_layout(layout, await brands.in_effect(db, app.settings), app.settings.default_language)
    return layout


async def save_layout(
    app: Services, db: Db, key: str, fields: LayoutFields, audit: Auditor
) -> LayoutOut:
    layout, before = await checked_layout(app, db, fields), await layouts.find(db, key)
    saved = LayoutOut.of(key, layout)
    if before is None:
        await audit("layout.created", f"Created the layout {key}", key)
    elif LayoutOut.of(key, before) != saved:
        await audit("layout.changed", f"Changed the layout {key}", key)
    else:
        return saved
    await layouts.save(db, key, layout)
    return saved


async def delete_layout(db: Db, key: str, audit: Auditor) -> None:
    await layouts.delete(db, key)
    await audit("layout.deleted", f"Deleted the layout {key}", key)
