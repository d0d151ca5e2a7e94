"""The routes that orbit and tocsin-agent call."""

from contextlib import suppress
from datetime import UTC, datetime
from uuid import UUID

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from activities.services import Services
from api.actions import scripts
from api.deps import App, Now
from api.fleet.protocol import (
    FleetRoute,
    Text,
    fleet_error,
    known_uuid,
    read_body,
    takes,
    why_not_enrolled,
)
from api.problems import refusals
from channels.wrapper import SCRIPT, script_for
from models.laptops import enrolment, hosts
from models.tables.hosts import Host
from rules.errors import NotFound, Refusal, Unauthorized
from rules.hosts import Agent, Machine, agent_named, real_serial
from rules.toasts import DEVICE_TOKEN, SCRIPT_TIME_LIMIT, TIMED_OUT

router = APIRouter(prefix="/api/fleet/orbit", route_class=FleetRoute, tags=["Agent"])

MAX_NAME = 255


class Enrolment(BaseModel):
    enroll_secret: Text = ""
    hardware_uuid: Text = ""
    hardware_serial: Text = Field("", description="It tells apart machines with one identifier.")
    osquery_identifier: Text = ""
    hostname: Text = ""
    platform: Text = ""
    orbit_node_key: Text = Field("", description="From tocsin-agent: the key that it has so far.")
    copied: bool = Field(False, description="From tocsin-agent: its files were another machine's.")


class Signed(BaseModel):
    orbit_node_key: Text = ""


class NewToken(BaseModel):
    device_auth_token: Text = ""


class ScriptRequest(BaseModel):
    execution_id: Text = ""


class ScriptResult(ScriptRequest):
    exit_code: int
    output: Text = ""
    runtime: float | None = None


class Enrolled(BaseModel):
    orbit_node_key: str


class Pending(BaseModel):
    pending_script_execution_ids: list[UUID]


class Config(BaseModel):
    notifications: Pending
    script_execution_timeout: int


class Script(BaseModel):
    execution_id: UUID
    host_id: int
    script_contents: str
    exit_code: int | None
    output: str
    runtime: int
    notification_url: str | None


def _agent_of(request: Request) -> Agent:
    return agent_named(request.headers.get("user-agent", ""))


async def _caller(request: Request, app: Services) -> Host:
    node_key = (await read_body(request, Signed)).orbit_node_key
    async with app.database.connect() as db:
        return await hosts.by_node_key(db, node_key)


@router.post(
    "/config",
    response_model=Config,
    openapi_extra=takes(Signed),
    description="The host's next script, if one waits.",
)
async def orbit_config(request: Request) -> Response:
    """Every host calls this twice a minute, so it resolves no dependencies."""
    node_key = (await read_body(request, Signed)).orbit_node_key
    app: Services = request.app.state.services
    try:
        async with app.database.connect() as db:
            pending = await hosts.poll(db, node_key, _agent_of(request))
    except Unauthorized:
        async with app.transaction() as db:
            await enrolment.notice_old_key(db, node_key, datetime.now(UTC))
        raise
    return JSONResponse(
        {
            "notifications": {"pending_script_execution_ids": [str(pending)] if pending else []},
            "script_execution_timeout": SCRIPT_TIME_LIMIT.seconds,
        }
    )


@router.post("/enroll", response_model=Enrolled, openapi_extra=takes(Enrolment))
async def orbit_enroll(request: Request, app: App, now: Now) -> Response:
    """Trades the enrol secret for the node key that the other calls carry."""
    given = await read_body(request, Enrolment)
    if reason := why_not_enrolled(app.settings, given.enroll_secret):
        return fleet_error(401, reason, message="Authentication failed")
    identity = given.osquery_identifier or given.hardware_uuid
    if not 0 < len(identity) <= MAX_NAME:
        raise Refusal(f"a host needs an identifier of 1 to {MAX_NAME} characters", "hardware_uuid")
    serial = real_serial(given.hardware_serial[:MAX_NAME])
    names = (given.hardware_uuid, serial, given.hostname, given.platform)
    machine = Machine(identity, *(name[:MAX_NAME] for name in names))
    async with app.transaction() as db:
        node_key = await enrolment.enrol(
            db, machine, _agent_of(request), given.orbit_node_key, given.copied, now
        )
    return JSONResponse({"orbit_node_key": node_key})


@router.post("/device_token", openapi_extra=takes(Signed, NewToken))
async def orbit_device_token(request: Request, app: App, now: Now) -> Response:
    """Sets the token that this host's toast pages are opened with."""
    host = await _caller(request, app)
    token = (await read_body(request, NewToken)).device_auth_token
    if not DEVICE_TOKEN.fullmatch(token):
        raise Refusal("it must be 1 to 255 of A-Z a-z 0-9 - _ . ~", "device_auth_token")
    async with app.database.connect() as db:
        await hosts.rotate_token(db, host.id, token, now)
    return JSONResponse({})


@router.post(
    "/scripts/request",
    response_model=Script,
    openapi_extra=takes(Signed, ScriptRequest),
    responses=refusals({404: "This host has no such execution."}),
)
async def orbit_script(request: Request, app: App, now: Now) -> Response:
    """The script that shows a toast, and the URL of the toast's page."""
    host = await _caller(request, app)
    execution_id = known_uuid((await read_body(request, ScriptRequest)).execution_id)
    fetched = await scripts.fetch(app, host, execution_id, now)
    execution, url = fetched.execution, fetched.url
    return JSONResponse(
        {
            "execution_id": str(execution.id),
            "host_id": host.id,
            "script_contents": script_for(url, host.hardware_serial) if url else SCRIPT,
            "exit_code": execution.exit_code,
            "output": execution.output,
            "runtime": execution.runtime,
            # For tocsin-agent, which runs no scripts.
            "notification_url": url,
        }
    )


@router.post("/scripts/result", openapi_extra=takes(Signed, ScriptResult))
async def orbit_result(request: Request, app: App, now: Now) -> Response:
    """How the script ended. Exit code 0 means that the toast is on the screen."""
    host = await _caller(request, app)
    result = await read_body(request, ScriptResult)
    # No system has a code that does not fit, so such a one says only that the script went wrong.
    exit_code = result.exit_code if abs(result.exit_code) < 2**63 else TIMED_OUT
    runtime = int(result.runtime) if result.runtime and 0 < result.runtime < 2**31 else 0
    with suppress(NotFound):
        execution_id = known_uuid(result.execution_id)
        await scripts.report(app, host, execution_id, exit_code, result.output, runtime, now)
    return JSONResponse({})


@router.head("/ping")
async def orbit_ping() -> Response:
    """The server is up."""
    return Response()
