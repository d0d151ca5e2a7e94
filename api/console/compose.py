"""Writing a notice: the form, its dry run, and the send."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Form, Query, Request, Response

from activities.services import Services
from api.actions.dry_run import DryRun, try_event
from api.actions.notifications import send_notice
from api.audit import auditor
from api.console.forms import Fields, Posted, checked
from api.console.framing import PREVIEW_POLICY
from api.console.notice_form import (
    check_ahead,
    data_from,
    lines_of,
    point_at_missing,
    slots_of,
    times_from,
)
from api.console.preview import Dress, Pane, Preview, counted, panes_used
from api.console.rendering import go_to, show
from api.console.session import COMPOSE, Composer
from api.console.tenant_filter import tenant_called
from api.console.times import moment, viewer_zone
from api.deps import App, Now
from models.db import Db
from models.events import posting, types
from models.operations import keys
from models.operations.keys import Scope
from models.people import lookup, topics
from models.tenants import tenants
from rules.content import SampleReader
from rules.errors import Conflict
from rules.events import NewEvent
from rules.fields import Key, Label, Name
from rules.languages import best_language
from rules.zones import zone_of

router = APIRouter(prefix="/compose")

SUGGESTED_TOPICS = 200
_CHANGED = "nothing was sent, since the type or its layout has changed: do the dry run again"


@dataclass(frozen=True, slots=True)
class Review:
    run: DryRun
    panes: dict[str, Pane]
    # The idempotency key of the send that follows this dry run, however often it is clicked.
    # It ends with the versions that were tried.
    once: str


@router.get("", dependencies=[COMPOSE])
async def show_compose(
    request: Request,
    app: App,
    type_key: Annotated[Key | None, Query(alias="type")] = None,
    tenant: Label = "",
) -> Response:
    return await _page(request, app, Fields({"type": type_key or "", "tenant": tenant}))


@router.post("")
async def try_notice(
    request: Request, key: Composer, fields: Posted, app: App, now: Now
) -> Response:
    review, zone = None, _zone(request, fields)
    with fields.checking(_places(fields)):
        if new := await _event_from(app, key, fields, zone):
            check_ahead(new.send_at, now, zone)
            panes, versions = await _preview(app, new, now)
            run = await try_event(app, new, key, now)
            review = Review(run, panes, secrets.token_urlsafe(16) + versions)
    return await _page(request, app, fields, review)


@router.post("/send")
async def send(
    request: Request,
    key: Composer,
    once: Annotated[Name, Form()],
    fields: Posted,
    app: App,
    now: Now,
) -> Response:
    zone = _zone(request, fields)
    with fields.checking(_places(fields)):
        if new := await _event_from(app, key, fields, zone):
            async with app.transaction() as db:
                row = await send_notice(app, db, new, once, now, await auditor(request, db))
                # Of what was stored, so that no change slips in between. A refusal undoes it.
                check_ahead(new.send_at, row.created_at, zone)
                if not once.endswith(_versions(row.version_id, row.layout_id)):
                    raise Conflict(_CHANGED)
            at = new.send_at and moment(new.send_at, zone)
            done = f"The notice is scheduled for {at}" if at else "The notice is on its way"
            if key.allows(Scope.READ):
                return go_to(request, f"/events/{row.id}?everyone=1", f"{done}.")
            return go_to(request, "/compose", f"{done}, as event {row.id}.")
    return await _page(request, app, fields)


def _zone(request: Request, fields: Fields) -> ZoneInfo:
    """The one that the form named beside its times, whatever the browser has said since."""
    return zone_of(fields.get("zone"), None, {}) if fields.get("zone") else viewer_zone(request)


def _versions(type_version: UUID, layout_version: UUID | None) -> str:
    return "".join(f".{version.hex}" for version in (type_version, layout_version) if version)


def _places(fields: Fields) -> dict[str, str]:
    """Addresses come first in `to`."""
    guests = range(len(lines_of(fields, "addresses")))
    return {"data": "data"} | {f"to.{place}": "addresses" for place in guests}


async def _event_from(
    app: Services, key: keys.Key, fields: Fields, zone: ZoneInfo
) -> NewEvent | None:
    async with app.database.connect() as db:
        rules = next((t for t in await types.list_all(db) if t.key == fields.get("type")), None)
        # Who has which address is not for a key that cannot read.
        people = await _users(db, fields) if key.allows(Scope.READ) else lines_of(fields, "to")
        # Nor are tenants' names.
        tenant = fields.get("tenant").strip() or None
        with fields.checking():
            tenant = await tenant_called(db, fields) if key.allows(Scope.READ) else tenant
    given: dict[str, Any] = {n: fields.get(n).strip() or None for n in ("type", "topic", "url")}
    given |= times_from(fields, zone)
    given |= {"tenant": tenant, "topics": lines_of(fields, "topics") or None}
    given["data"] = data_from(fields, rules.spec) if rules else {}
    guests = [{"email": address} for address in lines_of(fields, "addresses")]
    given["to"] = [*guests, *people] or None
    if not (given["to"] or given["topic"] or given["topics"] or fields.get("to").strip()):
        fields.refuse("topic", "name a topic, or list some people below")
    return None if fields.errors else NewEvent.model_validate(given)


async def _users(db: Db, fields: Fields) -> list[str]:
    names = checked("to", list[Label], lines_of(fields, "to"))
    found = await lookup.users_called(db, names)
    if unknown := [name for name in names if not found[name]]:
        more = f", or {len(unknown) - 1:,} more of these" if unknown[1:] else ""
        fields.refuse("to", f"no user has the id or address {unknown[0]}{more}")
    if shared := [name for name in names if found[name][1:]]:
        fields.refuse("to", f"several users have the address {shared[0]}: give their ids")
    return [user for name in names for user in found[name]]


async def _preview(app: Services, new: NewEvent, now: datetime) -> tuple[dict[str, Pane], str]:
    async with app.database.connect() as db:
        draft = await posting.draft(db, new, app.settings, now)
        event = draft.event
        tenant = await tenants.named(db, event.tenant)
        dress = await Dress.stored(app, db, event.spec.layout, tenant)
        rules = await types.of_event(db, event)
    language = best_language(None, event.spec.templates, app.settings.default_language)
    panes = Preview(app, dress, SampleReader(language), not rules.imposed).panes(event)
    return panes, _versions(draft.version_id, event.layout_id)


async def _page(
    request: Request, app: Services, fields: Fields, review: Review | None = None
) -> Response:
    async with app.database.connect() as db:
        offered = await types.list_all(db)
        may_look = request.state.key.allows(Scope.READ)
        suggested = await topics.ids(db, None, SUGGESTED_TOPICS) if may_look else []
    chosen = next((rules for rules in offered if rules.key == fields.get("type")), None)
    slots = slots_of(chosen.spec) if chosen else []
    point_at_missing(fields, slots)
    return show(
        request,
        "compose" if chosen else "compose_choice",
        status=422 if fields.errors else 200,
        policy=PREVIEW_POLICY,
        zone=_zone(request, fields),
        types=offered,
        default=app.settings.default_language,
        rules=chosen,
        slots=slots,
        counted=counted,
        panes_used=panes_used,
        topics=suggested,
        fields=fields,
        review=review,
    )
