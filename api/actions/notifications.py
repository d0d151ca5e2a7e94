"""Posting and withdrawing events. An operator's are audited, and an application's are not."""

from datetime import datetime
from uuid import UUID

from activities.services import Services
from api.actions.audit import Auditor
from models.db import Db
from models.events import notifications, posting
from models.people import empty_topics
from models.tables.events import Notification
from rules.errors import Invalid
from rules.events import NewEvent
from rules.types import BuiltIn


def check_files(app: Services, new: NewEvent) -> None:
    """An adapter that knows nothing of files would send the email without them."""
    for outlet in app.lanes[BuiltIn.EMAIL].outlets.values() if new.attachments else ():
        if not outlet.provider.takes_attachments:
            cause = f"the {outlet.name} email provider's adapter does not send attachments"
            raise Invalid(cause, "attachments")


async def warnings_for(app: Services, new: NewEvent) -> list[str]:
    """What is allowed, and is more likely a slip."""
    if not new.all_topics:
        return []
    async with app.database.connect() as db:
        empty = await empty_topics.among(db, new.all_topics)
    return [
        f"nobody subscribes to the topic {topic!r}: "
        + (f"you may mean {meant!r}" if meant else "check its spelling")
        for topic, meant in empty
    ]


async def post(app: Services, new: NewEvent, key: str | None, now: datetime) -> UUID:
    check_files(app, new)
    async with app.user_transaction() if new.describes_people else app.transaction() as db:
        return await posting.accept(db, new, key, app.settings, now)


async def _post_once(
    app: Services, db: Db, new: NewEvent, once: object, now: datetime
) -> Notification:
    """With the same `once`, a form's event is made one time. It is new if it was created `now`."""
    event_id = await posting.accept(db, new, f"console:{once}", app.settings, now)
    return await notifications.get(db, event_id)


async def send_notice(
    app: Services, db: Db, new: NewEvent, once: str, now: datetime, audit: Auditor
) -> Notification:
    if (row := await _post_once(app, db, new, once, now)).created_at == now:
        topics = "topics" if new.all_topics[1:] else "topic"
        to = f"the {topics} {', '.join(new.all_topics)}" if new.all_topics else "chosen people"
        await audit("event.sent", f"Sent a notice of type {new.type} to {to}", row.id)
    return row


async def send_sample(
    app: Services, db: Db, new: NewEvent, once: UUID, now: datetime, audit: Auditor
) -> UUID:
    if (row := await _post_once(app, db, new, once, now)).created_at == now:
        to = ", ".join(new.to or ())
        await audit("type.tested", f"Sent a test of {new.type} to {to}", row.id)
    return row.id


async def withdraw_event(db: Db, event_id: UUID, now: datetime, audit: Auditor) -> None:
    await notifications.withdraw(db, event_id, now)
    await audit("event.withdrawn", f"Withdrew the event {event_id}", event_id)
