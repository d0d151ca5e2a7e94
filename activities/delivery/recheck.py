"""Loads claimed deliveries afresh, and asks of each whether it should still go."""

import time
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from activities.access import Access, check_access
from activities.delivery.lane import Lane
from activities.services import Services
from channels.access import Pair
from models.delivery import claims, delivery_items
from models.delivery.claims import Claimed
from models.delivery.delivery_items import DeliveryItem
from models.events import types
from rules.clocks import Clock
from rules.modes import TEST_MODE, EmailMode
from rules.preferences import TypeRules
from rules.reasons import Reason
from rules.rechecks import (
    Verdict,
    forbids,
    judge_unwritten,
    judge_written,
    recheck_item,
    recheck_recipient,
)
from rules.retries import probe_wait

# If the access check takes longer, what was read before it is read again.
SLOW_ANSWER_SECONDS = 0.25
# Someone whom their email did not find may be given an account later.
LOOK_AGAIN_AFTER = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Wait:
    reason: Reason
    until: datetime
    detail: str | None = None


@dataclass(slots=True)
class Case:
    delivery: Claimed
    verdict: Verdict[DeliveryItem]
    wait: Wait | None = None
    in_batch: bool = False
    # The event whose files it carries, and their size.
    files: tuple[UUID, int] | None = None

    @property
    def type(self) -> str:
        """What a provider may refuse it for. A digest has several types, and goes by its mode."""
        is_alone = self.delivery.mode == EmailMode.IMMEDIATE
        return self.verdict.keep[0].type if is_alone else f"{self.delivery.mode} message"


@dataclass(frozen=True, slots=True)
class Recheck:
    cases: list[Case]
    rules: dict[str, TypeRules]
    # When the rows were read, on the monotonic clock.
    read_at: float


async def recheck(
    services: Services, lane: Lane, ids: list[UUID], token: UUID, now: datetime
) -> Recheck:
    access, asked = Access(), set[Pair]()
    while True:
        async with services.database.connect() as db:
            read_at = time.monotonic()
            deliveries = await claims.load(db, ids, token)
            items = await delivery_items.of_deliveries(db, ids)
            rules = await types.load_for(db, ((item.type, item.tenant) for item in items))
        if not lane.needs_address:
            for delivery in deliveries:
                delivery.address = delivery.user_id
        judged = _judge_items(lane, deliveries, items, rules, now)
        questions = {
            _pair(item): url
            for delivery in deliveries
            for item, reason in judged[delivery.id]
            if (url := rules[item.type].spec.access_url) and _pair(item) not in asked
            # A written message keeps even the items that are no longer needed.
            if reason is None or (delivery.written_to and not forbids(reason))
        }
        if not questions:
            break
        answers = await check_access(services, ((url, pair) for pair, url in questions.items()))
        asked |= questions.keys()
        access.denied |= answers.denied
        access.unanswered |= answers.unanswered
        access.postponed |= answers.postponed
        if time.monotonic() - read_at < SLOW_ANSWER_SECONDS:
            break

    cases = []
    for delivery in deliveries:
        if delivery.has_arrived:
            # It is too late to skip it or hold it back.
            cases.append(Case(delivery, Verdict(keep=[item for item, _ in judged[delivery.id]])))
            continue
        pairs = [
            (item, Reason.ACCESS_DENIED if _pair(item) in access.denied else reason)
            for item, reason in judged[delivery.id]
        ]
        case = Case(delivery, _judge(delivery, pairs))
        case.verdict.skip = _blocked(lane, delivery, now) or case.verdict.skip
        if not case.verdict.skip:
            case.wait = _wait(services, case, rules, access, now)
            case.files = _files(lane, case)
        cases.append(case)
    if wait := next((case.wait for case in cases if case.wait and _is_bound(case.delivery)), None):
        for case in cases:
            case.wait = wait
    return Recheck(cases, rules, read_at)


def _judge_items(
    lane: Lane,
    deliveries: list[Claimed],
    items: list[DeliveryItem],
    rules: dict[str, TypeRules],
    now: datetime,
) -> dict[UUID, list[tuple[DeliveryItem, Reason | None]]]:
    """Each delivery's items, with why the rows say that each should not go."""

    by_id = {delivery.id: delivery for delivery in deliveries}
    blocked = {delivery.id: _blocked(lane, delivery, now) for delivery in deliveries}
    judged: dict[UUID, list[tuple[DeliveryItem, Reason | None]]] = defaultdict(list)
    for item in items:
        if item.delivery_id and (delivery := by_id.get(item.delivery_id)):
            switch = rules[item.type].within(item.tenant).choice(lane.name, item.chosen)
            switch = switch.undigested() if item.attached_bytes or item.requested else switch
            own = recheck_item(item, switch, delivery.mode, now)
            judged[delivery.id].append((item, blocked[delivery.id] or own))
    return judged


def _files(lane: Lane, case: Case) -> tuple[UUID, int] | None:
    for item in case.verdict.keep[:1]:
        if item.attached_bytes and lane.channel and lane.channel.takes_attachments:
            return item.notification_id, item.attached_bytes
    return None


def _is_bound(delivery: Claimed) -> bool:
    return delivery.batch is not None and delivery.maybe_accepted


def _pair(item: DeliveryItem) -> Pair:
    return item.notification_id, item.user_id


def _may_be_found(lane: Lane, delivery: Claimed, now: datetime) -> bool:
    is_fresh_miss = delivery.missed_at and now < delivery.missed_at + LOOK_AGAIN_AFTER
    finds = lane.channel is not None and lane.channel.does("find_address")
    return finds and bool(delivery.email) and not (delivery.is_guest or is_fresh_miss)


def _blocked(lane: Lane, delivery: Claimed, now: datetime) -> Reason | None:
    return recheck_recipient(
        lane.name,
        exists=delivery.link_handle is not None,
        has_address=delivery.address is not None or _may_be_found(lane, delivery, now),
        suppressed=delivery.suppressed,
        configured=bool(lane.outlets),
    )


def _judge(
    delivery: Claimed, items: list[tuple[DeliveryItem, Reason | None]]
) -> Verdict[DeliveryItem]:
    address_changed = delivery.written_to not in (None, delivery.address)
    if delivery.mode == TEST_MODE:
        return Verdict(Reason.ADDRESS_CHANGED if address_changed else None)
    if delivery.written_to is None:
        return judge_unwritten(items, is_digest=delivery.mode != EmailMode.IMMEDIATE)
    return judge_written(
        items, address_changed=address_changed, maybe_accepted=delivery.maybe_accepted
    )


def _wait(
    services: Services,
    case: Case,
    rules: dict[str, TypeRules],
    access: Access,
    now: datetime,
) -> Wait | None:
    delivery, items = case.delivery, case.verdict.keep
    # A batch whose outcome is unknown goes whole, and its members' hours may never agree.
    if delivery.quiet_start is not None and not (delivery.by_hand or _is_bound(delivery)):
        urgent = delivery.mode == EmailMode.IMMEDIATE and rules[items[0].type].spec.goes_first
        until = Clock.of(delivery, services.settings.language_zones).quiet_until(now)
        if until and not urgent:
            return Wait(Reason.QUIET_HOURS, until)
    for item in items if access.unanswered else ():
        if cause := access.unanswered.get(_pair(item)):
            until = now + probe_wait(now - delivery.created_at)
            return Wait(access.why_unanswered(_pair(item)), until, cause)
    return None
