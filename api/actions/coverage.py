"""Who has seen an event, as the lines of a spreadsheet."""

from collections.abc import AsyncIterator

from activities.services import Services
from api.spreadsheet import BYTE_ORDER_MARK, Cell, csv_lines
from models.events import coverage
from models.events.coverage import Person
from rules.coverage import Reach
from rules.events import Event

CSV_PAGE = 1000
# A new column goes last, since spreadsheets and programs count them.
CSV_COLUMNS = (
    *("user", "name", "email", "status", "emailed_at", "seen_at", "acted_at", "action"),
    *("reasons", "sent_at", "snoozes", "snoozed_until"),
)


async def as_csv(
    services: Services, event: Event, statuses: list[Reach], *, withdrawn: bool
) -> AsyncIterator[str]:
    yield BYTE_ORDER_MARK + csv_lines([[*CSV_COLUMNS]])
    after = ""
    while True:
        # Given back before each page is sent, so that a slow reader keeps no connection.
        async with services.database.connect() as db:
            page = await coverage.people(db, event, statuses, after, CSV_PAGE, withdrawn=withdrawn)
        yield csv_lines(map(_cells, page))
        if len(page) < CSV_PAGE:
            return
        after = page[-1].user


def _cells(person: Person) -> list[Cell]:
    reasons = (
        f"{reason.channel or 'all channels'} {reason.state}: {reason.explanation}"
        for reason in person.reasons
    )
    return ["; ".join(reasons) if c == "reasons" else getattr(person, c) for c in CSV_COLUMNS]
