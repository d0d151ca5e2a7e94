"""Types and their policies: the list, the editor with its preview, and a test send."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from fastapi import APIRouter, Request, Response

from activities.services import Services
from api.actions import channels
from api.actions import types as actions
from api.actions.notifications import send_sample
from api.audit import Audit
from api.console.forms import Fields, Posted, checked
from api.console.preview import Dress, Preview, pane_names, panes_used
from api.console.rendering import go_back, go_to, show, show_editor, with_query
from api.console.samples import SAMPLE_URL, completed, stand_ins
from api.console.session import LOOK, MANAGE, Looker
from api.console.type_form import channels_with_variants, row_counts, spec_from, values_of
from api.console.words import pretty
from api.deps import App, Now, PathKey, Read, Write
from models.content import layouts
from models.db import Db
from models.events import types
from models.operations.keys import Scope
from models.people import users
from rules.content import SampleReader
from rules.errors import Invalid
from rules.events import Event, NewEvent
from rules.fields import Data, Key, Name
from rules.ids import new_id
from rules.modes import EmailMode
from rules.preferences import TypeRules
from rules.types import BUILT_IN, MAX_ROUTE_STEPS, Policy, Template, TypeSpec, Unless
from rules.views import MAX_ACTIONS

router = APIRouter()

# What a new type starts with: its words, and their sample data.
_NEW = (
    Template(title="{{ title }}", body="{{ text }}"),
    {"title": "The office is closed on Friday", "text": "The heating is being replaced."},
)
_NEW_TRANSACTIONAL = (
    Template(title="Confirm your address", body="Your code is {{ code }}.", button="Confirm"),
    {"code": "481 516"},
)


@router.get("/types", dependencies=[LOOK])
async def show_types(request: Request, app: App, db: Read) -> Response:
    listed = await types.list_all(db)
    return show(request, "types", types=listed, default=app.settings.default_language)


@router.get("/new-type", dependencies=[MANAGE])
async def show_new_type(
    request: Request, app: App, db: Read, now: Now, transactional: bool = False
) -> Response:
    words, sample = _NEW_TRANSACTIONAL if transactional else _NEW
    given = {"templates": {app.settings.default_language: words}, "transactional": transactional}
    values = values_of(TypeSpec.model_validate(given | {"email": True}))
    return await _editor(request, app, db, Fields(values | {"sample": pretty(sample)}), None, now)


@router.post("/new-type", dependencies=[MANAGE])
async def create_type(
    request: Request, fields: Posted, app: App, db: Write, now: Now, audit: Audit
) -> Response:
    if fields.get("do") == "save":
        key = fields.get("key").strip()
        with fields.checking():
            if await types.load(db, [checked("key", Key, key)]):
                raise Invalid("a type has this key already: choose another", "key")
        if (spec := spec_from(fields, app.channels)) and not fields.errors:
            with fields.checking():
                await actions.save(app, db, key, spec, audit)
                return go_to(request, f"/types/{key}", "Created. Send yourself a test below.")
    return await _editor(request, app, db, fields, None, now)


@router.get("/types/{key}", dependencies=[LOOK])
async def show_type(request: Request, key: PathKey, app: App, db: Read, now: Now) -> Response:
    rules = await types.get(db, key)
    fields = Fields(values_of(rules.spec) | {"sample": pretty(stand_ins(rules.spec))})
    return await _editor(request, app, db, fields, rules, now)


@router.post("/types/{key}")
async def preview_type(
    request: Request, key: PathKey, operator: Looker, fields: Posted, app: App, db: Read, now: Now
) -> Response:
    """Stores nothing. A key that cannot edit the type sees it as it is saved."""
    rules = await types.get(db, key)
    if not operator.allows(Scope.ADMIN):
        viewing = {name: fields.get(name) for name in ("sample", "language", "pane", "width")}
        fields = Fields(values_of(rules.spec) | viewing)
    return await _editor(request, app, db, fields, rules, now)


@router.post("/types/{key}/save", dependencies=[MANAGE])
async def save_type(
    request: Request, key: PathKey, fields: Posted, app: App, db: Write, now: Now, audit: Audit
) -> Response:
    rules = await types.get(db, key)
    if (spec := spec_from(fields, app.channels)) and not fields.errors:
        with fields.checking():
            await actions.save(app, db, key, spec, audit)
            saved = "Saved. Events in flight keep the earlier version."
            return go_to(request, f"/types/{key}", saved)
    return await _editor(request, app, db, fields, rules, now)


@router.post("/types/{key}/test", dependencies=[MANAGE])
async def test_type(
    request: Request, key: PathKey, fields: Posted, app: App, db: Write, now: Now, audit: Audit
) -> Response:
    """A real event for one user, so their preferences and the route apply as they will later."""
    rules, user = await types.get(db, key), fields.get("user")
    with fields.checking({"data": "sample"}):
        if spec_from(fields, app.channels) != rules.spec:
            raise Invalid("save your changes first: a test sends the type as it is saved", "user")
        if await users.find(db, checked("user", Name, user)) is None:
            raise Invalid("there is no user with this id: find theirs under People", "user")
        sample = _sample_event(fields, key, rules.spec, now)
        new = {"type": key, "to": [user], "data": sample.data, "deadline": sample.deadline}
        if not fields.errors:
            event = NewEvent.model_validate(new | {"url": sample.url})
            event_id = await send_sample(app, db, event, now, audit)
            place = with_query(f"/events/{event_id}/timeline", user=user)
            return go_to(request, place, "The test is on its way.")
    return await _editor(request, app, db, fields, rules, now)


@router.post("/types/{key}/policy", dependencies=[MANAGE])
async def save_policy(
    request: Request, key: PathKey, fields: Posted, db: Write, audit: Audit
) -> Response:
    switches = {name: name in fields.values for name in ("enabled", "email_enabled", "locked")}
    with fields.checking():
        policy = Policy.model_validate(switches | {"default_mode": fields.get("mode") or None})
        await actions.save_policy(db, key, policy, audit)
        return go_back(request, "The policy is saved. It applies to what is still unsent too.")
    return go_back(request, " ".join(fields.errors.values()), "bad")


def _sample_event(fields: Fields, key: str, spec: TypeSpec, now: datetime) -> Event:
    data = completed(spec, checked("sample", Data, fields.json_object("sample")))
    asking = spec.acknowledge
    within = asking and (asking.within or asking.remind_every)
    deadline = now + within if within else None
    return Event(new_id(), key, spec, data, SAMPLE_URL, None, None, now, deadline)


def _sample_user_data(event: Event) -> dict[str, Any]:
    """Sample data may hold `{"user": {"data": …}}`, since no event's data can stand for `user`."""
    match event.data:
        case {"user": {"data": dict(data)}}:
            return data
    return {}


