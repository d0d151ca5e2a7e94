"""Refuses what a /v1 route would otherwise ignore. Each guard calls it once it has let a caller in.

An ignored filter widens a request: `DELETE …?user=ada` would withdraw an event for everyone.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import get_args, get_origin

from fastapi import Request, params
from fastapi.dependencies.utils import get_flat_params
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BeforeValidator
from starlette.datastructures import QueryParams
from starlette.requests import ClientDisconnect

from api.problems import refusal_at
from rules.errors import Invalid

# Some clients send one of these with every POST.
_SAYS_NOTHING: tuple[object, ...] = (None, {}, [])
_READ_FOR_NAMES = 64 * 1024

Fault = tuple[tuple[str, ...], str]


async def refuse_unknown_input(request: Request) -> None:
    route: APIRoute = request.scope["route"]
    # Fleet's routes follow Fleet's protocol, whose agents may send more than Tocsin reads.
    if not route.path.startswith("/v1/"):
        return
    faults = list(_query_faults(route, request.query_params)) if request.query_params else []
    if "if-match" in request.headers and request.method != "GET" and 412 not in route.responses:
        faults.append((("header", "If-Match"), "this route cannot check it, so leave it out"))
    if route.body_field is None and "requestBody" not in (route.openapi_extra or {}):
        try:
            faults += _body_faults(await request.body())
        except ClientDisconnect:
            raise Invalid("it was cut short", "body") from None
    if faults:
        raise RequestValidationError([refusal_at(place, cause) for place, cause in faults])


def _query_faults(route: APIRoute, query: QueryParams) -> Iterator[Fault]:
    known = {
        field.alias: field.field_info.annotation
        for field in get_flat_params(route.dependant)
        if isinstance(field.field_info, params.Query)
    }
    takes = ", ".join(known) or "none"
    for name in query:
        if name not in known:
            yield ("query", name), f"there is no such parameter (this route takes {takes})"
        elif len(query.getlist(name)) > 1 and not _is_list(known[name]):
            yield ("query", name), "it is given more than once, and takes one value"


def _is_list(annotation: object) -> bool:
    return get_origin(annotation) is list or any(map(_is_list, get_args(annotation)))


def _said_in(body: bytes) -> object:
    if len(body) <= _READ_FOR_NAMES:
        with suppress(ValueError, RecursionError):
            return json.loads(body.strip() or b"null")
    return body


def _unless_nothing(body: object) -> object:
    """A body arrives as bytes if its Content-Type is not JSON."""
    said = _said_in(body) if isinstance(body, bytes) else body
    return None if said in _SAYS_NOTHING else body


# For a body that may be left out. One that says nothing is taken for none, as on every route.
MAY_SAY_NOTHING = BeforeValidator(_unless_nothing)


def _body_faults(body: bytes) -> list[Fault]:
    said = _said_in(body)
    if said in _SAYS_NOTHING:
        return []
    if isinstance(said, dict):
        return [
            (("body", name), "there is no such field (this route takes no body)") for name in said
        ]
    return [(("body",), "this route takes no body")]
