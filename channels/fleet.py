"""The calls that Tocsin makes to a Fleet server's API."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Any, TypeVar

import httpx
from pydantic import BaseModel, Field, ValidationError

from rules.fleet import REQUEST_SECONDS, FleetHost, OrEmpty, Words
from rules.redaction import redact

Model = TypeVar("Model", bound=BaseModel)

HOSTS_A_PAGE = 500
QUEUED_A_PAGE = 100
RECENT_ACTIVITIES = 20

# It becomes part of a path.
ExecutionId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,255}$")]


class FleetFault(Exception):
    """Its text is fit to store and to log."""


class FleetDown(FleetFault):
    """No request can be expected to work for now."""

    def __init__(self, cause: str, *, may_have_acted: bool = False) -> None:
        super().__init__(cause)
        self.may_have_acted = may_have_acted


class FleetRefusal(FleetFault):
    """Fleet itself said no to this one request, and did nothing."""

    def __init__(self, cause: str, status: int, field: str) -> None:
        super().__init__(cause)
        self.status, self.field = status, field

    @property
    def means_scripts_off(self) -> bool:
        """A 422 for the script's text names that field, and one for the host does not."""
        return self.status == 422 and not self.field.startswith("script")


class ScriptResult(BaseModel):
    # None while it waits or runs.
    exit_code: int | None = Field(gt=-(2**63), lt=2**63)
    output: str = ""
    runtime: int = 0
    script_contents: str = ""


class _Cause(BaseModel):
    name: str = ""
    reason: str = ""


class _Error(BaseModel):
    message: str
    errors: Annotated[list[_Cause], OrEmpty] = []


class _Hosts(BaseModel):
    hosts: Annotated[list[FleetHost], OrEmpty]


class _OneHost(BaseModel):
    host: FleetHost


class _Queued(BaseModel):
    execution_id: ExecutionId


class _Details(BaseModel):
    script_execution_id: ExecutionId | None = None
    script_name: Words = ""


class _Activity(BaseModel):
    type: str = ""
    details: _Details | None = None


class _Activities(BaseModel):
    activities: Annotated[list[_Activity], OrEmpty]

    def ad_hoc_scripts(self) -> list[str]:
        scripts = (each.details for each in self.activities if each.type == "ran_script")
        unnamed = (script for script in scripts if script and not script.script_name)
        return [script.script_execution_id for script in unnamed if script.script_execution_id]


class FleetApi:
    """`pace` returns when the next request may go."""

    def __init__(
        self, http: httpx.AsyncClient, url: str, token: str, pace: Callable[[], Awaitable[None]]
    ) -> None:
        self._http, self._url, self._token, self._pace = http, url, token, pace

    async def hosts(self, page: int, per_page: int = HOSTS_A_PAGE) -> list[FleetHost]:
        people = {"device_mapping": "true", "populate_end_users": "true"}
        query = {"page": page, "per_page": per_page, "order_key": "id"} | people
        return _read(_Hosts, await self._call("GET", "/hosts", params=query)).hosts

    async def host(self, host_id: int) -> FleetHost | None:
        found = await self._find(_OneHost, f"/hosts/{host_id}", exclude_software="true")
        return found.host if found else None

    async def run_script(self, host_id: int, script: str) -> str:
        """Its execution id. A repeat would queue it again."""
        body = {"host_id": host_id, "script_contents": script}
        return _read(_Queued, await self._call("POST", "/scripts/run", json=body)).execution_id

    async def result(self, execution_id: str) -> ScriptResult | None:
        return await self._find(ScriptResult, f"/scripts/results/{execution_id}")

    async def waiting_scripts(self, host_id: int) -> list[str]:
        """The execution ids of the ad hoc scripts in a host's queue, whoever put them there."""
        path, found = f"/hosts/{host_id}/activities/upcoming", list[str]()
        # A queue takes 1,000 scripts, and installs besides.
        for page in range(20):
            listed = await self._find(_Activities, path, page=page, per_page=QUEUED_A_PAGE)
            found += listed.ad_hoc_scripts() if listed else []
            if listed is None or len(listed.activities) < QUEUED_A_PAGE:
                break
        return found

    async def recent_scripts(self, host_id: int) -> list[str]:
        """The same for those that have just run, newest first."""
        newest = {"order_key": "created_at", "order_direction": "desc"}
        path = f"/hosts/{host_id}/activities"
        listed = await self._find(_Activities, path, per_page=RECENT_ACTIVITIES, **newest)
        return listed.ad_hoc_scripts() if listed else []

    async def cancel(self, host_id: int, execution_id: str) -> None:
        await self._call("DELETE", f"/hosts/{host_id}/activities/upcoming/{execution_id}")

    async def _find(self, model: type[Model], path: str, **query: Any) -> Model | None:
        try:
            return _read(model, await self._call("GET", path, params=query))
        except FleetRefusal as refusal:
            if refusal.status == 404:
                return None
            raise

    async def _call(self, method: str, path: str, **request: Any) -> bytes:
        await self._pace()
        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                reply = await self._http.request(
                    method,
                    f"{self._url}/api/v1/fleet{path}",
                    headers={"Authorization": f"Bearer {self._token}"},
                    follow_redirects=False,
                    timeout=None,
                    **request,
                )
        except httpx.ConnectError as error:
            raise FleetDown(self._fit(f"Fleet cannot be reached: {error}")) from None
        except (httpx.HTTPError, TimeoutError) as error:
            cause = f"Fleet gave no whole answer ({type(error).__name__})"
            raise FleetDown(cause, may_have_acted=True) from None
        if not reply.is_success:
            raise self._fault(reply)
        return reply.content

    def _fault(self, reply: httpx.Response) -> FleetFault:
        status = reply.status_code
        if 300 <= status < 400:
            return FleetDown(f"Fleet answered {status}, a redirect, which is not followed")
        if status == 401:
            return FleetDown("Fleet refused the token (401)")
        # Only Fleet's own shape counts: a proxy's 404 does not say that a host is gone.
        with suppress(ValidationError):
            error = _Error.model_validate_json(reply.content)
            first = error.errors[0] if error.errors else _Cause()
            cause = self._fit(f"Fleet answered {status}: {first.reason or error.message}")
            if status < 500 and status not in (408, 429):
                return FleetRefusal(cause, status, first.name)
            return FleetDown(cause, may_have_acted=status != 429)
        cause = f"the server answered {status}, and not as Fleet does"
        return FleetDown(cause, may_have_acted=status >= 500)

    def _fit(self, text: str) -> str:
        return redact(text, [self._token])


def _read(model: type[Model], body: bytes) -> Model:
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"])) or "the body"
        cause = f"the answer is not what Fleet sends: see {place}"
        raise FleetDown(cause, may_have_acted=True) from None
