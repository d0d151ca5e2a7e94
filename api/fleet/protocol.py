"""What all of Fleet's routes share: the shape of errors, and bodies that declare no type."""

import hmac
import json
import traceback
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypeVar
from uuid import UUID

import psycopg
import structlog
from fastapi import Request, Response
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, BeforeValidator, ValidationError

from config.settings import Settings
from rules.errors import NotFound, Refusal
from rules.faults import first_fault
from rules.redaction import redact
from rules.text import storable

log = structlog.get_logger()

Handler = Callable[[Request], Awaitable[Response]]
Model = TypeVar("Model", bound=BaseModel)

# Orbit restarts when these change, and any other name would switch on calls that are not served.
CAPABILITIES = "orbit_endpoints,token_rotation"

_MESSAGES = {
    400: "Bad request",
    401: "Authentication required",
    403: "forbidden",
    404: "Resource Not Found",
    409: "Conflict",
    413: "Request too large",
    422: "Validation Failed",
    429: "limit exceeded",
}


class FleetCause(BaseModel):
    name: str
    reason: str


class FleetError(BaseModel):
    message: str
    errors: list[FleetCause]


def fleet_error(
    status: int, reason: str, name: str | None = None, message: str | None = None
) -> Response:
    message = message or _MESSAGES.get(status, "Server error")
    errors = [FleetCause(name=name or "base", reason=reason)]
    return JSONResponse(FleetError(message=message, errors=errors).model_dump(), status)


class FleetRoute(APIRoute):
    def get_route_handler(self) -> Any:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                response = await self.answer(handler, request)
            except Refusal as refusal:
                response = fleet_error(refusal.status, refusal.detail, refusal.field)
            except psycopg.OperationalError:
                # Never a 401, which would have every agent enrol again.
                response = fleet_error(503, "the database is not available: try again")
            except Exception as error:
                # The path may hold a token, and so may the locals that a log can add to a trace.
                cause = redact(repr(error), [request.path_params.get("token", "")])
                trace = "".join(traceback.format_tb(error.__traceback__))
                log.error("a request failed", route=self.path, cause=cause, trace=trace)
                response = fleet_error(500, "something failed inside Tocsin: its log has the cause")
            response.headers["X-Fleet-Capabilities"] = CAPABILITIES
            response.headers["Cache-Control"] = "no-store"
            return response

        return handle

    async def answer(self, handler: Handler, request: Request) -> Response:
        return await handler(request)


def _storable(value: Any) -> Any:
    """An agent cannot mend what it sends, and a refused result would run the script again."""
    if isinstance(value, str):
        return storable(value)
    return "" if value is None else value


Text = Annotated[str, BeforeValidator(_storable)]


def takes(*models: type[BaseModel]) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads these from its body with `read_body`."""
    schemas = [model.model_json_schema() for model in models]
    schema = {
        "type": "object",
        "properties": {name: field for s in schemas for name, field in s["properties"].items()},
        "required": [name for s in schemas for name in s.get("required", [])],
    }
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


async def read_body(request: Request, model: type[Model]) -> Model:
    try:
        return model.model_validate(json.loads((await request.body()).decode(errors="replace")))
    except ValidationError as error:
        fault = first_fault(error)
        raise Refusal(fault.cause, fault.place[0] if fault.place else None) from None
    except (ValueError, RecursionError):
        raise Refusal("the body is not JSON") from None


def why_not_enrolled(settings: Settings, given_secret: str) -> str | None:
    expected = settings.enroll_secret.get_secret_value() if settings.enroll_secret else ""
    if not expected:
        return "TOCSIN_ENROLL_SECRET is not set"
    is_right = hmac.compare_digest(given_secret.encode(), expected.encode())
    return None if is_right else "the enrol secret is wrong"


def known_uuid(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise NotFound("there is nothing with this id") from None
