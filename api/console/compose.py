"""Writing a notice: the form, its dry run, and the send."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response

from activities.services import Services
from api.actions.dry_run import DryRun, try_event
from api.actions.notifications import send_notice
from api.audit import auditor
from api.console.forms import Fields, Posted
from api.console.framing import PREVIEW_POLICY
from api.console.preview import Dress, Pane, Preview, panes_used
from api.console.rendering import go_to, show
from api.console.samples import is_plain_text, stand_ins
from api.console.session import COMPOSE, Composer
from api.deps import App, Now
from models.events import posting, types
from models.operations import search
from models.operations.keys import Scope
from rules.content import SampleReader
from rules.events import NewEvent
from rules.fields import Key, Name
from rules.languages import best_language
from rules.preferences import TypeRules

router = APIRouter(prefix="/compose")

SUGGESTED_TOPICS = 200
_DATA = "data."
_TIMES = ("send_at", "deadline", "expires_at")


@dataclass(frozen=True, slots=True)
class Review:
    run: DryRun
    panes: dict[str, Pane]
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
    review, rules = None, await _type_of(app, fields)
    with fields.checking(_places(fields)):
        if new := _event_from(fields, rules):
            run = await try_event(app, new, key, now)
            panes = await _panes(app, new, now)
            review = Review(run, panes, secrets.token_urlsafe(16))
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
    with fields.checking(_places(fields)):
        if new := _event_from(fields, await _type_of(app, fields)):
            async with app.transaction() as db:
                event_id = await send_notice(app, db, new, once, now, await auditor(request, db))
            if key.allows(Scope.READ):
                return go_to(request, f"/events/{event_id}?everyone=1", "The notice is on its way.")
            return go_to(request, "/compose", f"The notice is on its way, as event {event_id}.")
    return await _page(request, app, fields)


async def _type_of(app: Services, fields: Fields) -> TypeRules | None:
    async with app.database.connect() as db:
        return next((t for t in await types.list_all(db) if t.key == fields.get("type")), None)


def _lines(fields: Fields, name: str) -> list[str]:
    return [line.strip() for line in fields.get(name).splitlines() if line.strip()]


def _places(fields: Fields) -> dict[str, str]:
    """Addresses come first in `to`."""
    return {f"to.{place}": "addresses" for place in range(len(_lines(fields, "addresses")))}


def _as_needed(text: str, stand_in: object) -> Any:
    """A number, if the templates reckon with it."""
    with suppress(ValueError, RecursionError):
        if isinstance(stand_in, int | float) and type(number := json.loads(text)) in (int, float):
            return number
    return text


def _event_from(fields: Fields, rules: TypeRules | None) -> NewEvent | None:
    typed = {name: text.strip() for name, text in fields.values.items() if text.strip()}
    data = {n.removeprefix(_DATA): text for n, text in typed.items() if n.startswith(_DATA)}
    needed = stand_ins(rules.spec) if rules else {}
    data = {name: _as_needed(text, needed.get(name)) for name, text in data.items()}
    given: dict[str, Any] = {name: typed.get(name) for name in ("type", "topic", "url")}
    given |= {name: f"{typed[name]}Z" for name in _TIMES if name in typed}
    given["data"] = data | fields.json_object("data")
    guests = [{"email": address} for address in _lines(fields, "addresses")]
    given["to"] = [*guests, *_lines(fields, "to")] or None
    if not given["to"] and not given["topic"]:
        fields.refuse("topic", "name a topic, or list some people below")
    return None if fields.errors else NewEvent.model_validate(given)


async def _panes(app: Services, new: NewEvent, now: datetime) -> dict[str, Pane]:
    async with app.database.connect() as db:
        event = (await posting.draft(db, new, app.settings, now)).event
        dress = await Dress.stored(app, db, event.spec.layout)
        rules = await types.get(db, event.type)
    language = best_language(None, event.spec.templates, app.settings.default_language)
    return Preview(app, dress, SampleReader(language), not rules.imposed).panes(event)


async def _page(
    request: Request, app: Services, fields: Fields, review: Review | None = None
) -> Response:
    async with app.database.connect() as db:
        offered = await types.list_all(db)
        may_look = request.state.key.allows(Scope.READ)
        topics = await search.topics(db, SUGGESTED_TOPICS) if may_look else []
    chosen = next((rules for rules in offered if rules.key == fields.get("type")), None)
    needed = stand_ins(chosen.spec) if chosen else {}
    nested = {name: value for name, value in needed.items() if isinstance(value, list | dict)}
    # Each with an example, where not any text will do.
    names = {n: "" if is_plain_text(n, v) else v for n, v in needed.items() if n not in nested}
    for name in names:
        if f"missing variable: {name!r}" in fields.errors.get("data", ""):
            del fields.errors["data"]
            fields.refuse(_DATA + name, f"fill in {name}: the type's text needs it")
    return show(
        request,
        "compose" if chosen else "compose_choice",
        status=422 if fields.errors else 200,
        policy=PREVIEW_POLICY,
        types=offered,
        default=app.settings.default_language,
        rules=chosen,
        names=names,
        nested=nested,
        used=panes_used(chosen.spec) if chosen else [],
        topics=topics,
        fields=fields,
        review=review,
    )
