"""Webhooks out: their endpoints, and the log of what was sent."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Form, Request, Response

from api.actions import webhooks as actions
from api.actions.webhooks import EndpointChange, EndpointOut, NewEndpoint
from api.audit import Audit
from api.console import webhook_form
from api.console.editing import Editing
from api.console.forms import WHOLE_FORM, Posted
from api.console.rendering import PAGE_SIZE, go_back, go_to, show
from api.console.session import MANAGE, settings_of
from api.deps import App, Now, Read, Write
from models.db import Db
from models.hooks import webhook_endpoints
from rules.errors import NotFound
from rules.webhooks import MessageStatus, new_secret

router = APIRouter(prefix="/webhooks", dependencies=[MANAGE])


@router.get("")
async def show_webhooks(
    request: Request, db: Read, status: MessageStatus | None = None, cursor: UUID | None = None
) -> Response:
    return await _list_page(request, db, status, cursor)


@router.get("/new")
async def show_new_webhook(request: Request) -> Response:
    return _new_page(request, Editing.begun({}, dict(webhook_form.NEW)))


@router.post("")
async def create(
    request: Request, fields: Posted, app: App, db: Write, now: Now, audit: Audit
) -> Response:
    """Answers with the page itself: a redirect would have to store the secret to show it."""
    with fields.checking():
        given = webhook_form.given_in(app, fields, {"url", "description", "events"})
        created = await actions.create(app, db, NewEndpoint.model_validate(given), now, audit)
        return await _list_page(request, db, secret=created.secret)
    return _new_page(request, Editing(fields, {}, {}))


@router.get("/messages/{message_id}")
async def show_message(request: Request, message_id: UUID, db: Read) -> Response:
    message, endpoints = await actions.get_message(db, message_id), await _endpoints(db)
    return show(request, "webhook_message", message=message, endpoints=endpoints)


@router.post("/messages/{message_id}/resend")
async def resend(request: Request, message_id: UUID, db: Write, now: Now, audit: Audit) -> Response:
    await actions.resend(db, message_id, now, audit)
    return go_back(request, "It was queued again, with the same id and body.")


@router.get("/{endpoint_id}")
async def show_webhook(
    request: Request,
    endpoint_id: UUID,
    db: Read,
    status: MessageStatus | None = None,
    cursor: UUID | None = None,
) -> Response:
    return await _endpoint_page(request, db, endpoint_id, status=status, cursor=cursor)


@router.post("/{endpoint_id}")
async def save(
    request: Request, endpoint_id: UUID, fields: Posted, app: App, db: Write, audit: Audit
) -> Response:
    if fields.get("do") == "rotate":
        change = EndpointChange.model_validate({"secret": new_secret()})
        await actions.change(app, db, endpoint_id, change, audit)
        return await _endpoint_page(request, db, endpoint_id, secret=change.secret)
    try:
        row = await webhook_endpoints.hold(db, endpoint_id)
    except NotFound:
        gone = "this webhook has been deleted, with its secret and headers"
        fields.refuse(WHOLE_FORM, f"{gone}. You can create it again here")
        return _new_page(request, Editing(fields, {}, {}))
    stored = webhook_form.document_of(row, app.settings.secrets[0])
    editing = Editing.posted(request, fields, stored)
    if (names := editing.edited(stored)) is not None:
        with fields.checking():
            if given := webhook_form.given_in(app, fields, names, row.events):
                change = EndpointChange.model_validate(given)
                await actions.change(app, db, endpoint_id, change, audit)
            notice = "Saved." if given else "Nothing was changed."
            return go_to(request, f"/webhooks/{endpoint_id}", notice)
    return await _endpoint_page(request, db, endpoint_id, posted=editing)


@router.post("/{endpoint_id}/switch")
async def switch(
    request: Request,
    endpoint_id: UUID,
    app: App,
    db: Write,
    audit: Audit,
    enabled: Annotated[bool, Form()] = False,
) -> Response:
    change = EndpointChange.model_validate({"enabled": enabled})
    await actions.change(app, db, endpoint_id, change, audit)
    return go_back(request, "Turned on." if enabled else "Turned off.")


@router.post("/{endpoint_id}/test")
async def send_test(
    request: Request, endpoint_id: UUID, db: Write, now: Now, audit: Audit
) -> Response:
    await actions.send_test(db, endpoint_id, now, audit)
    return go_back(request, "A test was queued. The log shows how it goes.")


@router.post("/{endpoint_id}/delete")
async def delete(request: Request, endpoint_id: UUID, db: Write, audit: Audit) -> Response:
    await actions.delete(db, endpoint_id, audit)
    return go_to(request, "/webhooks", "Deleted, with its log.")


async def _endpoints(db: Db) -> dict[UUID, EndpointOut]:
    return {endpoint.id: endpoint for endpoint in await actions.list_endpoints(db)}


async def _list_page(
    request: Request,
    db: Db,
    status: MessageStatus | None = None,
    cursor: UUID | None = None,
    secret: str | None = None,
) -> Response:
    return show(
        request,
        "webhooks",
        endpoints=await _endpoints(db),
        log=await actions.list_messages(db, cursor, PAGE_SIZE, status=status),
        chosen=status,
        cursor=cursor,
        secret=secret,
    )


def _new_page(request: Request, editing: Editing) -> Response:
    return editing.page(request, "new_webhook", offered=webhook_form.OFFERED)


async def _endpoint_page(
    request: Request,
    db: Db,
    endpoint_id: UUID,
    *,
    posted: Editing | None = None,
    status: MessageStatus | None = None,
    cursor: UUID | None = None,
    secret: str | None = None,
) -> Response:
    endpoint = EndpointOut.of(row := await webhook_endpoints.get(db, endpoint_id))
    stored = webhook_form.document_of(row, settings_of(request).secrets[0])
    return (posted or Editing.begun(stored)).page(
        request,
        "webhook",
        endpoint=endpoint,
        endpoints={endpoint_id: endpoint},
        offered=webhook_form.OFFERED,
        log=await actions.list_messages(db, cursor, PAGE_SIZE, endpoint_id, status),
        chosen=status,
        cursor=cursor,
        secret=secret,
    )
