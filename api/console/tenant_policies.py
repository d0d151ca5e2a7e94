"""One tenant's policy for one type."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from api.actions import types as actions
from api.audit import Audit
from api.console.editing import Document, Editing
from api.console.forms import Posted
from api.console.rendering import go_to, with_query
from api.console.session import LOOK, MANAGE
from api.deps import PathKey, Read, Write
from models.db import Db
from models.events import types
from models.tenants import policies, tenants
from rules.fields import Key
from rules.modes import EmailMode
from rules.reasons import Reason
from rules.types import Policy

router = APIRouter(prefix="/tenants/{key}/policy")

TypeInQuery = Annotated[Key, Query(alias="type")]

# The controls are those of the type editor.
_POLICY = "policy."
_MODE = "policy.default_mode"


@router.get("", dependencies=[LOOK])
async def show_policy(request: Request, key: PathKey, type_key: TypeInQuery, db: Read) -> Response:
    editing = Editing.begun(await _document(db, key, type_key))
    return await _page(request, db, key, type_key, editing)


@router.post("", dependencies=[MANAGE])
async def save_policy(
    request: Request, key: PathKey, type_key: TypeInQuery, fields: Posted, db: Write, audit: Audit
) -> Response:
    """A field that was not changed goes on following the installation, if it did."""
    await types.hold(db, type_key)
    editing = Editing.posted(request, fields, stored := await _document(db, key, type_key))
    if (names := editing.edited(stored)) is not None:
        given: dict[str, Any] = {
            name.removeprefix(_POLICY): fields.get(name) or (None if name == _MODE else False)
            for name in names
        }
        with fields.checking():
            if given:
                policy = Policy.model_validate(given)
                await actions.save_tenant_policy(db, type_key, key, policy, audit)
            return _back(request, key, type_key, "Saved." if given else "Nothing was changed.")
    return await _page(request, db, key, type_key, editing)


@router.post("/delete", dependencies=[MANAGE])
async def follow_installation(
    request: Request, key: PathKey, type_key: TypeInQuery, db: Write, audit: Audit
) -> Response:
    await actions.save_tenant_policy(db, type_key, key, None, audit)
    return _back(request, key, type_key, "It follows the installation's policy again.")


def _back(request: Request, tenant: str, type_key: str, notice: str) -> Response:
    return go_to(request, with_query(f"/tenants/{tenant}/policy", type=type_key), notice)


async def _document(db: Db, tenant: str, type_key: str) -> Document:
    """The switches as they are in effect, and the mode if it is the tenant's own."""
    [rules] = await policies.applied(db, [await types.get(db, type_key)], tenant)
    switches = {_POLICY + name: "on" if value else "" for name, value in rules.policy}
    has_own_mode = Reason.INSTALLATION_DEFAULT in rules.reworded
    return switches | {_MODE: str(rules.policy.default_mode) if has_own_mode else ""}


async def _page(request: Request, db: Db, tenant: str, type_key: str, editing: Editing) -> Response:
    return editing.page(
        request,
        "tenant_policy",
        tenant=await tenants.get(db, tenant),
        rules=await types.get(db, type_key),
        modes=list(EmailMode),
    )
