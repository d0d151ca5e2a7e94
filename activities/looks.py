"""The quick step with which a workflow begins each round: what is due, and what is left?"""

from dataclasses import replace
from datetime import datetime
from uuid import UUID

from activities.delivery.planning import apply_verdicts
from activities.routing.asking_again import ask_again
from activities.routing.lane import route_once
from activities.routing.pages import AudiencePage
from activities.services import Services
from activities.steps import present
from models.db import Db
from models.delivery import delivery_items, digests, lanes, stopping
from models.delivery.delivery_items import DeliveryItem
from models.delivery.digests import Digest
from models.delivery.lanes import Owed
from models.events import notifications, overdue, routes, snoozes, tally, types
from models.events.routes import Agenda
from rules.modes import EmailMode
from rules.reasons import Reason, explain
from rules.rechecks import Verdict, recheck_item
from rules.retries import look_again_in
from rules.runs import ROUTE, Queue
from rules.steps import Due, Findings, Row
from rules.summaries import summarise
from rules.types import BuiltIn

# How long a look waits for another step that has its deliveries in hand. Digests' workflows wake
# by the thousand, and while they wait here they leave the processor to sending.
EVENT_PATIENCE = 0.5
DIGEST_PATIENCE = 5.0


async def look_at_event(services: Services, row: Row, now: datetime) -> Findings:
    """Routes a page if that needs no access check, and with it other small events that are due."""
    done = await route_once(services, row.id, now, may_ask=False)
    due = done.left(services)
    agenda = await _keep_time(services, row.id, now)
    routing, expires_at = agenda.routing, agenda.expires_at
    if at := agenda.snooze_ends_at:
        due.append(Due(ROUTE, Queue.INBOX, at if at > now else None, "a snooze to end"))
    if agenda.deadline and agenda.deadline > now:
        due.append(Due(ROUTE, Queue.INBOX, agenda.deadline, "its deadline"))
    if routing:
        step = AudiencePage.next_of(routing).stage[0]
        at = max(step.at, done.rest_until or step.at)
        due.append(Due(ROUTE, Queue.INBOX, at if at > now else None, step.name))
    if expires_at and expires_at <= now:
        async with services.transaction() as db:
            await notifications.expire(db, row.id, now)
    patience = 0 if any(each.at is None for each in due) else EVENT_PATIENCE
    # Its own come first, since the first for each lane is the one that is started.
    due = [*await _sends(services, row.id, now, patience), *due]
    if expires_at and all(each.at for each in due):
        due += await _expiry(services, row.id, expires_at, has_route=routing is not None, now=now)
    if due:
        return Findings(due)
    async with services.database.connect() as db:
        return Findings(summary=summarise(await tally.of_event(db, row.id)))


async def _keep_time(services: Services, event_id: UUID, now: datetime) -> Agenda:
    """Ends the snoozes that are over, and reports a deadline that has come. Gives what is left."""
    async with services.database.connect() as db:
        agenda = await routes.agenda(db, event_id)
        if agenda.withdrawn and agenda.snooze_ends_at:
            await snoozes.drop_all(db, event_id)
            return replace(agenda, snooze_ends_at=None)
    # Until the fan-out has come to everyone, it is not known who is left.
    fans_out = agenda.routing is not None and agenda.routing.step == 0
    if agenda.deadline and agenda.deadline <= now and not fans_out:
        async with services.transaction() as db:
            await overdue.report(db, await notifications.event(db, event_id), now)
    if agenda.snooze_ends_at and agenda.snooze_ends_at <= now:
        await ask_again(services, event_id, now)
        async with services.database.connect() as db:
            return await routes.agenda(db, event_id)
    return agenda


async def _expiry(
    services: Services, event_id: UUID, expires_at: datetime, *, has_route: bool, now: datetime
) -> list[Due]:
    """The workflow stays for it while any delivery waits, whichever workflow owes that."""
    async with services.database.connect() as db:
        waits = await stopping.any_to_expire(db, event_id)
    if expires_at > now:
        return [Due(ROUTE, Queue.INBOX, expires_at, "its expiry")] if waits or has_route else []
    again = now + look_again_in(now - expires_at)
    return [Due(ROUTE, Queue.INBOX, again, "an attempt that is under way")] if waits else []


