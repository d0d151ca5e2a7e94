"""The brand and the layouts, each with a preview of a sample email and a digest."""

from dataclasses import replace
from datetime import datetime
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from activities.services import Services
from api.actions import brand as actions
from api.audit import Audit
from api.console.editing import Document, Editing
from api.console.forms import Fields, Posted, as_text, checked, text_or_languages
from api.console.preview import DIGEST, Dress, Pane, Preview
from api.console.rendering import go_to, show
from api.console.samples import SAMPLE_URL
from api.console.session import LOOK, MANAGE
from api.deps import App, Now, PathKey, Read, Write
from channels.email.frames import built_in_source
from models.content import brands, layouts
from models.db import Db
from models.tenants import tenants
from rules.brand import DEFAULT_LAYOUT, Brand, BrandFields, Layout, LayoutFields
from rules.content import SampleReader
from rules.errors import Invalid
from rules.events import Event
from rules.fields import Key
from rules.ids import new_id
from rules.types import BuiltIn, TypeSpec

router = APIRouter()

_BRAND_FIELDS = tuple(field.alias or name for name, field in BrandFields.model_fields.items())
_SOURCE = {"html": "source", "mjml": "source"}
_SAMPLES = (
    (
        "Bo commented on your report",
        f"The figures for **March** are in [the new draft]({SAMPLE_URL}).\n\n"
        "> Could you check the totals before Friday?\n\n"
        "- Sales are up\n- Costs are in `costs.csv`",
    ),
    ("Your export is ready", "It can be downloaded for seven days."),
    ("Cy joined your team", ""),
)
_MJML_START = """\
<mjml lang="{{ language }}" dir="{{ direction }}">
  <mj-head>
    <mj-title>{{ subject }}</mj-title>
    <mj-preview>{{ preview }}</mj-preview>
    <mj-attributes>
      <mj-text font-family="Helvetica, Arial, sans-serif" font-size="16px" line-height="1.5"
        align="{{ 'right' if direction == 'rtl' else 'left' }}" />
    </mj-attributes>
  </mj-head>
  <mj-body background-color="#f3f4f6">
    <mj-section background-color="#ffffff">
      <mj-column>
        <mj-text font-weight="bold">
          {% if brand.logo_url %}
          <img src="{{ brand.logo_url }}" alt="{{ brand.name }}" style="height:32px" />
          {% else %}{{ brand.name }}{% endif %}
        </mj-text>
        <mj-text>{{ content }}</mj-text>
        <mj-text font-size="13px" color="#59616d">{{ footer }}</mj-text>
      </mj-column>
    </mj-section>
  </mj-body>
</mjml>
"""


@router.get("/brand", dependencies=[LOOK])
async def show_brand(request: Request, app: App, db: Read, now: Now) -> Response:
    stored = _brand_document(await brands.given(db))
    return await _brand_page(request, app, db, Editing.begun(stored, values_of(stored)), now)


@router.post("/brand", dependencies=[MANAGE])
async def save_brand(
    request: Request, fields: Posted, app: App, db: Write, now: Now, audit: Audit
) -> Response:
    if saving := fields.get("do") == "save":
        await brands.hold(db)
    editing = Editing.posted(request, fields, stored := _brand_document(await brands.given(db)))
    with fields.checking():
        given = brand_from(fields) if saving else None
        if given and editing.may_save(_brand_document(given), stored, values_of):
            await actions.save_brand(app, db, given, audit)
            return go_to(request, "/brand", "Saved. Every email that is written from now has it.")
    return await _brand_page(request, app, db, editing, now)


@router.get("/layouts", dependencies=[LOOK])
async def show_layouts(request: Request, db: Read) -> Response:
    listed = await layouts.list_all(db)
    named_by = {key: await layouts.types_naming(db, key) for key in listed}
    of_tenants = {key for key in listed if await tenants.with_layout(db, key, 1)}
    return show(
        request,
        "layouts",
        layouts=listed,
        named_by=named_by,
        of_tenants=of_tenants,
        default=DEFAULT_LAYOUT,
    )


@router.get("/new-layout", dependencies=[MANAGE])
async def show_new_layout(
    request: Request, app: App, db: Read, now: Now, syntax: Literal["html", "mjml"] = "html"
) -> Response:
    source = _MJML_START if syntax == "mjml" else built_in_source()
    key = "" if await layouts.find(db, DEFAULT_LAYOUT) else DEFAULT_LAYOUT
    editing = Editing.begun({}, {"key": key, "syntax": syntax, "source": source})
    return await _layout_page(request, app, db, editing, None, now)


