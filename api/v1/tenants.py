"""Tenants: the application's own customers."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Request, Response
from pydantic import Field

from api.actions import tenants as actions
from api.actions.tenants import TenantOut
from api.audit import Audit, auditor
from api.auth import ADMIN, READ
from api.deps import App, Read, Write
from api.etags import CONDITIONAL, TAGGED, Condition, tagged
from api.paging import Limit, Page
from api.problems import refusals
from models.tenants import tenants
from rules.errors import Invalid
from rules.fields import Key, TenantId
from rules.tenants import TenantFields

router = APIRouter(prefix="/v1/tenants", tags=["Tenants"])

PathTenant = Annotated[Key, Path(description="Your own id for the tenant.", examples=["acme"])]


class TenantIn(TenantFields):
    """A field that is left out keeps its value, in `brand` too. Null clears it."""

    id: TenantId | None = Field(None, exclude=True, description="If given, the id in the path.")


@router.get("", dependencies=[READ])
async def list_tenants(db: Read, cursor: Key | None = None, limit: Limit = 100) -> Page[TenantOut]:
    """In the order of their ids."""
    return await actions.list_page(db, cursor, limit)


@router.put(
    "/{tenant_id}",
    dependencies=[ADMIN],
    responses=CONDITIONAL | refusals({409: "A tenant with this id is being deleted."}),
)
async def put_tenant(
    tenant_id: PathTenant, given: TenantIn, condition: Condition, db: Write, audit: Audit
) -> TenantOut:
    """Creates or changes a tenant. Its brand applies to every message written from now on."""
    if given.id not in (None, tenant_id):
        raise Invalid("it is not the id in the path, and a tenant's id cannot be changed", "id")
    return condition.answer(*await actions.save(db, tenant_id, given, audit))


@router.get("/{tenant_id}", dependencies=[READ], responses=TAGGED)
async def get_tenant(tenant_id: PathTenant, db: Read, response: Response) -> TenantOut:
    """The tenant as it was saved."""
    return tagged(response, TenantOut.of(await tenants.get(db, tenant_id)))


@router.delete(
    "/{tenant_id}",
    status_code=204,
    dependencies=[ADMIN],
    responses=refusals({409: "It is closed, but one of its messages is on its way. Repeat this."}),
)
async def delete_tenant(tenant_id: PathTenant, app: App, request: Request) -> None:
    """Removes its events, messages and settings, and ends its tokens and links. Users stay.

    It answers when all is gone, which for a large tenant takes a while. It cannot be undone.
    """
    await actions.delete(app, tenant_id, partial(auditor, request))
