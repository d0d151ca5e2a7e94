"""One-click unsubscribe (RFC 8058). Mail scanners fetch links, so only a POST changes anything."""

from enum import StrEnum
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse

from api.deps import App, Now, Read, Write
from api.linked.guard import LinkGuard, Visitor
from api.linked.look import linked_page
from channels.links import OF_MODE, types_named
from models.db import Db
from models.delivery import emailed
from models.people import preferences
from rules.modes import EmailMode
from rules.origins import Origin, Place
from rules.people import Choice
from rules.preferences import TypeRules
from rules.tokens import Purpose
from rules.types import BuiltIn

router = APIRouter(include_in_schema=False)

Subscriber = Annotated[Visitor, Depends(LinkGuard(Purpose.UNSUBSCRIBE))]


class Fate(StrEnum):
    """What the link means for a type. Each names the entry of settings.toml above its list."""

    WILL_STOP = "will_stop"
    STOPPED = "stopped"
    STILL_SENT = "still_sent"
    HALTED = "halted"
    UNTOUCHED = "untouched"


Fates = dict[Fate, list[TypeRules]]


@router.api_route("/unsubscribe", methods=["GET", "HEAD"])
async def offer_unsubscribe(
    request: Request, visitor: Subscriber, app: App, db: Read
) -> HTMLResponse:
    return _page(request, visitor, app, await _fates(db, visitor))


@router.post("/unsubscribe")
async def unsubscribe(
    request: Request, visitor: Subscriber, app: App, db: Write, now: Now
) -> HTMLResponse:
    """The token says it all, so the body is not read, whatever its encoding."""
    fates = await _fates(db, visitor)
    off, origin = Choice(email_mode=EmailMode.NONE), Origin(place=Place.UNSUBSCRIBE_LINK, at=now)
    for rules in fates.pop(Fate.WILL_STOP):
        await preferences.save(db, visitor.user.id, rules.key, off, origin)
        fates[Fate.STOPPED].append(rules)
    return _page(request, visitor, app, fates)


async def _fates(db: Db, visitor: Visitor) -> Fates:
    user_id, subject = visitor.user.id, visitor.subject
    choices = await preferences.of_user(db, user_id)
    modes = {rules.key: rules.choice(BuiltIn.EMAIL, chosen).mode for rules, chosen in choices}
    # Such a link does not say what its digest carried, so its page lists all the mail that goes on.
    if by_mode := subject.startswith(OF_MODE):
        mode = subject.removeprefix(OF_MODE)
        covered = {key for key in modes if modes[key] == mode}
        covered.update(await emailed.types_in_mode(db, user_id, mode))
    else:
        covered = types_named(subject, modes.keys())
    turned_off = await emailed.types_turned_off(db, user_id)

    fates: Fates = {fate: [] for fate in Fate}
    for rules, _ in choices:
        is_sent = modes[rules.key] is not EmailMode.NONE
        if rules.key not in covered:
            if by_mode and is_sent:
                fates[Fate.UNTOUCHED].append(rules)
        elif rules.imposed:
            fates[Fate.STILL_SENT if is_sent else Fate.HALTED].append(rules)
        else:
            # Even if it is not sent now: it must stay off when a pause ends or a default changes.
            fates[Fate.STOPPED if rules.key in turned_off else Fate.WILL_STOP].append(rules)
    return fates


def _state(fates: Fates) -> str:
    if fates.get(Fate.WILL_STOP):
        return "ask"
    if fates[Fate.STOPPED]:
        return "partly" if fates[Fate.STILL_SENT] or fates[Fate.UNTOUCHED] else "done"
    return "refused" if fates[Fate.STILL_SENT] else "nothing"


def _page(request: Request, visitor: Visitor, app: App, fates: Fates) -> HTMLResponse:
    def name(rules: TypeRules) -> str:
        return rules.spec.name_in(visitor.user.language, app.settings.default_language, rules.key)

    return linked_page(
        request,
        "unsubscribe",
        visitor.language,
        state=_state(fates),
        lists={fate: sorted(map(name, types), key=str.casefold) for fate, types in fates.items()},
    )
