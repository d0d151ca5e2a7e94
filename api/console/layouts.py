"""Layouts: the list, and each one's editor."""

from datetime import datetime
from typing import Literal

from fastapi import APIRouter, Request, Response

from activities.services import Services
from api.actions import brand as actions
from api.audit import Audit
from api.console.editing import Document, Editing
from api.console.forms import Fields, Posted, checked, texts_of
from api.console.preview import Dress
from api.console.rendering import go_to, show
from api.console.sample_mail import sample_of
from api.console.session import LOOK, MANAGE
from api.deps import App, Now, PathKey, Read, Write
from channels.email.frames import built_in_source
from models.content import brands, layouts
from models.db import Db
from models.tenants import tenants
from rules.brand import DEFAULT_LAYOUT, Layout, LayoutFields
from rules.errors import Invalid
from rules.fields import Key

router = APIRouter()

_SOURCE = {"html": "source", "mjml": "source"}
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
    return await _layout_page(request, app, db, Editing.begun(stored, texts_of(stored)), key, now)


@router.post("/layouts/{key}", dependencies=[MANAGE])
async def save_layout(
    request: Request, key: PathKey, fields: Posted, app: App, db: Write, now: Now, audit: Audit
) -> Response:
    editing = Editing.posted(
        request, fields, stored := _layout_document(await layouts.hold(db, key))
    )
    mine = {name: fields.get(name) for name in ("syntax", "source")}
    if fields.get("do") == "save" and editing.may_save(mine, stored, texts_of):
        with fields.checking(_SOURCE):
            await actions.save_layout(app, db, key, _layout_from(fields), audit)
            saved = "Saved. Events in flight keep the earlier version."
            return go_to(request, f"/layouts/{key}", saved)
    return await _layout_page(request, app, db, editing, key, now)


@router.post("/layouts/{key}/delete", dependencies=[MANAGE])
async def delete_layout(request: Request, key: PathKey, db: Write, audit: Audit) -> Response:
    await actions.delete_layout(db, key, audit)
    return go_to(request, "/layouts", "Deleted. Events in flight keep it.")


def _layout_document(layout: Layout | None) -> Document:
    """With line breaks as a form gives them back."""
    if layout is None:
        return {}
    source = layout.source.replace("\r\n", "\n")
    return {"syntax": "mjml" if layout.is_mjml else "html", "source": source}


def _layout_from(fields: Fields) -> LayoutFields:
    syntax = "mjml" if fields.get("syntax") == "mjml" else "html"
    return LayoutFields.model_validate({syntax: fields.get("source")})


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
