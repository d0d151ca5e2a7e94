"""Notification types, and the installation's policy for each."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Response

from api.actions import types as actions
from api.actions.types import MAX_TYPES_AT_ONCE, TypeIn, TypeOut
from api.audit import Audit
from api.auth import ADMIN, READ
from api.deps import App, PathKey, Read, Write
from api.etags import CONDITIONAL, TAGGED, Condition, tagged
from api.paging import Page
from api.problems import refusals
from models.events import types
from rules.fields import Key
from rules.types import Policy

router = APIRouter(tags=["Types"])

_EXAMPLE = {"comment": {"templates": {"en": {"title": "{{ who }} replied"}}, "email": True}}
_OF_TENANT = Query(
    description="That tenant's own policy, over the installation's.", examples=["acme"]
)
_STILL_HIDDEN = refusals({409: "It would stop being transactional while events of it wait."})


@router.get("/v1/types", dependencies=[READ])
async def list_types(db: Read) -> Page[TypeOut]:
    """Every type, each with its policy."""
    return Page(items=[TypeOut.of(rules) for rules in await types.list_all(db)])


@router.put("/v1/types", dependencies=[ADMIN], responses=_STILL_HIDDEN)
async def put_types(
    given: Annotated[dict[Key, TypeIn], Body(max_length=MAX_TYPES_AT_ONCE, examples=[_EXAMPLE])],
    app: App,
    db: Write,
    audit: Audit,
) -> Page[TypeOut]:
    """Creates or replaces several types, by key, or none if any is refused. Others are kept."""
    return Page(items=await actions.save_all(app, db, given, audit))


@router.put("/v1/types/{key}", dependencies=[ADMIN], responses=_STILL_HIDDEN | CONDITIONAL)
async def put_type(
    key: PathKey, given: TypeIn, condition: Condition, app: App, db: Write, audit: Audit
) -> TypeOut:
    """Creates or replaces a type. Events in flight keep their templates and their route."""
    before = await types.hold(db, key)
    after = await actions.save_given(app, db, key, given, audit)
    return condition.answer(TypeOut.of(before) if before else None, after)


@router.get("/v1/types/{key}", dependencies=[READ], responses=TAGGED)
async def get_type(key: PathKey, db: Read, response: Response) -> TypeOut:
    """The type as it stands today, with its policy."""
    return tagged(response, TypeOut.of(await types.get(db, key)))


@router.delete(
    "/v1/types/{key}",
    status_code=204,
    dependencies=[ADMIN],
    responses=refusals({409: "Events of it still wait. The answer names them."}),
)
async def delete_type(key: PathKey, db: Write, audit: Audit) -> None:
    """Its old events and inbox items stay, and people's choices count again if the key returns."""
    await actions.delete(db, key, audit)


@router.put("/v1/types/{key}/policy", dependencies=[ADMIN])
async def put_policy(
    key: PathKey,
    policy: Policy,
    db: Write,
    audit: Audit,
    tenant: Annotated[Key | None, _OF_TENANT] = None,
) -> Policy:
    """Applies to whatever is still unsent too. A field that is left out keeps its value."""
    if tenant:
        return await actions.save_tenant_policy(db, key, tenant, policy, audit)
    return await actions.save_policy(db, key, policy, audit)


@router.get("/v1/types/{key}/policy", dependencies=[READ])
async def get_policy(
    key: PathKey, db: Read, tenant: Annotated[Key | None, _OF_TENANT] = None
) -> Policy:
    """The installation's switches for this type, or those in effect for a tenant."""
    return await actions.policy_in(db, key, tenant)


@router.delete("/v1/types/{key}/policy", status_code=204, dependencies=[ADMIN])
async def delete_tenant_policy(
    key: PathKey, tenant: Annotated[Key, _OF_TENANT], db: Write, audit: Audit
) -> None:
    """The tenant follows the installation's policy for this type again."""
    await actions.save_tenant_policy(db, key, tenant, None, audit)
