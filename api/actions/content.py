"""Saving a brand, layouts and types together, and saying what that changed."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from activities.services import Services
from api.actions import brand as brand_actions
from api.actions import types as type_actions
from api.actions.audit import Auditor
from api.actions.brand import LayoutOut
from api.actions.places import within
from api.actions.types import MAX_TYPES_AT_ONCE, TypeIn, TypeOut
from models.content import brands, layouts
from models.db import Db
from models.events import types
from rules.brand import BrandFields, LayoutFields
from rules.fields import Body, Key

MAX_LAYOUTS_AT_ONCE = 50

Change = Literal["created", "changed", "unchanged"]


class ContentIn(Body):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "layouts": {"plain": {"html": "{{ content }}<hr>{{ footer }}"}},
                    "types": {"news": {"templates": {"en": {"title": "News"}}, "layout": "plain"}},
                }
            ]
        }
    )

    brand: BrandFields | None = None
    layouts: dict[Key, LayoutFields] = Field({}, max_length=MAX_LAYOUTS_AT_ONCE)
    types: dict[Key, TypeIn] = Field({}, max_length=MAX_TYPES_AT_ONCE)


class ContentChanges(BaseModel):
    brand: Change | None
    layouts: dict[str, Change]
    types: dict[str, Change]


class SavedContent(BaseModel):
    changes: ContentChanges
    types: list[TypeOut]


async def save(app: Services, db: Db, given: ContentIn, audit: Auditor) -> SavedContent:
    """In this order, since a layout is tried with the brand, and a type names its layout."""
    of_brand = await _replace_brand(app, db, given.brand, audit) if given.brand else None
    of_layouts = await _save_layouts(app, db, given.layouts, audit)
    before = {r.key: TypeOut.of(r) for r in await types.list_all(db) if r.key in given.types}
    with within("types"):
        saved = await type_actions.save_all(app, db, given.types, audit)
    of_types = {after.key: _change(before.get(after.key), after) for after in saved}
    changes = ContentChanges(brand=of_brand, layouts=of_layouts, types=of_types)
    return SavedContent(changes=changes, types=saved)


async def _replace_brand(app: Services, db: Db, given: BrandFields, audit: Auditor) -> Change:
    # Each field counts as given, so that one which was left out returns to its default.
    before, whole = await brands.given(db), BrandFields.model_construct(**dict(given))
    await brand_actions.save_brand(app, db, whole, audit)
    return _change(before, whole)


async def _save_layouts(
    app: Services, db: Db, given: Mapping[str, LayoutFields], audit: Auditor
) -> dict[str, Change]:
    before = {key: LayoutOut.of(key, one) for key, one in (await layouts.list_all(db)).items()}
    changes = {}
    # In one order, so that two such requests cannot deadlock.
    for key in sorted(given):
        with within(f"layouts.{key}"):
            after = await brand_actions.save_layout(app, db, key, given[key], audit)
        changes[key] = _change(before.get(key), after)
    return changes


def _change(before: BaseModel | None, after: BaseModel) -> Change:
    if before is None:
        return "created"
    return "unchanged" if before.model_dump() == after.model_dump() else "changed"
