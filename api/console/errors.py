"""Under /console, each of the API's problems is told as a page."""

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import FastAPI, Request, Response

from api.console.login import login_form
from api.console.rendering import go_back, go_to, place_of, show, with_query
from api.console.unsent import Unsent
from api.console.words import sentence
from api.problems import MEDIA_TYPE, Problem

Handler = Callable[[Request, Any], Awaitable[Response]]


def _as_page(request: Request, problem: Problem) -> Response:
    unsent = Unsent.of(request)
    if unsent and problem.status == 403:
        return unsent.offer(request, 403)
    if unsent and problem.status == 401 and unsent.place != "/logout":
        return login_form(request, "", 401, unsent=unsent)
    if problem.status == 401:
        wanted = place_of(request) if request.method == "GET" else ""
        return go_to(request, with_query("/login", next=wanted))
    cause = sentence(problem.errors[0].detail if len(problem.errors) == 1 else problem.detail)
    if problem.status in (404, 409, 422) and getattr(request.state, "back", None):
        return go_back(request, cause, "bad")
    if problem.status == 422 and request.method == "GET" and len(problem.errors) == 1:
        # No field stands beside it, to say what "it" is.
        cause = f"The “{problem.errors[0].field}” in this page's address is wrong. {cause}"
    return show(request, "error", status=problem.status, problem=problem, cause=cause)


def _in_console(handler: Callable[..., Any]) -> Handler:
    async def answer(request: Request, error: Exception) -> Response:
        response: Response = await handler(request, error)
        in_console = f"{request.scope['path']}/".startswith("/console/")
        if in_console and response.media_type == MEDIA_TYPE:
            return _as_page(request, Problem.model_validate_json(bytes(response.body)))
        return response

    return answer


def answer_with_pages(app: FastAPI) -> None:
    # Handlers, since a route that caught the error itself would commit half of a change.
    for kind, handler in list(app.exception_handlers.items()):
        app.exception_handler(kind)(_in_console(handler))
