"""The audit log, with its filters and a link to each entry's subject."""

import re
from typing import Annotated, Literal
from uuid import UUID

from fastapi import APIRouter, Query, Request, Response

from api.console.rendering import PAGE_SIZE, show, with_query
from api.console.session import MANAGE
from api.deps import Read
from api.paging import RowCursor, split_page
from models.operations import audit, keys
from models.operations.audit import Subject
from models.people.lookup import users_called
from rules.fields import Label

router = APIRouter()

_UUID = re.compile(r" [0-9a-f]{8}-[0-9a-f-]{27}")


def _link_to(subject: Subject) -> tuple[str, str]:
    """Its page, and the link's text."""
    id_, name = subject.id, subject.name
    return {
        "delivery": (f"/deliveries/{id_}", f"The delivery to {name}"),
        "event": (f"/events/{id_}", f"The event of type {name}"),
        "host": (f"/hosts/{id_}", f"The host {name}"),
        "key": (f"/keys#key-{id_}", f"The key {name}"),
        "layout": (f"/layouts/{id_}", f"The layout {name}"),
        "suppression": (with_query("/suppressions", channel=id_, prefix=name), name),
        "tenant": (f"/tenants/{id_}", f"The tenant {name}"),
        "toast": (f"/hosts/{id_}", f"The toasts of {name}"),
        "topic": (with_query("/topic", name=id_), f"The topic {name}"),
        "type": (f"/types/{id_}", f"The type {name}"),
        "user": (with_query("/person", id=id_), name),
        "webhook": (f"/webhooks/{id_}", "The webhook"),
    }[subject.kind]


@router.get("/audit-log", dependencies=[MANAGE])
async def show_audit_log(
    request: Request,
    db: Read,
    action: Label = "",
    key_id: Annotated[UUID | Literal[""], Query(alias="by")] = "",
    about: Label = "",
    cursor: RowCursor = None,
) -> Response:
    subjects = None
    if about := about.strip():
        subjects = await audit.subjects_called(db, about, (await users_called(db, [about]))[about])
    found = await audit.list_page(
        db, cursor, PAGE_SIZE + 1, action=action or None, key_id=key_id or None, subjects=subjects
    )
    entries, next_ = split_page(found, PAGE_SIZE, lambda entry: entry.id)
    links = {id_: _link_to(to) for id_, to in (await audit.subjects_of(db, entries)).items()}
    return show(
        request,
        "audit_log",
        # The link says more than an id does.
        entries=[
            (e, _UUID.sub("", e.summary) if e.id in links else e.summary, links.get(e.id))
            for e in entries
        ],
        filters={"action": action, "by": str(key_id), "about": about},
        actions=await audit.actions(db),
        keys=await keys.list_all(db),
        cursor=cursor,
        next=next_,
    )
