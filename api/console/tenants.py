"""Tenants: the list, and each one's name, brand and layout, with a preview."""

from datetime import datetime
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from activities.services import Services
from api.actions import tenants as actions
from api.actions.tenants import TenantOut
from api.audit import Audit, auditor
from api.console.brand import brand_from
from api.console.editing import Document, Editing
from api.console.forms import Fields, Posted, checked, texts_of
from api.console.preview import Dress
from api.console.rendering import PAGE_SIZE, go_to, show
from api.console.sample_mail import sample_of
from api.console.session import LOOK, MANAGE
from api.deps import App, Now, PathKey, Read, Write
from api.paging import Page
from models.content import brands, layouts
from models.db import Db
from models.events import types
from models.tenants import policies, tenants
from rules.brand import DEFAULT_LAYOUT
from rules.errors import Conflict, NotFound
from rules.fields import Key, Label
from rules.tenants import Tenant, TenantFields, TenantName

router = APIRouter(prefix="/tenants")

# The form's `name` is the brand's, as on the brand's own page.
_NAME = "tenant_name"


@router.get("", dependencies=[LOOK])
async def show_tenants(
    request: Request, db: Read, find: Label = "", cursor: Key | None = None
) -> Response:
    return await _list_page(request, db, Fields({"find": find}), cursor)


@router.post("", dependencies=[MANAGE])
async def create(request: Request, fields: Posted, db: Write, audit: Audit) -> Response:
    with fields.checking():
        id_ = checked("id", Key, fields.get("id").strip())
        if await tenants.find(db, id_):
            raise Conflict("a tenant has this id already: open it, or choose another", "id")
        await actions.save(db, id_, TenantFields(name=fields.get("name").strip() or None), audit)
        return go_to(request, f"/tenants/{id_}", "Created.")
    return await _list_page(request, db, fields, None)


@router.get("/{key}", dependencies=[LOOK])
async def show_tenant(request: Request, key: PathKey, app: App, db: Read, now: Now) -> Response:
    stored = _stored(tenant := await tenants.get(db, key))
    return await _page(request, app, db, tenant, Editing.begun(stored, texts_of(stored)), now)


@router.post("/{key}", dependencies=[MANAGE])
async def save(
    request: Request, key: PathKey, fields: Posted, app: App, db: Write, now: Now, audit: Audit
) -> Response:
    saving = fields.get("do") == "save"
    if not (tenant := await (tenants.hold if saving else tenants.find)(db, key)):
        raise NotFound("there is no tenant with this id")
    editing = Editing.posted(request, fields, stored := _stored(tenant))
    with fields.checking():
        given = _tenant_from(fields) if saving else None
        if given and editing.may_save(_document(given.model_dump(mode="json")), stored, texts_of):
            await actions.save(db, key, given, audit)
            saved = "Saved. Each of its messages that is written from now has this brand."
            return go_to(request, f"/tenants/{key}", saved)
    return await _page(request, app, db, tenant, editing, now)


@router.post("/{key}/delete", dependencies=[MANAGE])
async def delete(request: Request, key: PathKey, app: App) -> Response:
    await actions.delete(app, key, partial(auditor, request))
    return go_to(request, "/tenants", "Deleted, with its events, messages and settings.")


def _stored(tenant: Tenant) -> Document:
    return _document(TenantOut.of(tenant).model_dump(mode="json"))


def _document(tenant: dict[str, Any]) -> Document:
    return {_NAME: tenant["name"], "layout": tenant["layout"], **tenant["brand"]}


def _tenant_from(fields: Fields) -> TenantFields:
    name = checked(_NAME, TenantName | None, fields.get(_NAME).strip() or None)
    return TenantFields(name=name, brand=brand_from(fields), layout=fields.get("layout") or None)


async def _list_page(request: Request, db: Db, fields: Fields, cursor: str | None) -> Response:
    if text := checked("find", Label, fields.get("find").strip()):
        page = Page(items=list(map(TenantOut.of, await tenants.search(db, text, PAGE_SIZE))))
    else:
        page = await actions.list_page(db, cursor, PAGE_SIZE)
    status = 422 if fields.errors else 200
    return show(
        request, "tenants", status=status, page=page, cursor=cursor, fields=fields, limit=PAGE_SIZE
    )


async def _page(
    request: Request, app: Services, db: Db, tenant: Tenant, editing: Editing, now: datetime
) -> Response:
    fields = editing.fields
    refused, dress = bool(fields.errors), None
    with fields.checking():
        given = _tenant_from(fields)
        own = given.model_dump(mode="json", exclude_none=True)["brand"]
        typed = Tenant(tenant.id, tenant.handle, given.name, own, given.layout)
        dress = await Dress.stored(app, db, tenant=typed)
    keys = [key for key in await layouts.list_all(db) if key != DEFAULT_LAYOUT]
    return editing.page_with_preview(
        request,
        "tenant",
        refused=refused,
        tenant=tenant,
        layouts=keys,
        types=await policies.applied(db, await types.list_all(db), tenant.id),
        defaults=await brands.in_effect(db, app.settings),
        **sample_of(app, fields, dress, now),
    )
