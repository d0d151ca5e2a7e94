"""Every error as an RFC 9457 problem that names its cause."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from rules.errors import Refusal
from rules.faults import MAX_FAULTS, faults_in, printable

MEDIA_TYPE = "application/problem+json"


class FieldError(BaseModel):
    field: str
    detail: str


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(examples=["time_zone: there is no zone 'Mars/Olympus'"])
    errors: list[FieldError] = []


def problem(
    status: int,
    detail: str,
    errors: Sequence[FieldError] = (),
    headers: Mapping[str, str] | None = None,
) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, errors=[*errors])
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


def refusals(meanings: Mapping[int, str]) -> dict[int | str, dict[str, Any]]:
    """A route's own errors, as its `responses`. Those that its signature implies need no entry."""
    return {status: {"description": meaning} for status, meaning in meanings.items()}


def field_errors(errors: Sequence[Mapping[str, Any]]) -> list[FieldError]:
    """Pydantic's errors as sentences, without the values that were refused."""
    return [FieldError(field=fault.field, detail=fault.cause) for fault in faults_in(errors)]


def _in_request(error: Mapping[str, Any]) -> Mapping[str, Any]:
    """An error at its place in the body, query, path or headers, with none of those named."""
    place, cause = error["loc"][1:] or error["loc"], None
    if error["type"] == "json_invalid":
        place, cause = ["body"], f"it is not JSON: the fault is at character {place[0] + 1:,}"
    elif isinstance(error.get("input"), bytes):
        cause = "send JSON, with Content-Type: application/json"
    return refusal_at(place, cause) if cause else {**error, "loc": place}


def refusal_at(place: Sequence[str], cause: str) -> Mapping[str, Any]:
    """As Pydantic reports what a validator raised."""
    return {"type": "value_error", "loc": place, "ctx": {"error": cause}}


async def _refused(_: Request, error: Refusal) -> Response:
    detail = printable(error.detail)
    errors = [FieldError(field=error.field, detail=detail)] if error.field else []
    headers = {"WWW-Authenticate": "Bearer"} if error.status == 401 else None
    return problem(error.status, f"{error.field}: {detail}" if errors else detail, errors, headers)


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    errors = field_errors([_in_request(each) for each in error.errors()[:MAX_FAULTS]])
    return problem(422, "; ".join(f"{e.field}: {e.detail}" for e in errors), errors)


async def _http(request: Request, error: HTTPException) -> Response:
    # FastAPI reports whatever stopped it from reading a body as a bare 400.
    if isinstance(error.__cause__, Refusal):
        return await _refused(request, error.__cause__)
    if isinstance(error.__cause__, RecursionError):
        return problem(422, "body: it is nested too deep")
    if isinstance(error.__cause__, ValueError):
        return problem(422, "body: it is not JSON in UTF-8")
    return problem(error.status_code, error.detail, headers=error.headers)


async def database_down(_: Request, __: Exception) -> Response:
    return problem(503, "the database is not available: try again", headers={"Retry-After": "1"})


async def _unexpected(_: Request, __: Exception) -> Response:
    return problem(500, "something failed inside Tocsin: its log has the cause")


def answer_with_problems(app: FastAPI) -> None:
    app.exception_handler(Refusal)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(HTTPException)(_http)
    app.exception_handler(Exception)(_unexpected)