@router.post("/new-layout", dependencies=[MANAGE])
async def create_layout(
    request: Request, fields: Posted, app: App, db: Write, now: Now, audit: Audit
) -> Response:
    if fields.get("do") == "save":
        with fields.checking(_SOURCE):
            key = checked("key", Key, fields.get("key").strip())
            if await layouts.find(db, key):
                raise Invalid("a layout has this key already: choose another", "key")
            await actions.save_layout(app, db, key, _layout_from(fields), audit)
            return go_to(request, f"/layouts/{key}", "Created.")
    return await _layout_page(request, app, db, Editing(fields, {}, {}), None, now)


@router.get("/layouts/{key}", dependencies=[LOOK])
async def show_layout(request: Request, key: PathKey, app: App, db: Read, now: Now) -> Response:
    stored = _layout_document(await layouts.get(db, key))
    return await _layout_page(request, app, db, Editing.begun(stored, values_of(stored)), key, now)


@router.post("/layouts/{key}", dependencies=[MANAGE])
async def save_layout(
    request: Request, key: PathKey, fields: Posted, app: App, db: Write, now: Now, audit: Audit
) -> Response:
    editing = Editing.posted(
        request, fields, stored := _layout_document(await layouts.hold(db, key))
    )
    mine = {name: fields.get(name) for name in ("syntax", "source")}
    if fields.get("do") == "save" and editing.may_save(mine, stored, values_of):
        with fields.checking(_SOURCE):
            await actions.save_layout(app, db, key, _layout_from(fields), audit)
            saved = "Saved. Events in flight keep the earlier version."
            return go_to(request, f"/layouts/{key}", saved)
    return await _layout_page(request, app, db, editing, key, now)


@router.post("/layouts/{key}/delete", dependencies=[MANAGE])
async def delete_layout(request: Request, key: PathKey, db: Write, audit: Audit) -> Response:
    await actions.delete_layout(db, key, audit)
    return go_to(request, "/layouts", "Deleted. Events in flight keep it.")


def _brand_document(given: BrandFields) -> Document:
    return given.model_dump(mode="json")


def _layout_document(layout: Layout | None) -> Document:
    """With line breaks as a form gives them back."""
    if layout is None:
        return {}
    source = layout.source.replace("\r\n", "\n")
    return {"syntax": "mjml" if layout.is_mjml else "html", "source": source}


def values_of(document: Document) -> dict[str, str]:
    return {name: as_text(value) for name, value in document.items()}


def brand_from(fields: Fields) -> BrandFields:
    """An empty field is null, which returns it to its default."""
    given: dict[str, Any] = {name: fields.get(name).strip() or None for name in _BRAND_FIELDS}
    given["footer"] = given["footer"] and text_or_languages(given["footer"])
    return BrandFields.model_validate(given)


def _layout_from(fields: Fields) -> LayoutFields:
    syntax = "mjml" if fields.get("syntax") == "mjml" else "html"
    return LayoutFields.model_validate({syntax: fields.get("source")})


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


async def _layout_page(
    request: Request, app: Services, db: Db, editing: Editing, key: str | None, now: datetime
) -> Response:
    fields = editing.fields
    refused, dress = bool(fields.errors), None
    with fields.checking(_SOURCE):
        layout = await actions.checked_layout(app, db, _layout_from(fields))
        dress = Dress(await brands.in_effect(db, app.settings), layout, layout)
    is_default = (key or fields.get("key").strip()) == DEFAULT_LAYOUT
    note = "" if is_default else "Digests are set in the layout named “default”. If this were it:"
    return editing.page_with_preview(
        request,
        "layout",
        refused=refused,
        key=key,
        is_default=is_default,
        named_by=await layouts.types_naming(db, key) if key else [],
        of_tenants=bool(key and await tenants.with_layout(db, key, 1)),
        **sample_of(app, fields, dress, now, note),
    )


def sample_of(
    app: Services, fields: Fields, dress: Dress | None, now: datetime, digest_note: str = ""
) -> dict[str, Any]:
    """The preview's part of a page. It can be had in each language that has a footer."""
    footers = dict(dress.brand.footers) if dress else {}
    languages = list(dict.fromkeys([app.settings.default_language, *footers])) if dress else []
    chosen = fields.among("language", languages)
    panes: dict[str, Pane] = {}
    if dress:
        preview = Preview(app, dress, SampleReader(chosen))
        events = [_sample_event(title, body, chosen, now) for title, body in _SAMPLES]
        panes[BuiltIn.EMAIL] = preview.pane(BuiltIn.EMAIL, events[0])
        panes[DIGEST] = replace(preview.digest(events), note=digest_note)
    return {"panes": panes, "languages": languages, "chosen": chosen}


def _sample_event(title: str, body: str, language: str, now: datetime) -> Event:
    templates = {language: {"title": title, "body": body}}
    spec = TypeSpec.model_validate({"templates": templates, "format": "markdown", "email": True})
    return Event(new_id(), "sample", spec, {}, SAMPLE_URL, None, None, now, None)
