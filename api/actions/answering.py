"""Who may answer an event: the same rule for the inbox, a toast and an email's link."""

from datetime import datetime
from uuid import UUID

from activities.access import check_access
from activities.services import Services
from models.db import Db
from models.events import answers, notifications, receipts, types
from models.events.receipts import Standing
from models.people import inbox
from rules.errors import Conflict, Forbidden, NotFound, Unavailable
from rules.events import Event
from rules.types import BuiltIn

# A person is waiting.
ACCESS_SECONDS = 5


async def open_event(services: Services, event_id: UUID, user_id: str) -> tuple[Event, Standing]:
    """The event, if the person may see it at this moment. Call it with no connection held."""
    pair = (event_id, user_id)
    async with services.database.connect() as db:
        standing = await receipts.standing(db, *pair)
        if standing is None or standing.withdrawn:
            raise NotFound("this user has no such notification, or it was withdrawn")
        event = await notifications.event(db, event_id, user_id)
        rules = await types.get(db, event.type)
    access = await check_access(services, [(rules.spec.access_url, pair)], ACCESS_SECONDS)
    if access.unanswered:
        raise Unavailable("the access check did not answer, so nothing was changed: try again")
    if access.denied:
        raise Forbidden("the access check denies this user this notification")
    return event, standing


async def answer_item(
    services: Services, user_id: str, item: UUID, action: str, expected: UUID | None, now: datetime
) -> int:
    """Answers the event that an inbox item shows. Gives the count of items that are left unread."""
    async with services.database.connect() as db:
        event_id = await _question(db, user_id, item, expected)
    event, _ = await open_event(services, event_id, user_id)
    async with services.transaction() as db:
        # The event may have been withdrawn, or the user deleted, while the check was asked.
        await _question(db, user_id, item, event_id)
        if not await answers.act(db, event, user_id, action, BuiltIn.INBOX, now):
            raise Conflict(answers.OVERRULED, "action")
        return await inbox.unread(db, user_id)


async def _question(db: Db, user_id: str, item: UUID, expected: UUID | None) -> UUID:
    # An earlier denial settles nothing: the check is asked again.
    shown = await inbox.newest_event(db, user_id, item, even_denied=True)
    if expected not in (None, shown):
        raise Conflict("this item shows another notification", "notification_id")
    return shown
