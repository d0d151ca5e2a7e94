"""The reference at /docs, drawn from the OpenAPI document."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from markupsafe import Markup

from api.deps import App
from api.pages import render_page
from api.reference.fields import Row, parameter_rows, rows_of
from api.reference.glossary import Json
from api.reference.samples import curl_for, sample_of
from api.reference.text import coloured, markdown

router = APIRouter(include_in_schema=False)


@dataclass(frozen=True)
class Operation:
    id: str
    method: str
    path: str
    summary: str
    description: Markup
    scopes: list[str]
    schemes: list[str]
    parameters: list[Row]
    body: list[Row]
    answer: list[Row]
    curl: Markup
    status: str
    samples: dict[str, Markup]
    errors: dict[str, Markup]


@dataclass(frozen=True)
class Section:
    name: str
    description: Markup
    operations: list[Operation]


@router.get("/")
async def lead_to_reference(app: App) -> RedirectResponse:
    return RedirectResponse(f"{app.settings.public_path}/docs")


# Not async: the first call builds the document, which should hold up no other request.
@router.get("/docs")
def show_reference(request: Request) -> HTMLResponse:
    spec = request.app.openapi()
    return render_page(
        request,
        "reference.html",
        version=spec["info"]["version"],
        url=spec["servers"][0]["url"],
        introduction=markdown(spec["info"]["description"]),
        sections=_sections(request.app),
    )


@lru_cache(maxsize=1)
def _sections(app: FastAPI) -> list[Section]:
    spec = app.openapi()
    return [
        Section(tag["name"], markdown(tag["description"]), [*_operations(spec, tag["name"])])
        for tag in spec["tags"]
    ]


def _operations(spec: Json, tag: str) -> Iterator[Operation]:
    for path, methods in spec["paths"].items():
        for method, operation in methods.items():
            if operation["tags"][0] == tag:
                yield _shown(method.upper(), path, operation, spec["components"]["schemas"])


def _shown(method: str, path: str, operation: Json, schemas: Json) -> Operation:
    responses = operation["responses"]
    status = min(responses)
    content = responses[status].get("content", {})
    security = {
        name: scopes for way in operation.get("security", []) for name, scopes in way.items()
    }

    def json_rows(content: Json, *, request: bool) -> list[Row]:
        schema = content.get("application/json", {}).get("schema", {})
        return [*rows_of(schema, schemas, request=request)]

    return Operation(
        id=operation["operationId"],
        method=method,
        path=path,
        summary=operation["summary"],
        description=markdown(operation.get("description", "")),
        scopes=security.get("apiKey", []),
        schemes=[*security],
        parameters=[*parameter_rows(operation.get("parameters", []), schemas)],
        body=json_rows(operation.get("requestBody", {}).get("content", {}), request=True),
        answer=json_rows(content, request=False),
        curl=coloured(curl_for(method, path, operation), "bash"),
        status=f"{status} {responses[status]['description']}",
        samples={kind: sample_of(kind, media["example"]) for kind, media in content.items()},
        errors={s: markdown(r["description"]) for s, r in responses.items() if s != status},
    )
