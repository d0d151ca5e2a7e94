"""A Fleet server: reading its hosts, and its webhook for failing policies."""

import hmac
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, Field

from api.actions import fleet as actions
from api.actions.failing_policies import FailingPolicy, raise_policy_toasts
from api.actions.fleet import FleetSynced
from api.audit import auditor
from api.auth import ADMIN
from api.deps import App, Now
from api.problems import refusals
from api.unknown_input import refuse_unknown_input
from rules.errors import Unauthorized

router = APIRouter(prefix="/v1/fleet", tags=["Hosts"])

_OF_A_SYNC = {
    409: "No Fleet server is set up.",
    503: "Fleet or the database did not answer, or Fleet refused. No host was changed.",
}


class PolicyToasts(BaseModel):
    created: int = Field(description="How many hosts get a toast that they have not had before.")


async def sent_by_fleet(
    request: Request,
    app: App,
    token: Annotated[str, Query(description="`TOCSIN_FLEET_WEBHOOK_SECRET`.")] = "",
) -> None:
    """Fleet sends no header or signature. Its own log masks a parameter with this name."""
    secret = app.settings.fleet_webhook_secret
    given = token.encode(errors="replace")
    if not (secret and hmac.compare_digest(given, secret.get_secret_value().encode())):
        raise Unauthorized("it must be the value of TOCSIN_FLEET_WEBHOOK_SECRET", "token")
    await refuse_unknown_input(request)


@router.post("/sync", dependencies=[ADMIN], responses=refusals(_OF_A_SYNC))
async def sync_fleet(request: Request, app: App, now: Now) -> FleetSynced:
    """Reads Fleet's hosts and their people now, and answers when it has."""
    synced = await actions.sync(app, now)
    async with app.transaction() as db:
        audit = await auditor(request, db)
        await audit("fleet.synced", f"Read Fleet's hosts: {synced}")
    return synced


@router.post(
    "/failing-policies",
    dependencies=[Depends(sent_by_fleet)],
    responses=refusals({401: "The token is wrong, or none is set up."} | _OF_A_SYNC),
)
async def take_failing_policy(failing: FailingPolicy, app: App, now: Now) -> PolicyToasts:
    """For Fleet's failing-policies webhook: a `policy` toast, once for each host and policy."""
    return PolicyToasts(created=await raise_policy_toasts(app, failing, now))
