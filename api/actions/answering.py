"""Who may answer an event: the same rule for the inbox, a toast and an email's link."""

from datetime import datetime
from enum import Enum, auto
from uuid import UUID

from activities.access import check_access
from activities.services import Services
from models.db import Db
from models.events import answers, notifications, receipts, types
from models.events.receipts import Standing
from models.people import inbox, users
from models.people.inbox import Among
from rules.errors import Conflict, Forbidden, Invalid, NotFound, Unavailable
from rules.events import Event
from rules.preferences import TypeRules
from rules.snoozes import on_offer
from rules.types import BuiltIn

# A person is waiting.
ACCESS_SECONDS = 5


class Pressed(Enum):
    STANDS = auto()
    OVERRULED = auto()
    NO_SNOOZE = auto()

    def require(self) -> None:
        if self is Pressed.OVERRULED:
            raise Conflict(answers.OVERRULED, "action")
        if self is Pressed.NO_SNOOZE:
            raise Invalid(
                "no snooze is left, this one would not end in time, the type is off,"
                " or the thread is muted",
                "action",
            )


async def open_event(
    services: Services, event_id: UUID, user_id: str
) -> tuple[Event, TypeRules, Standing]:
    """The event, if the person may see it at this moment. Call it with no connection held."""
    pair = (event_id, user_id)
    async with services.database.connect() as db:
        standing = await receipts.standing(db, *pair)
        if standing is None or standing.withdrawn:
            raise NotFound("this user has no such notification, or it was withdrawn")
        event = await notifications.event(db, event_id, user_id)
        rules = await types.of_event(db, event)
    access = await check_access(services, [(rules.spec.access_url, pair)], ACCESS_SECONDS)
    if access.unanswered:
        raise Unavailable("the access check did not answer, so nothing was changed: try again")
    if access.denied:
        raise Forbidden("the access check denies this user this notification")
    return event, rules, standing


async def press(
    services: Services, db: Db, event: Event, user_id: str, action: str, channel: str, now: datetime
) -> Pressed:
    """An answer or a snooze. A snooze during another stands, and changes nothing."""
    if action not in event.spec.snoozes:
        stands = await answers.act(db, event, user_id, action, channel, now)
        return Pressed.STANDS if stands else Pressed.OVERRULED
    standing = await receipts.standing(db, event.id, user_id, lock=True)
    if standing is None or standing.acted_at:
        return Pressed.OVERRULED
    if not standing.snoozed_until:
        user, zones = await users.get(db, user_id), services.settings.language_zones
        rules = await types.of_event(db, event)
        offered = on_offer(event, rules, standing, user, zones, now, muted=standing.muted)
        if not (until := offered.get(action)):
            return Pressed.NO_SNOOZE
        await answers.snooze(db, event, user_id, until, channel, now)
    return Pressed.STANDS


async def resolve(db: Db, event_id: UUID, user_id: str, now: datetime) -> None:
    row = await notifications.get(db, event_id)
    if row.step == 0 and await receipts.standing(db, event_id, user_id) is None:
        raise Conflict("the event is still to go out, and has not come to this user: try again")
    await answers.resolve(db, await notifications.event(db, event_id), user_id, now)


async def answer_item(
    services: Services,
    user_id: str,
    item: UUID,
    action: str,
    expected: UUID | None,
    now: datetime,
    tenant: str | None,
) -> int:
    """Answers the event that an inbox item shows. Gives the count of items that are left unread."""
    async with services.database.connect() as db:
        event_id = await _question(db, user_id, item, expected, tenant)
    event, *_ = await open_event(services, event_id, user_id)
    async with services.transaction() as db:
        # The event may have been withdrawn, or the user deleted, while the check was asked.
        await _question(db, user_id, item, event_id, tenant)
        (await press(services, db, event, user_id, action, BuiltIn.INBOX, now)).require()
        return await inbox.unread(db, user_id, Among(tenant=tenant))


async def _question(
    db: Db, user_id: str, item: UUID, expected: UUID | None, tenant: str | None
) -> UUID:
    # An earlier denial settles nothing: the check is asked again.
    shown = await inbox.newest_event(db, user_id, item, tenant, even_denied=True)
    if expected not in (None, shown):
        raise Conflict("this item shows another notification", "notification_id")
    return shown
