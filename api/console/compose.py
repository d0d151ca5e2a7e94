"""Writing a notice: the form, its dry run, and the send."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response

from activities.services import Services
from api.actions.dry_run import DryRun, try_event
from api.actions.notifications import send_notice
from api.audit import auditor
from api.console.forms import Fields, Posted
from api.console.preview import Preview, data_names, preview_policy
from api.console.rendering import go_to, show
from api.console.session import COMPOSE, Composer
from api.deps import App, Now
from models.events import posting, types
from models.operations import search
from models.operations.keys import Scope
from rules.events import NewEvent
from rules.fields import Key, Name
from rules.languages import best_language

router = APIRouter(prefix="/compose")

SUGGESTED_TOPICS = 200
_DATA = "data."


@dataclass(frozen=True, slots=True)
class Review:
    run: DryRun
    preview: Preview
    # The idempotency key of the send that follows this dry run, however often it is clicked.
    once: str


@router.get("", dependencies=[COMPOSE])
async def show_compose(
    request: Request, app: App, type_key: Annotated[Key | None, Query(alias="type")] = None
) -> Response:
    return await _page(request, app, Fields({"type": type_key or ""}))


@router.post("")
async def try_notice(
    request: Request, key: Composer, fields: Posted, app: App, now: Now
) -> Response:
    review = None
    with fields.checking():
        if new := _event_from(fields):
            run = await try_event(app, new, key, now)
            review = Review(run, await _preview(app, new, now), secrets.token_urlsafe(16))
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
    with fields.checking():
        if new := _event_from(fields):
            async with app.transaction() as db:
                event_id = await send_notice(app, db, new, once, now, await auditor(request, db))
            if key.allows(Scope.READ):
                return go_to(request, f"/events/{event_id}?everyone=1", "The notice is on its way.")
            return go_to(request, "/compose", f"The notice is on its way, as event {event_id}.")
    return await _page(request, app, fields)


def _event_from(fields: Fields) -> NewEvent | None:
    typed = {name: text.strip() for name, text in fields.values.items() if text.strip()}
    data = {n.removeprefix(_DATA): text for n, text in typed.items() if n.startswith(_DATA)}
    given: dict[str, Any] = {name: typed.get(name) for name in ("type", "topic", "url")}
    given |= {name: f"{typed[name]}Z" for name in ("send_at", "deadline") if name in typed}
    given["data"] = data | fields.json_object("data")
    given["to"] = [line.strip() for line in fields.get("to").splitlines() if line.strip()] or None
    if not given["to"] and not given["topic"]:
        fields.refuse("topic", "name a topic, or list some people below")
    return None if fields.errors else NewEvent.model_validate(given)


async def _preview(app: Services, new: NewEvent, now: datetime) -> Preview:
    async with app.database.connect() as db:
        event = (await posting.draft(db, new, app.settings, now)).event
    language = best_language(None, event.spec.templates, app.settings.default_language)
    return Preview.of(app, event, language, {})


async def _page(
    request: Request, app: Services, fields: Fields, review: Review | None = None
) -> Response:
    async with app.database.connect() as db:
        offered = await types.list_all(db)
        may_look = request.state.key.allows(Scope.READ)
        topics = await search.topics(db, SUGGESTED_TOPICS) if may_look else []
    chosen = next((rules for rules in offered if rules.key == fields.get("type")), None)
    names = data_names(chosen.spec) if chosen else []
    for name in names:
        if f"missing variable: {name!r}" in fields.errors.get("data", ""):
            del fields.errors["data"]
            fields.refuse(_DATA + name, f"fill in {name}: the type's text needs it")
    return show(
        request,
        "compose" if chosen else "compose_choice",
        status=422 if fields.errors else 200,
        policy=preview_policy(),
        types=offered,
        default=app.settings.default_language,
        rules=chosen,
        names=names,
        topics=topics,
        fields=fields,
        review=review,
    )