async def _editor(
    request: Request, app: Services, db: Db, fields: Fields, rules: TypeRules | None, now: datetime
) -> Response:
    refused, panes = bool(fields.errors), {}
    spec = spec_from(fields, app.channels)
    languages = list(spec.templates) if spec else []
    chosen = fields.among("language", languages)
    if spec:
        edited = replace(rules, spec=spec) if rules else TypeRules("new", spec, Policy())
        dress = await Dress.stored(app, db, spec.layout)
        with fields.checking():
            event = _sample_event(fields, edited.key, spec, now)
            reader = SampleReader(chosen, data=_sample_user_data(event))
            try:
                panes = Preview(app, dress, reader, not edited.imposed).panes(event)
            except Invalid as error:
                fields.refuse("sample", f"the {chosen} text fails with this data: {error.detail}")
    # A channel or layout that is gone stays where it is named, which a save would otherwise drop.
    offered = [*BUILT_IN, *channels.others(app)]
    in_route = [step.channel for step in rules.spec.route or []] if rules else []
    layout_keys = filter(None, [*await layouts.list_all(db), fields.get("layout")])
    return show_editor(
        request,
        "type",
        refused=refused,
        rules=rules,
        chosen=chosen,
        max_actions=MAX_ACTIONS,
        fields=fields,
        rows=row_counts(fields),
        max_steps=MAX_ROUTE_STEPS,
        languages=languages,
        panes=panes,
        pane_names=pane_names(app),
        used=panes_used(spec) if spec else [],
        modes=list(EmailMode),
        channels=list(dict.fromkeys(offered + in_route)),
        varied=list(dict.fromkeys(offered + channels_with_variants(fields))),
        layouts=list(dict.fromkeys(layout_keys)),
        conditions=list(Unless),
    )
