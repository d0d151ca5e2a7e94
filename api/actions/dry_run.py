"""Who would get an event, and who would not."""

from contextlib import aclosing
from datetime import datetime

from pydantic import BaseModel, Field

from activities.routing.costs import Bill
from activities.routing.dry_run import rehearse
from activities.services import Services
from api.actions.notifications import check_files, warnings_for
from models.delivery import usage
from models.events import posting
from models.operations import keys
from rules.events import MAX_RECIPIENTS, NewEvent
from rules.reasons import Reason, explain
from rules.recipients import GUEST_PREFIX

NAMED_USERS = 100


class Prospect(BaseModel):
    """One decision, and the people whom it would be made for."""

    at: datetime
    channel: str | None = Field(description="Null where it concerns every channel.")
    event: str = Field(description="`added`, `planned`, `skipped` or `waiting`, as on a timeline.")
    reason: str | None = Field(examples=[Reason.NO_ADDRESS])
    explanation: str | None = Field(examples=[Reason.NO_ADDRESS.meaning])
    count: int = 0
    users: list[str] = Field(
        default=[], description=f"The first {NAMED_USERS}. A guest is `guest:` and their address."
    )


class Cost(BaseModel):
    """On a channel whose provider bills for each message. Reminders are not counted."""

    channel: str = Field(examples=["sms"])
    messages: int = Field(description="How many would go, if nobody reacted first.")
    units: int = Field(description="What they would cost.")
    unit: str = Field(description="What the provider bills by.", examples=["segment"])
    left_today: int | None = Field(description="Of the channel's daily cap, if it has one.")


class DryRun(BaseModel):
    recipients: int = 0
    reached: int = Field(default=0, description="Those who would get it on at least one channel.")
    complete: bool = Field(
        default=True, description=f"False if it stopped at {MAX_RECIPIENTS:,} people."
    )
    starts_at: datetime
    warnings: list[str] = []
    decisions: list[Prospect] = Field(
        default=[], description="Empty unless the key has the read scope too."
    )
    costs: list[Cost] = Field(default=[], description="The same. One for each channel that bills.")


async def try_event(app: Services, event: NewEvent, key: keys.Key, now: datetime) -> DryRun:
    check_files(app, event)
    async with app.database.connect() as db:
        draft = await posting.draft(db, event, app.settings, now)
    run = DryRun(starts_at=draft.event.starts_at, warnings=await warnings_for(app, event))
    found: dict[tuple[object, ...], Prospect] = {}
    bills: dict[str, Bill] = {}
    async with aclosing(rehearse(app, draft, bills)) as pages:
        async for entries in pages:
            if run.recipients >= MAX_RECIPIENTS:
                run.complete = False
                break
            run.recipients += len({entry.user_id for entry in entries})
            run.reached += len({e.user_id for e in entries if e.event in ("added", "planned")})
            for entry in entries:
                kind = (entry.at, entry.channel, entry.event, entry.reason)
                if kind not in found:
                    found[kind] = Prospect(
                        at=entry.at,
                        channel=entry.channel,
                        event=entry.event,
                        reason=entry.reason,
                        explanation=explain(entry.reason, entry.channel),
                    )
                prospect = found[kind]
                prospect.count += 1
                if entry.user_id and len(prospect.users) < NAMED_USERS:
                    guest = draft.audience.guests.get(entry.user_id)
                    prospect.users.append(GUEST_PREFIX + guest["email"] if guest else entry.user_id)
    # Even with no names: for one recipient, a reason tells their preferences or quiet hours.
    if key.allows(keys.Scope.READ):
        run.decisions = sorted(found.values(), key=lambda p: (p.at, p.channel or "", -p.count))
        run.costs = [await _cost(app, name, bill, now) for name, bill in bills.items()]
        run.warnings += [
            f"{name} cannot carry {len(bill.unfit):,} of its messages. {bill.unfit[0].rstrip('.')}"
            for name, bill in bills.items()
            if bill.unfit
        ]
    return run


async def _cost(app: Services, name: str, bill: Bill, now: datetime) -> Cost:
    channel, left = app.channels[name], None
    if channel.daily_cap is not None:
        async with app.database.connect() as db:
            left = max(channel.daily_cap - await usage.used(db, name, now.date()), 0)
    return Cost(
        channel=name, messages=bill.messages, units=bill.units, unit=channel.unit, left_today=left
    )
