"""Events and emails as several pages list them."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from activities.services import Services
from api.actions.deliveries import DeliveryOut
from api.actions.wording import words_or_none
from models.db import Db
from models.delivery import messages
from models.events import coverage, notifications
from models.tables.events import Notification
from rules.content import SampleReader, Words
from rules.events import Event
from rules.runs import notification_workflow_id


@dataclass(frozen=True, slots=True)
class Heading:
    """An event, worded for nobody in particular."""

    row: Notification
    event: Event
    title: str
    body: str
    workflow_url: str


async def headings(app: Services, rows: Sequence[Notification]) -> list[Heading]:
    """Call it with no connection held: a slow template waits for its turn."""
    async with app.database.connect() as db:
        events = await notifications.events(db, (row.id for row in rows))
    language = app.settings.default_language
    anyone = SampleReader(language, "[user]", "[name]", "[address]")
    found = []
    for row in rows:
        words = await words_or_none(events[row.id], anyone, app.settings) or Words.plain("")
        run = app.runs.url_of(notification_workflow_id(row.id))
        found.append(Heading(row, events[row.id], words.title or row.type, words.body, run))
    return found


async def heading_of(app: Services, event_id: UUID) -> Heading:
    async with app.database.connect() as db:
        row = await notifications.get(db, event_id)
    return (await headings(app, [row]))[0]


async def standing_of(db: Db, heading: Heading, user_id: str) -> coverage.Person | None:
    """None for someone who is no recipient, or whom the fan-out has not come to."""
    withdrawn = heading.row.withdrawn_at is not None
    found = await coverage.people(db, heading.event, [], "", 1, withdrawn=withdrawn, only=user_id)
    return found[0] if found else None


@dataclass(frozen=True, slots=True)
class Listed:
    delivery: DeliveryOut
    subject: str | None


async def with_subjects(db: Db, rows: list[DeliveryOut]) -> list[Listed]:
    subjects = await messages.subjects(db, [row.id for row in rows])
    return [Listed(row, subjects.get(row.id)) for row in rows]
