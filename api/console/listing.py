"""Events and emails as several pages list them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from activities.services import Services
from api.actions.deliveries import DeliveryOut
from api.actions.wording import words_or_none
from api.console.samples import stand_ins
from models.db import Db
from models.delivery import messages
from models.events import coverage, notifications
from models.operations import delivery_facts, search
from models.people.lookup import user_called
from models.tables.events import Notification
from rules.content import SampleReader
from rules.events import Event
from rules.languages import best_language
from rules.reasons import Reason
from rules.runs import notification_workflow_id
from rules.types import ACKNOWLEDGE, Template


@dataclass(frozen=True, slots=True)
class Heading:
    """An event, with a title that names no reader."""

    row: Notification
    event: Event
    title: str
    workflow_url: str
    # What each answer's button said, by its id.
    answers: dict[str, str]


async def headings(
    app: Services, rows: Sequence[Notification], user_id: str | None = None
) -> list[Heading]:
    """With that user's own data. Hold no connection: a slow template waits for its turn."""
    async with app.database.connect() as db:
        events = await notifications.events(db, (row.id for row in rows), user_id)
    found, language = [], app.settings.default_language
    for row in rows:
        run = app.runs.url_of(notification_workflow_id(row.id))
        # With no reader, as its watchers have it: it would else read as if each had been named.
        event = events[row.id] if user_id else events[row.id].through(None)
        answers = {ACKNOWLEDGE: "Confirmed", Reason.RESOLVED.value: "Resolved"}
        answers |= {one.id: one.label_in(language, language) for one in event.spec.actions}
        found.append(Heading(row, event, await _title(app, event), run, answers))
    return found


async def _title(app: Services, event: Event) -> str:
    language = app.settings.default_language
    anyone = SampleReader(language, "[user]", "[name]", "[address]")
    words = await words_or_none(event, anyone, app.settings)
    if words is None and event.personal:
        words = await words_or_none(_with_blanks(event, language), anyone, app.settings)
    return (words.title if words else "") or event.spec.name_in(language, language, event.type)


def _with_blanks(event: Event, default: str) -> Event:
    """Only its title, with `[plan]` where each recipient has a `plan` of their own."""
    language = best_language(default, event.spec.templates, default)
    title = Template.model_construct(title=event.spec.templates[language].title)
    spec = event.spec.model_copy(update={"templates": {language: title}})
    blanks = {name: f"[{name}]" for name in stand_ins(spec)}
    return replace(event, spec=spec, data=blanks | event.data)


async def heading_of(app: Services, event_id: UUID, user_id: str | None = None) -> Heading:
    async with app.database.connect() as db:
        row = await notifications.get(db, event_id)
    return (await headings(app, [row], user_id))[0]


async def headings_by_id(app: Services, ids: Iterable[UUID | None]) -> dict[UUID, Heading]:
    """Of those that still exist."""
    async with app.database.connect() as db:
        wanted = dict.fromkeys(filter(None, ids))
        rows = [row for id_ in wanted if (row := await notifications.find(db, id_))]
    return {heading.row.id: heading for heading in await headings(app, rows)}


async def recipient_called(db: Db, typed: str, event_id: UUID | None = None) -> str:
    """As `user_called`, for a field about the past, which has guests and deleted users too."""
    for text in dict.fromkeys([typed, typed.strip()]):
        if user_id := await search.recipient(db, text, event_id):
            return user_id
    return await user_called(db, typed)


async def standing_of(db: Db, heading: Heading, user_id: str) -> coverage.Person | None:
    """None for someone who is no recipient, or whom the fan-out has not come to."""
    withdrawn = heading.row.withdrawn_at is not None
    found = await coverage.people(db, heading.event, [], "", 1, withdrawn=withdrawn, only=user_id)
    return found[0] if found else None


@dataclass(frozen=True, slots=True)
class Listed:
    delivery: DeliveryOut
    subject: str | None
    facts: delivery_facts.Facts


async def with_subjects(db: Db, rows: list[DeliveryOut]) -> list[Listed]:
    ids = [row.id for row in rows]
    subjects, facts = await messages.subjects(db, ids), await delivery_facts.of(db, ids)
    return [Listed(row, subjects.get(row.id), facts[row.id]) for row in rows if row.id in facts]
