"""The mailbox's page and its JSON."""

import re
from asyncio import to_thread
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Body, FastAPI, HTTPException, Query, Request, Response
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from fastapi.templating import Jinja2Templates

from tocsin.local.mailbox.deps import Message, Messages
from tocsin.local.mailbox.smtp import Receiver
from tocsin.local.mailbox.stand_ins import slack, twilio
from tocsin.local.mailbox.stand_ins.setup import StandIns
from tocsin.local.mailbox.store import EMAIL, Store
from tocsin.local.ports import LOOPBACK

PAGE_SIZE = 50
MOST_RAW_SHOWN = 200_000
FRAME_SANDBOX = "allow-popups allow-popups-to-escape-sandbox"

_HERE = Path(__file__).parent
_PAGE_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'"
_EMAIL_POLICY = (
    f"sandbox {FRAME_SANDBOX}; default-src 'none'; style-src 'unsafe-inline'; "
    f"frame-ancestors 'self'; img-src data: http://{LOOPBACK}:* http://localhost:*"
)
_REMOTE_IMAGE = re.compile(
    r"""(?i)(?:src=|background=|url\()["']?https?://(?!(?:127\.0\.0\.1|localhost)[:/])"""
)

router = APIRouter()
templates = Jinja2Templates(_HERE / "templates")


def create_app(store: Store, receiver: Receiver, stand_ins: StandIns | None) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.store, app.state.receiver, app.state.stand_ins = store, receiver, stand_ins
    for routes in (router, slack.router, twilio.router):
        app.include_router(routes)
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
    remote_images: bool = False,
) -> Response:
    if message.channel != EMAIL:
        shown = {"state": store.state(message), "remembered": store.recall(message.to[-1])}
        return _render(request, store, to, cursor, message=message, **shown)
    content = await to_thread(store.content, message)
    raw = store.raw(message) if view == "raw" else b""
    return _render(
        request,
        store,
        to,
        cursor,
        message=message,
        content=content,
        thread=store.thread(message),
        raw=raw[:MOST_RAW_SHOWN].decode(errors="replace"),
        raw_left_out=max(len(raw) - MOST_RAW_SHOWN, 0),
        remote_images=remote_images,
        has_remote_images=bool(_REMOTE_IMAGE.search(content.html or "")),
        view=view or ("html" if content.html else "text"),
        sandbox=FRAME_SANDBOX,
    )


@router.get("/messages/{message_id}/html")
def message_html(store: Messages, message: Message, remote_images: bool = False) -> Response:
    # At the end, because anything before the doctype would change the layout.
    html = (store.content(message).html or "") + '<base target="_blank">'
    policy = _EMAIL_POLICY + (" http: https:" if remote_images else "")
    return HTMLResponse(html, headers={"Content-Security-Policy": policy})


@router.get("/messages/{message_id}/attachments/{number}")
def attachment(store: Messages, message: Message, number: int) -> Response:
    files = store.content(message).attachments
    if not 0 <= number < len(files):
        raise HTTPException(404, f"Message {message.id} has no attachment {number}.")
    # Never under its own type: a page or a script would run with the mailbox's rights.
    name = quote(files[number].filename, safe="")
    return Response(
        store.attachment(message, number),
        media_type="application/octet-stream",
        headers={"Content-Disposition": f"attachment; filename*=utf-8''{name}"},
    )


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
    channel: str = "",
) -> dict[str, Any]:
    page = store.page(to, cursor, limit, channel)
    items = [await get_message(request, store, message) for message in page.items]
    return {"items": items, "next": page.next, "total": page.total}


@router.get("/api/messages/{message_id}")
async def get_message(request: Request, store: Messages, message: Message) -> dict[str, Any]:
    url = str(request.url_for("message_page", message_id=message.id))
    content = asdict(await to_thread(store.content, message))
    for number, file in enumerate(content["attachments"]):
        file["url"] = f"{url}/attachments/{number}"
    return asdict(message) | content | {"url": url}


@router.post("/api/refusals", status_code=204)
async def refuse_next(request: Request, to: Annotated[str, Body(embed=True)]) -> None:
    request.app.state.receiver.refuse_next(to)


def _render(request: Request, store: Store, to: str, cursor: int | None, **shown: Any) -> Response:
    page = store.page(to, cursor, PAGE_SIZE)
    context = {"page": page, "to": to, "cursor": cursor, "revision": store.revision, **shown}
    return templates.TemplateResponse(request, "mailbox.html", context)
