"""In 0.1.0 an event's workflow ended with its route, and no deadline was reported."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import UUID

import psycopg

from activities.looks import look_at_event
from models import schema
from rules.steps import Row

DUMP = Path(__file__).parent / "databases" / "0.1.0.sql"


async def test_a_deadline_to_come_is_reported_and_one_that_had_passed_is_not(
    empty_database, make_stack
):
    with psycopg.connect(empty_database) as connection:
        connection.execute(DUMP.read_text())
        connection.execute("TRUNCATE public.webhook_endpoints, public.wakeups CASCADE")
        query = """
            UPDATE public.notifications SET deadline = now() + make_interval(hours => %s)
            WHERE data->>'who' = %s AND step IS NULL RETURNING id::text
        """
        [coming], [passed] = (
            connection.execute(query, case).fetchone() for case in ((1, "Sent"), (-1, "Digested"))
        )
    schema.migrate(empty_database)
    stack = await make_stack(database_url=empty_database)
    await stack.call("POST", "/v1/webhooks", {"url": stack.url, "events": ["notification.overdue"]})

    await stack.skip(timedelta(hours=2), "notification:")
    await look_at_event(stack.services, Row(UUID(passed)), datetime.now(UTC))

    [overdue] = await stack.items("/v1/webhooks/messages", type="notification.overdue")
    assert overdue["body"]["data"]["notification_id"] == coming
