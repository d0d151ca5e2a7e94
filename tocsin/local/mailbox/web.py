"""The mailbox's page and its JSON."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from fastapi.templating import Jinja2Templates

from tocsin.local.mailbox.smtp import Receiver
from tocsin.local.mailbox.store import Store, Summary
from tocsin.local.ports import LOOPBACK

PAGE_SIZE = 50
FRAME_SANDBOX = "allow-popups allow-popups-to-escape-sandbox"

_HERE = Path(__file__).parent
_PAGE_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'"
_EMAIL_POLICY = (
    f"sandbox {FRAME_SANDBOX}; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'self'"
)

router = APIRouter()
templates = Jinja2Templates(_HERE / "templates")


def create_app(store: Store, receiver: Receiver) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.store, app.state.receiver = store, receiver
    app.include_router(router)
    app.mount("/static", StaticFiles(directory=_HERE / "static"))
    app.middleware("http")(_protect)
    # Emails hold signed links: a site that points its own name at loopback must not read them.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    return app


async def _protect(
    request: Request, call_next: Callable[[Request], Awaitable[Response]]
) -> Response:
    own_origin = str(request.base_url).rstrip("/")
    if request.headers.get("Origin", own_origin) != own_origin:
        return PlainTextResponse("Other sites may not use this mailbox.", 403)
    response = await call_next(request)
    response.headers.setdefault("Content-Security-Policy", _PAGE_POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


async def _store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


Messages = Annotated[Store, Depends(_store)]


async def _message(message_id: int, store: Messages) -> Summary:
    if summary := store.summary(message_id):
        return summary
    raise HTTPException(404, f"There is no message {message_id}.")


Message = Annotated[Summary, Depends(_message)]


@router.get("/")
async def list_page(
    request: Request, store: Messages, to: str = "", cursor: int | None = None
) -> Response:
    return _render(request, store, to, cursor)


@router.get("/messages/{message_id}")
async def message_page(
    request: Request,
    store: Messages,
    message: Message,
    to: str = "",
    cursor: int | None = None,
    view: Literal["html", "text", "headers", "raw"] | None = None,
) -> Response:
    content = store.content(message)
    return _render(
        request,
        store,
        to,
        cursor,
        message=message,
        content=content,
        raw=store.raw(message).decode(errors="replace"),
        view=view or ("html" if content.html else "text"),
        sandbox=FRAME_SANDBOX,
    )


@router.get("/messages/{message_id}/html")
async def message_html(store: Messages, message: Message) -> Response:
    # At the end, because anything before the doctype would change the layout.
    html = (store.content(message).html or "") + '<base target="_blank">'
    return HTMLResponse(html, headers={"Content-Security-Policy": _EMAIL_POLICY})


@router.get("/messages/{message_id}/raw")
async def message_file(store: Messages, message: Message) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{message.id}.eml"'}
    return Response(store.raw(message), media_type="message/rfc822", headers=headers)


@router.get("/api/messages")
async def list_messages(
    request: Request,
    store: Messages,
    to: str = "",
    cursor: int | None = None,
    limit: Annotated[int, Query(ge=1, le=500)] = PAGE_SIZE,
) -> dict[str, Any]:
    page = store.page(to, cursor, limit)
    items = [await get_message(request, store, message) for message in page.items]
    return {"items": items, "next": page.next, "total": page.total}


@router.get("/api/messages/{message_id}")
async def get_message(request: Request, store: Messages, message: Message) -> dict[str, Any]:
    url = str(request.url_for("message_page", message_id=message.id))
    return asdict(message) | asdict(store.content(message)) | {"url": url}


@router.post("/api/refusals", status_code=204)
async def refuse_next(request: Request, to: Annotated[str, Body(embed=True)]) -> None:
    request.app.state.receiver.refuse_next(to)


def _render(request: Request, store: Store, to: str, cursor: int | None, **shown: Any) -> Response:
    page = store.page(to, cursor, PAGE_SIZE)
    context = {"page": page, "to": to, "cursor": cursor, **shown}
    return templates.TemplateResponse(request, "mailbox.html", context)
