"""A script's result, for the holder of an API key."""

from datetime import datetime
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel

from api.auth import READ
from api.deps import Read
from api.fleet.protocol import FleetRoute, known_uuid
from channels.wrapper import SCRIPT
from models.laptops import executions, hosts
from rules.errors import NotFound
from rules.toasts import CANCELLED, SCRIPTS_OFF, TIMED_OUT

router = APIRouter(route_class=FleetRoute, tags=["Toasts"])

_MESSAGES = {
    None: "The script has no result yet. It runs when the host is online.",
    TIMED_OUT: "The script timed out, was stopped, or reported nothing.",
    SCRIPTS_OFF: "Scripts are disabled in this host's agent.",
    CANCELLED: "The script was withdrawn before the host fetched it.",
}


class Result(BaseModel):
    execution_id: UUID
    host_id: int
    hostname: str
    script_id: None = None
    script_contents: str = SCRIPT
    exit_code: int | None
    output: str
    runtime: int
    message: str
    host_timeout: bool = False
    created_at: datetime
    fetched_at: datetime | None
    finished_at: datetime | None


@router.get(
    "/api/v1/fleet/scripts/results/{execution_id}", dependencies=[READ], include_in_schema=False
)
@router.get("/api/latest/fleet/scripts/results/{execution_id}", dependencies=[READ])
async def get_script_result(execution_id: str, db: Read) -> Result:
    """How the script of one attempt to show a toast ended, in Fleet's shape."""
    execution = await executions.find(db, known_uuid(execution_id))
    if execution is None:
        raise NotFound("there is no execution with this id")
    return Result(
        **execution.model_dump(),
        execution_id=execution.id,
        hostname=(await hosts.get(db, execution.host_id)).hostname,
        message=_MESSAGES.get(execution.exit_code, ""),
    )
