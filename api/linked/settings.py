"""A person's own page of preferences."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated
from urllib.parse import urlencode

from babel import Locale, UnknownLocaleError
from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from pydantic import TypeAdapter, ValidationError

from api.actions import channels
from api.actions.preferences import Preference, preferences_of
from api.deps import App, Now
from api.linked import elsewhere
from api.linked.guard import DeadEnd, LinkGuard, Visitor
from api.linked.look import linked_page
from api.linked.settings_form import Values, changes_from, edits_in, values_of
from api.linked.times import ShownTime
from channels.wording import LANGUAGES
from models.db import Db
from models.delivery import next_digest
from models.events import types
from models.people import preferences, topics, users
from models.tables.people import User
from rules.clocks import Clock
from rules.fields import Name
from rules.modes import EmailMode
from rules.origins import Origin, Place
from rules.people import Choice, Profile
from rules.tokens import Purpose
from rules.types import BuiltIn
from rules.zones import zone_names

router = APIRouter(include_in_schema=False)

PATH = "/settings/notifications"
# One for each channel of each type.
MAX_FIELDS = 10_000
MUTES_SHOWN = 200
# With more types than this, each category starts folded.
UNFOLDED_TYPES = 12
# A cookie that has the next page say so, once. In the address, a reload would say it again.
_SAVED = "tocsin_saved"

Owner = Annotated[Visitor, Depends(LinkGuard(Purpose.PREFERENCES))]
_SHOWN = TypeAdapter(dict[str, str])
_TOPICS = TypeAdapter(list[Name])


@router.api_route(PATH, methods=["GET", "HEAD"])
async def show_settings(request: Request, visitor: Owner, app: App, now: Now) -> HTMLResponse:
    page = await _page(request, visitor, app, now, edits={}, faults={})
    if _SAVED in request.cookies:
        page.delete_cookie(_SAVED, path=app.settings.public_path + PATH)
    return page


@router.post(PATH)
async def save_settings(request: Request, visitor: Owner, app: App, now: Now) -> Response:
    form = await request.form(max_files=0, max_fields=MAX_FIELDS)
    posted = {name: str(value) for name, value in form.items()}
    try:
        shown = _SHOWN.validate_json(posted.get("shown", ""))
        unmuting = _TOPICS.validate_python(form.getlist("unmute"))
    except ValidationError:
        raise DeadEnd(422, "bad_form", visitor.language) from None
    edits, user, tenant = edits_in(posted, shown), visitor.user, visitor.tenant
    async with app.user_transaction() as db:
        offered = await preferences_of(app, db, user, tenant, unlisted=True)
        names = {preference.type: preference.name for preference in offered}
        optional_email = await preferences.takes_optional_email(db, user.id, tenant)
        current = values_of(None if tenant else user, offered, optional_email=optional_email)
        changes = changes_from(edits, shown, current, names, visitor.language)
        if not changes.faults:
            if changes.profile:
                profile = Profile.model_validate(changes.profile)
                await users.save(db, user.id, profile, app.settings.language_zones, now)
            origin = Origin(place=Place.SETTINGS_PAGE, at=now)
            for type_key, given in changes.choices.items():
                await preferences.save(
                    db, user.id, type_key, Choice.model_validate(given), origin, tenant
                )
            if changes.optional_email is not None:
                await preferences.set_optional_email(
                    db, user.id, origin, tenant, on=changes.optional_email
                )
            for topic in unmuting:
                if await topics.is_known_to(db, topic, user.id, tenant):
                    await topics.set_muted(db, topic, user.id, origin, tenant, muted=False)
    if changes.faults:
        return await _page(request, visitor, app, now, edits, changes.faults, unmuting)
    path = app.settings.public_path + PATH
    answer = RedirectResponse(f"{path}?{urlencode({'token': request.query_params['token']})}", 303)
    answer.set_cookie(_SAVED, "1", max_age=30, path=path, httponly=True)
    return answer


async def _page(
    request: Request,
    visitor: Visitor,
    app: App,
    now: datetime,
    edits: Values,
    faults: Values,
    unmuting: Sequence[str] = (),
) -> HTMLResponse:
    user, language, tenant = visitor.user, visitor.language, visitor.tenant
    clock = Clock.of(user, app.settings.language_zones)
    async with app.database.connect() as db:
        offered = [p for p in await preferences_of(app, db, user, tenant) if p.channels]
        due = await _next_digests(db, user, offered, clock, now, tenant)
        written = {tag for rules in await types.list_all(db) for tag in rules.spec.templates}
        optional_email = await preferences.takes_optional_email(db, user.id, tenant)
        mutes = await topics.of_user(db, user.id, None, MUTES_SHOWN + 1, tenant, muted=True)
        where_muted = await elsewhere.where_muted(db, visitor, (topic.id for topic in mutes))
        chosen_in = await elsewhere.with_own_choices(db, visitor)
        open_types = {preference.type for preference in offered if not preference.locked}
        locked_by = await elsewhere.locking(db, visitor, open_types, emailing=False)
    shown = values_of(None if tenant else user, offered, optional_email=optional_email)
    used = {channel for preference in offered for channel in preference.channels}
    languages = {*LANGUAGES, *written, *filter(None, [user.language])}
    return linked_page(
        request,
        "settings",
        language,
        status=422 if faults else 200,
        address=user.email and _masked(user.email),
        zone_in_use=None if user.time_zone else clock.zone.key,
        categories=_by_category(offered),
        folds=len(offered) > UNFOLDED_TYPES and not faults,
        # Whoever has turned it off can always turn it on again.
        offers_email=not optional_email
        or any(BuiltIn.EMAIL in p.channels and not p.locked for p in offered),
        mutes=sorted(mutes[:MUTES_SHOWN], key=lambda topic: (topic.name or topic.id).casefold()),
        more_mutes=len(mutes) > MUTES_SHOWN,
        where_muted=where_muted,
        chosen_in=chosen_in,
        locked_by=locked_by,
        unmuting=unmuting,
        labels={n: label for n, label in channels.labels(app, user.language).items() if n in used},
        modes=list(EmailMode),
        shown=shown,
        values=shown | {name: value for name, value in edits.items() if name in shown},
        faults=faults,
        saved=_SAVED in request.cookies and not faults,
        digests={mode: ShownTime.of(at, clock.zone, language) for mode, at in due.items()},
        languages=sorted(((tag, _own_name(tag)) for tag in languages), key=lambda pair: pair[1]),
        zones=sorted({*zone_names(), *filter(None, [user.time_zone])}),
    )


def _by_category(offered: list[Preference]) -> dict[str | None, list[Preference]]:
    """Those with no category come last, and so do the fixed ones of each."""
    grouped: dict[str | None, list[Preference]] = {}
    for preference in sorted(offered, key=lambda p: (p.locked, p.name.casefold())):
        grouped.setdefault(preference.category, []).append(preference)
    return {
        name: grouped[name] for name in sorted(grouped, key=lambda c: (not c, str(c).casefold()))
    }


async def _next_digests(
    db: Db, user: User, offered: list[Preference], clock: Clock, now: datetime, tenant: str | None
) -> dict[EmailMode, datetime]:
    in_use = {preference.email_mode for preference in offered if user.email}
    return {
        mode: await next_digest.due_at(db, user.id, mode, clock, now, tenant)
        for mode in (EmailMode.DAILY, EmailMode.WEEKLY)
        if mode in in_use
    }


def _masked(address: str) -> str:
    """Enough for its owner to know it. An email may be forwarded, links and all."""
    name, _, domain = address.rpartition("@")
    return f"{name[0] if len(name) > 2 else ''}•••@{domain}"


def _own_name(tag: str) -> str:
    """What its speakers call a language, so that they find it on a page in any other."""
    try:
        name = Locale.parse(tag, sep="-").get_display_name() or tag
    except (UnknownLocaleError, ValueError):
        return tag
    return name[0].upper() + name[1:]
