"""The routes that a toast's window calls, with a device token or its own credential in the path."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel

from api.actions import toast_credentials, toast_requests
from api.deps import App, Now
from api.fleet.limiter import FailureLimiter
from api.fleet.protocol import FleetRoute, Handler, fleet_error, known_uuid, read_body, takes
from api.pages import policy_allowing, render_page
from api.problems import refusals
from channels.wording import wording_language
from models.content import brands
from models.events import notifications
from models.laptops import hosts
from models.tenants import tenants
from rules.errors import Refusal, Unauthorized
from rules.toasts import DEVICE_TOKEN
from rules.views import PROGRESS, View


class DeviceRoute(FleetRoute):
    async def answer(self, handler: Handler, request: Request) -> Response:
        limiter: FailureLimiter = request.app.state.device_limiter
        address = request.client.host if request.client else ""
        if await limiter.is_banned(address):
            refused = fleet_error(429, "too many failures from this address: wait a minute")
            refused.headers["Retry-After"] = "60"
            return refused
        try:
            response = await handler(request)
        except Refusal as refusal:
            if refusal.status < 500:
                await limiter.failed(address)
            raise
        # Not the bare ping: anyone could use that to wipe their count.
        if "token" in request.path_params:
            await limiter.succeeded(address)
        return response


router = APIRouter(route_class=DeviceRoute, tags=["Device"])


async def device_host(request: Request, token: str, app: App, now: Now) -> int:
    if execution_id := toast_credentials.signed_execution(app, token):
        uuid = request.path_params.get("uuid", "")
        return await toast_credentials.host_opened_by(app, execution_id, uuid, now)
    if DEVICE_TOKEN.fullmatch(token):
        async with app.database.connect() as db:
            if host_id := await hosts.id_by_token(db, token, now):
                return host_id
    raise Unauthorized("this device token is unknown or has expired")


DeviceHost = Annotated[int, Depends(device_host)]


class Press(BaseModel):
    action: Any = None


@router.head("/api/fleet/device/ping")
async def device_reachable() -> Response:
    """The server is up."""
    return Response()


@router.head("/api/v1/fleet/device/{token}/ping", include_in_schema=False)
@router.head("/api/latest/fleet/device/{token}/ping")
async def device_ping(_: DeviceHost) -> Response:
    """The device token is valid."""
    return Response()


@router.get("/api/v1/fleet/device/{token}/notifications/{uuid}", include_in_schema=False)
@router.get("/api/latest/fleet/device/{token}/notifications/{uuid}")
async def device_view(uuid: str, host_id: DeviceHost, app: App, now: Now) -> View:
    """What the toast shows now."""
    return await toast_requests.view_of(
        await toast_requests.own_case(app, host_id, known_uuid(uuid), now)
    )


@router.post("/api/v1/fleet/device/{token}/notifications/{uuid}/actions", include_in_schema=False)
@router.post(
    "/api/latest/fleet/device/{token}/notifications/{uuid}/actions",
    openapi_extra=takes(Press),
    responses=refusals(
        {
            403: "The access check denies the user this toast's event.",
            409: "The user gave another answer at the same moment, and that one stands.",
            422: "The view does not offer this action.",
            503: "The access check or the database did not answer. Nothing was recorded.",
        }
    ),
)
async def device_action(
    request: Request, uuid: str, host_id: DeviceHost, app: App, now: Now
) -> View:
    """Presses one of the toast's buttons, and gives the view that follows."""
    action = (await read_body(request, Press)).action if await request.body() else None
    action = action if isinstance(action, str) else ""
    return await toast_requests.press(app, host_id, known_uuid(uuid), action, now)


@router.get("/device/{token}/notifications/{uuid}", include_in_schema=False)
async def device_page(
    request: Request, token: str, uuid: str, host_id: DeviceHost, app: App, now: Now
) -> Response:
    execution_id = toast_credentials.signed_execution(app, token)
    # A window that is open is not refused: it would go on showing what was withdrawn.
    if execution_id and "tocsin-refresh" not in request.headers:
        await toast_credentials.admit_window(app, execution_id, known_uuid(uuid), now)
    case = await toast_requests.own_case(app, host_id, known_uuid(uuid), now)
    view = await toast_requests.view_of(case)
    async with app.database.connect() as db:
        tenant = await notifications.tenant_of(db, case.row.notification_id)
        brand = await brands.in_effect(
            db, app.settings, await tenants.find(db, tenant) if tenant else None
        )
    return render_page(
        request,
        "toast.html",
        policy=policy_allowing([view.logo_url, *(item.icon_url for item in view.items)]),
        brand=brand.name,
        speaks=case.language,
        language=wording_language(case.language),
        view=view,
        progress=PROGRESS,
        actions_path=f"/api/latest/fleet/device/{token}/notifications/{case.row.uuid}/actions",
    )
