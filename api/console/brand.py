"""The brand's editor."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from fastapi import APIRouter, Request, Response

from activities.services import Services
from api.actions import brand as actions
from api.audit import Audit
from api.console.editing import Document, Editing
from api.console.forms import Fields, Posted, texts_of
from api.console.preview import Dress
from api.console.rendering import go_to
from api.console.sample_mail import sample_of
from api.console.session import LOOK, MANAGE
from api.deps import App, Now, Read, Write
from models.content import brands
from models.db import Db
from rules.brand import Brand, BrandFields

router = APIRouter()

_BRAND_FIELDS = tuple(field.alias or name for name, field in BrandFields.model_fields.items())


@router.get("/brand", dependencies=[LOOK])
async def show_brand(request: Request, app: App, db: Read, now: Now) -> Response:
    stored = _brand_document(await brands.given(db))
    return await _brand_page(request, app, db, Editing.begun(stored, texts_of(stored)), now)


@router.post("/brand", dependencies=[MANAGE])
async def save_brand(
    request: Request, fields: Posted, app: App, db: Write, now: Now, audit: Audit
) -> Response:
    if saving := fields.get("do") == "save":
        await brands.hold(db)
    editing = Editing.posted(request, fields, stored := _brand_document(await brands.given(db)))
    with fields.checking():
        given = brand_from(fields) if saving else None
        if given and editing.may_save(_brand_document(given), stored, texts_of):
            await actions.save_brand(app, db, given, audit)
            return go_to(request, "/brand", "Saved. Every email that is written from now has it.")
    return await _brand_page(request, app, db, editing, now)


def _brand_document(given: BrandFields) -> Document:
    return given.model_dump(mode="json")


def brand_from(fields: Fields) -> BrandFields:
    """An empty field is null, which returns it to its default."""
    given: dict[str, Any] = {name: fields.get(name).strip() or None for name in _BRAND_FIELDS}
    given["footer"] = given["footer"] and fields.text_or_languages("footer")
    brand = BrandFields.model_validate(given)
    fields.stop_if_refused()
    return brand


async def _brand_page(
    request: Request, app: Services, db: Db, editing: Editing, now: datetime
) -> Response:
    fields = editing.fields
    refused, dress = bool(fields.errors), None
    with fields.checking():
        brand = Brand.of(brand_from(fields), app.settings)
        dress = replace(await Dress.stored(app, db), brand=brand)
    return editing.page_with_preview(
        request,
        "brand",
        refused=refused,
        defaults=Brand.of(BrandFields.model_validate({}), app.settings),
        **sample_of(app, fields, dress, now),
    )
