"""Types and their policies: the list, and the editor with its preview and its test."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Form, Request, Response

from activities.services import Services
from api.actions import channels
from api.actions import types as actions
from api.actions.types import TypeIn
from api.audit import Audit
from api.console import type_form
from api.console.calls import calls_for
from api.console.editing import Document, Editing
from api.console.forms import Fields, Posted, checked
from api.console.preview import Dress, Pane, Preview, pane_names, panes_used
from api.console.rendering import go_to, show
from api.console.samples import sample_event, sample_reader, stand_ins
from api.console.session import LOOK, MANAGE, Looker
from api.console.trials import Sent, Trial
from api.console.type_form import document_of, type_from, values_of
from api.deps import App, Now, PathKey, Read, Write
from models.content import layouts
from models.db import Db
from models.events import types
from models.operations.keys import Scope
from rules.errors import Invalid
from rules.events import Event
from rules.fields import Key
from rules.ids import new_id
from rules.modes import EmailMode
from rules.preferences import TypeRules
from rules.stored_types import restore_spec
from rules.types import BUILT_IN, BuiltIn, Policy, Template, TypeSpec, Unless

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
    listed, default = await types.list_all(db), app.settings.default_language
    return show(request, "types", types=listed, default=default, panes_used=panes_used)


@router.get("/new-type", dependencies=[MANAGE])
async def show_new_type(
    request: Request, app: App, db: Read, now: Now, transactional: bool = False
) -> Response:
    start = _starter(app, transactional=transactional)
    return await _editor(request, app, db, Editing.begun(start, values_of(start)), None, now)


@router.post("/new-type", dependencies=[MANAGE])
async def create_type(
    request: Request, fields: Posted, app: App, db: Write, now: Now, audit: Audit
) -> Response:
    editing = Editing.posted(request, fields, _starter(app))
    if fields.get("do") == "save":
        key = fields.get("key").strip()
        with fields.checking():
            if await types.find(db, checked("key", Key, key)):
                raise Invalid("a type has this key already: choose another", "key")
        if (given := type_from(editing, app.channels)) and not fields.errors:
            with fields.checking():
                await actions.save_given(app, db, key, _without_leftovers(given), audit)
                return go_to(request, f"/types/{key}?call=1", "Created.")
    return await _editor(request, app, db, editing, None, now)


@router.get("/types/{key}", dependencies=[LOOK])
async def show_type(
    request: Request, key: PathKey, app: App, db: Read, now: Now, call: bool = False
) -> Response:
    stored = _document(rules := await types.get(db, key))
    editing = Editing.begun(stored, values_of(stored) | {"call": "1" if call else ""})
    return await _editor(request, app, db, editing, rules, now)


@router.post("/types/{key}")
async def preview_type(
    request: Request, key: PathKey, operator: Looker, fields: Posted, app: App, db: Read, now: Now
) -> Response:
    """Stores nothing. A key that cannot edit the type sees it as it is saved."""
    stored = _document(rules := await types.get(db, key))
    if operator.allows(Scope.ADMIN):
        editing = Editing.posted(request, fields, stored)
    else:
        viewing = {name: fields.get(name) for name in ("sample", "language", "pane", "width")}
        editing = Editing.begun(stored, values_of(stored) | viewing)
    return await _editor(request, app, db, editing, rules, now)


@router.post("/types/{key}/save", dependencies=[MANAGE])
async def save_type(
    request: Request, key: PathKey, fields: Posted, app: App, db: Write, now: Now, audit: Audit
) -> Response:
    if (rules := await types.hold(db, key)) is None:
        fields.values["key"] = key
        fields.refuse("key", "this type has been deleted since you opened it: create it again")
        editing = Editing.posted(request, fields, _starter(app))
        return await _editor(request, app, db, editing, None, now)
    editing = Editing.posted(request, fields, stored := _document(rules))
    given = type_from(editing, app.channels)
    if given and not fields.errors and editing.may_save(_document(given), stored, values_of):
        with fields.checking():
            await actions.save_given(app, db, key, given, audit)
            saved = "Saved. Events in flight keep their words and route, and follow the policy."
            return go_to(request, f"/types/{key}", saved)
    return await _editor(request, app, db, editing, rules, now)


@router.post("/types/{key}/test", dependencies=[MANAGE])
async def test_type(
    request: Request,
    key: PathKey,
    once: Annotated[UUID, Form()],
    fields: Posted,
    app: App,
    db: Write,
    now: Now,
    audit: Audit,
) -> Response:
    """It answers with the editor, which may hold changes that are not saved."""
    stored = _document(rules := await types.get(db, key))
    editing, sent = Editing.posted(request, fields, stored), None
    if (given := type_from(editing, app.channels)) and not fields.errors:
        is_saved = _document(given) | {"sample": None} == stored | {"sample": None}
        preview = await _preview(app, db, key, given, fields)
        event = sample_event(key, given, now)
        if _panes(preview, event, fields):
            with fields.checking({"data": "sample"}, otherwise="user"):
                trial = Trial(app, preview, event, is_saved)
                sent = await trial.send(db, fields.get("user"), once, now, audit)
    if not sent:
        fields.refuse("user", "no test was sent: mend the marked fields first")
    return await _editor(request, app, db, editing, rules, now, sent)


@router.post("/types/{key}/delete", dependencies=[MANAGE])
async def delete_type(request: Request, key: PathKey, db: Write, audit: Audit) -> Response:
    await actions.delete(db, key, audit)
    return go_to(request, "/types", f"The type {key} is deleted.")


def _document(of: TypeRules | TypeIn) -> Document:
    return document_of(of.spec if isinstance(of, TypeRules) else of, of.policy or Policy())


def _starter(app: Services, *, transactional: bool = False) -> Document:
    words, sample = _NEW_TRANSACTIONAL if transactional else _NEW
    given = {"templates": {app.settings.default_language: words}, "transactional": transactional}
    return document_of(TypeSpec.model_validate(given | {"email": True, "sample": sample}), Policy())


def _without_leftovers(given: TypeIn) -> TypeIn:
    """Of the sample data that a new type starts with, where its words no longer read it."""
    started, read = _NEW[1] | _NEW_TRANSACTIONAL[1], stand_ins(given)
    own = (given.sample or {}).items()
    kept = {
        name: value for name, value in own if name in read or (name, value) not in started.items()
    }
    return given.model_copy(update={"sample": kept or None})


async def _preview(app: Services, db: Db, key: str, given: TypeIn, fields: Fields) -> Preview:
    reader = sample_reader(given, fields.among("language", list(given.templates)))
    imposed = TypeRules(key, given, given.policy or Policy()).imposed
    return Preview(app, await Dress.stored(app, db, given.layout), reader, not imposed)


def _panes(preview: Preview, event: Event, fields: Fields) -> dict[str, Pane]:
    try:
        return preview.panes(event)
    except Invalid as error:
        language = preview.reader.language
        fields.refuse("sample", f"the {language} text fails with this data: {error.detail}")
        return {}


async def _editor(
    request: Request,
    app: Services,
    db: Db,
    editing: Editing,
    rules: TypeRules | None,
    now: datetime,
    sent: Sent | None = None,
) -> Response:
    fields, key = editing.fields, rules.key if rules else "new"
    refused, panes = bool(fields.errors), {}
    type_form.add_row(fields, fields.get("add"))
    if given := type_from(editing, app.channels):
        preview = await _preview(app, db, key, given, fields)
        panes = _panes(preview, sample_event(key, given, now), fields)
    languages = list(given.templates) if given else []
    # While the form is at fault, the tabs stay as they were.
    used = panes_used(given or restore_spec(editing.shown))
    saved = rules and sample_event(key, rules.spec, now)
    return editing.page_with_preview(
        request,
        "type",
        refused=refused,
        rules=rules,
        rows=type_form.row_counts(fields),
        languages=languages,
        chosen=fields.among("language", languages),
        panes=panes,
        pane_names=pane_names(app),
        used=used,
        lacks_email_step=bool(given and given.email and BuiltIn.EMAIL not in used),
        once=new_id(),
        sent=sent,
        calls=calls_for(saved, app.settings.public_url) if saved else {},
        **await _options(app, db, editing),
    )


async def _options(app: Services, db: Db, editing: Editing) -> dict[str, Any]:
    """A channel or layout that is gone stays where it is named, which a save would else change."""
    fields, offered = editing.fields, [*BUILT_IN, *channels.others(app)]
    in_route = [step["channel"] for step in editing.shown["route"] or []]
    layout_keys = filter(None, [*await layouts.list_all(db), fields.get("layout")])
    return {
        "modes": list(EmailMode),
        "conditions": list(Unless),
        "channels": list(dict.fromkeys(offered + in_route)),
        "varied": list(dict.fromkeys(offered + type_form.channels_with_variants(fields))),
        "layouts": list(dict.fromkeys(layout_keys)),
    }
