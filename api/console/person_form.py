"""Adding, editing and deleting one person."""

from collections.abc import Set
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response

from activities.services import Services
from api.actions import channels, profiles
from api.actions.users import shown
from api.audit import auditor
from api.console.editing import Document, Editing
from api.console.forms import WHOLE_FORM, Fields, Posted, checked
from api.console.rendering import go_to, with_query
from api.console.session import CHANGE_PEOPLE
from api.deps import App, ChangeUser, Now, Read
from models.db import Db
from models.people import users
from models.tables.people import User
from rules.errors import NotFound
from rules.fields import Name
from rules.people import Profile
from rules.zones import zone_names

router = APIRouter(dependencies=CHANGE_PEOPLE)

UserInQuery = Annotated[Name, Query(alias="id")]

_TEXTS = ("email", "name", "avatar_url", "language", "time_zone")
_ADDRESS = "addresses."
_QUIET = ("quiet_hours.start", "quiet_hours.end")
_PLACES = {"quiet_hours": _QUIET[1]}


@router.get("/people/new")
async def show_new_person(request: Request, app: App) -> Response:
    return _page(request, app, Editing.begun({}), None)


@router.post("/people/new")
async def add_person(
    request: Request, fields: Posted, app: App, db: ChangeUser, now: Now
) -> Response:
    with fields.checking(_PLACES):
        user_id = checked("id", Name | None, fields.get("id").strip() or None)
    with fields.checking(_PLACES):
        filled = {name for name, text in fields.values.items() if text}
        profile, audit = _profile_from(app, fields, filled), await auditor(request, db)
        user_id = await profiles.add(app, db, user_id, profile, now, audit)
        return go_to(request, with_query("/person", id=user_id), "Added.")
    return _page(request, app, Editing(fields, {}, {}), None)


@router.get("/person/edit")
async def show_person_form(request: Request, user_id: UserInQuery, app: App, db: Read) -> Response:
    stored = await _document(app, db, await users.get(db, user_id))
    return _page(request, app, Editing.begun(stored), user_id)


@router.post("/person/edit")
async def save_person(
    request: Request, user_id: UserInQuery, fields: Posted, app: App, db: ChangeUser, now: Now
) -> Response:
    try:
        stored = await _document(app, db, await users.hold(db, user_id))
    except NotFound:
        fields.values["id"] = user_id
        fields.refuse(WHOLE_FORM, "this person has been deleted. You can add them again here")
        return _page(request, app, Editing(fields, {}, {}), None)
    editing = Editing.posted(request, fields, stored)
    if (names := editing.edited(stored)) is not None:
        with fields.checking(_PLACES):
            if names:
                profile, audit = _profile_from(app, fields, names), await auditor(request, db)
                await profiles.change(app, db, user_id, profile, now, audit)
            notice = "Saved." if names else "Nothing was changed."
            return go_to(request, with_query("/person", id=user_id), notice)
    return _page(request, app, editing, user_id)


@router.post("/person/delete")
async def delete_person(
    request: Request, user: Annotated[Name, Form()], db: ChangeUser
) -> Response:
    await profiles.delete(db, user, await auditor(request, db))
    return go_to(request, "/people", "Deleted. What still waited for them is not sent.")


async def _document(app: Services, db: Db, row: User) -> Document:
    user = await shown(db, row)
    values = {name: getattr(user, name) or "" for name in _TEXTS} | dict.fromkeys(_QUIET, "")
    if quiet := user.quiet_hours:
        values |= {_QUIET[0]: f"{quiet.start:%H:%M}", _QUIET[1]: f"{quiet.end:%H:%M}"}
    values |= {_ADDRESS + name: "" for name in _addressed(app, {})}
    return values | {_ADDRESS + name: address for name, address in user.addresses.items()}


def _addressed(app: Services, values: dict[str, str]) -> list[str]:
    """The channels whose address the form has a field for."""
    names = channels.addressed(app)
    return [name for name in names if app.channels[name].is_set_up or _ADDRESS + name in values]


def _profile_from(app: Services, fields: Fields, names: Set[str]) -> Profile:
    """Of the fields with these names. An empty one clears its value."""
    typed = {name: fields.get(name).strip() or None for name in {*names, *_QUIET}}
    given: dict[str, Any] = {name: typed[name] for name in _TEXTS if name in names}
    if on_channels := [name for name in names if name.startswith(_ADDRESS)]:
        given["addresses"] = {name.removeprefix(_ADDRESS): typed[name] for name in on_channels}
        for channel, address in given["addresses"].items():
            with fields.checking():
                alone = Profile.model_validate({"addresses": {channel: address}})
                alone.cleaned(channels.addressed(app))
    if not names.isdisjoint(_QUIET):
        start, end = map(typed.get, _QUIET)
        if bool(start) != bool(end):
            fields.refuse(_QUIET[bool(start)], "give both times, or neither")
        given["quiet_hours"] = start and end and {"start": start, "end": end}
    profile = Profile.model_validate(given)
    # Only now, so that the form shows all of its errors at once.
    fields.stop_if_refused()
    return profile


def _page(request: Request, app: Services, editing: Editing, user_id: str | None) -> Response:
    addressed = _addressed(app, editing.fields.values)
    return editing.page(
        request, "person_form", user_id=user_id, addressed=addressed, zones=zone_names()
    )
