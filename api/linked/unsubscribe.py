"""One-click unsubscribe (RFC 8058). Mail scanners fetch links, so only a POST changes anything."""

from enum import StrEnum
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse

from api.deps import App, Now, Read, Write
from api.linked import elsewhere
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
_UNSENT = (Fate.WILL_STOP, Fate.STOPPED, Fate.HALTED)


async def _is_undo(request: Request) -> bool:
    return await request.body() == b"undo=1"


Undoing = Annotated[bool, Depends(_is_undo)]


@router.api_route("/unsubscribe", methods=["GET", "HEAD"])
async def offer_unsubscribe(
    request: Request, visitor: Subscriber, app: App, db: Read
) -> HTMLResponse:
    return await _page(request, visitor, app, db, undone=False)


@router.post("/unsubscribe")
async def unsubscribe(
    request: Request, visitor: Subscriber, undoing: Undoing, app: App, db: Write, now: Now
) -> HTMLResponse:
    """Any body unsubscribes, whatever its encoding, except the one that the page's Undo sends."""
    fates = await _fates(db, visitor)
    if undoing:
        modes = await _undoable(db, visitor, fates)
    else:
        modes = {rules.key: EmailMode.NONE for rules in fates[Fate.WILL_STOP]}
    origin = Origin(place=Place.UNSUBSCRIBE_LINK, at=now)
    for key, mode in modes.items():
        await preferences.save(
            db, visitor.user.id, key, Choice(email_mode=mode), origin, visitor.tenant
        )
    return await _page(request, visitor, app, db, undone=undoing and bool(modes))


async def _undoable(db: Db, visitor: Visitor, fates: Fates) -> dict[str, EmailMode | None]:
    """What an unsubscribe link replaced, by type. It cannot undo a choice made elsewhere."""
    origins = await preferences.emails_turned_off(db, visitor.user.id, visitor.tenant)
    return {
        rules.key: origin.replaced
        for rules in fates[Fate.STOPPED]
        if (origin := _by_link(origins.get(rules.key)))
    }


def _by_link(origin: Origin | None) -> Origin | None:
    return origin if origin and origin.place is Place.UNSUBSCRIBE_LINK else None


async def _fates(db: Db, visitor: Visitor) -> Fates:
    user_id, subject = visitor.user.id, visitor.subject
    choices = await preferences.of_user(db, user_id, visitor.tenant)
    modes = {rules.key: rules.choice(BuiltIn.EMAIL, chosen).mode for rules, chosen in choices}
    turned_off = await preferences.emails_turned_off(db, user_id, visitor.tenant)
    # Such a link does not say what its digest carried, so its page lists all the mail that goes on.
    if by_mode := subject.startswith(OF_MODE):
        mode = subject.removeprefix(OF_MODE)
        covered = {key for key in modes if modes[key] == mode}
        covered.update(
            rules.key
            for rules, _ in choices
            if (origin := _by_link(turned_off.get(rules.key)))
            and rules.choice(BuiltIn.EMAIL, {BuiltIn.EMAIL: origin.replaced}).mode == mode
        )
        covered.update(await emailed.types_in_mode(db, user_id, mode, visitor.tenant))
    else:
        covered = types_named(subject, modes.keys())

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
    if fates[Fate.WILL_STOP]:
        return "ask"
    if fates[Fate.STOPPED]:
        return "partly" if fates[Fate.STILL_SENT] or fates[Fate.UNTOUCHED] else "done"
    return "refused" if fates[Fate.STILL_SENT] else "nothing"


async def _page(
    request: Request, visitor: Visitor, app: App, db: Db, *, undone: bool
) -> HTMLResponse:
    def name(rules: TypeRules) -> str:
        return rules.spec.name_in(visitor.user.language, app.settings.default_language, rules.key)

    fates = await _fates(db, visitor)
    unsent = {rules.key for fate in _UNSENT for rules in fates[fate]}
    return linked_page(
        request,
        "unsubscribe",
        visitor.language,
        state=_state(fates),
        undone=undone,
        sent_by=await elsewhere.still_emailing(db, visitor, unsent),
        locked_by=await elsewhere.locking(db, visitor, unsent, emailing=True),
        can_undo=bool(await _undoable(db, visitor, fates)),
        lists={fate: sorted(map(name, types), key=str.casefold) for fate, types in fates.items()},
    )