async def look_at_delivery(services: Services, row: Row, now: datetime) -> Findings:
    if sends := await _sends(services, row.id, now, EVENT_PATIENCE):
        return Findings(sends)
    async with services.database.connect() as db:
        return Findings(summary=summarise(await tally.of_delivery(db, id_=row.id)))


async def look_at_digest(services: Services, row: Row, now: datetime) -> Findings:
    """Follows a change of mode or of zone, and claims the digest when it is due."""
    async with services.database.connect() as db:
        digest = await digests.find(db, row.id)
    if digest and not digest.claimed_at and (due_at := await _plan(services, row.id, now)):
        return Findings([Due(BuiltIn.EMAIL, Queue.EMAIL, due_at, "08:00 where the user is")])
    if sends := await _sends(services, row.id, now, DIGEST_PATIENCE, in_line=True):
        return Findings(sends)
    async with services.database.connect() as db:
        lines = await tally.of_delivery(db, key=digest.key) if digest else []
    return Findings(summary=summarise(lines))


async def _plan(services: Services, digest_id: UUID, now: datetime) -> datetime | None:
    """When it is due, unless that is now."""
    async with services.transaction() as db:
        digest = await digests.lock(db, digest_id)
        if digest is None or digest.claimed_at:
            return None
        await _follow_modes(services, db, digest, now)
        due_at = digest.due_by_clock(services.settings.language_zones, now)
        await digests.move(db, {digest.id: due_at} if due_at != digest.due_at else {})
        if due_at > now:
            return due_at
        await digests.claim_due(db, now, only=digest_id)
        return None


async def _follow_modes(services: Services, db: Db, digest: Digest, now: datetime) -> None:
    """Only a changed mode is acted on early. Anything else may change back before 08:00."""
    items = await delivery_items.of_digest(db, digest.id)
    rules = await types.load_for(db, ((item.type, item.tenant) for item in items))
    verdict = Verdict[DeliveryItem]()
    for item in items:
        switch = rules[item.type].within(item.tenant).choice(item.channel, item.chosen)
        reason = recheck_item(item, switch, EmailMode(digest.mode), now)
        if reason is Reason.MODE_CHANGED:
            verdict.replan.append((item, reason))
        elif reason is Reason.EMAIL_OFF:
            verdict.drop.append((item, reason))
    await apply_verdicts(services, db, [(digest, digest.email, verdict)], rules, now)


async def _sends(
    services: Services, runner_id: UUID, now: datetime, patience: float, *, in_line: bool = False
) -> list[Due]:
    """What the workflow owes on each channel.

    It waits for what a step has claimed and, with `in_line`, for what one has yet to claim.
    """
    owed = await _owed(services, runner_id)
    in_hand = [each for each in owed if _is_in_hand(services, each, now)]
    if patience and in_hand and len(in_hand) == len(owed):
        first = in_hand[0]
        if first.claimed or in_line:
            await services.lanes[first.channel].wait_for(first.share, patience)
            owed = await _owed(services, runner_id)
    now = present(now)
    return [_due(services, each, now) for each in owed]


def _due(services: Services, owed: Owed, now: datetime) -> Due:
    queue = services.lanes[owed.channel].queue
    if _is_in_hand(services, owed, now):
        return Due(owed.channel, queue, now + look_again_in(now - owed.due_at), "its turn")
    at, what = owed.due_at, f"the next attempt: {explain(owed.reason, owed.channel)}"
    return Due(owed.channel, queue, at if at > now else None, what, owed.rank, owed.name)


async def _owed(services: Services, runner_id: UUID) -> list[Owed]:
    async with services.database.connect() as db:
        return await lanes.owed_by(db, runner_id)


def _is_in_hand(services: Services, owed: Owed, now: datetime) -> bool:
    """Whether another step is going to send it."""
    is_next = owed.due_at <= now and not services.lanes[owed.channel].has_room(owed.share)
    return owed.claimed or is_next
