"""Decides which delivery an event goes into: on its route, and again when a mode has changed."""

from collections.abc import Mapping
from datetime import datetime
from typing import Protocol
from uuid import UUID

from activities.services import Services
from models.db import Db
from models.delivery import delivery_items, delivery_plans
from models.delivery.delivery_items import DeliveryItem
from models.delivery.delivery_plans import Plan
from models.events import timeline
from models.runs.wakeups import wake
from rules.clocks import Clock, ClockFacts
from rules.modes import EmailMode
from rules.preferences import Chosen, TypeRules
from rules.reasons import Reason
from rules.rechecks import Verdict, not_set_up
from rules.runs import Share, notification_run
from rules.tenants import group_key


class Addressee(ClockFacts, Protocol):
    user_id: str
    email: str | None


class Occasion(Protocol):
    """A step of a route, or an item that was planned for one."""

    @property
    def channel(self) -> str: ...
    @property
    def index(self) -> int | None: ...
    @property
    def unless(self) -> str | None: ...
    @property
    def reminder(self) -> bool: ...
    @property
    def requested(self) -> bool: ...


class Planner:
    def __init__(
        self, services: Services, rules: TypeRules, *, large: bool, has_files: bool
    ) -> None:
        self._channels, self._zones = services.channels, services.settings.language_zones
        self._rules, self._has_files = rules, has_files
        self._share = Share.of_event(rules.key, urgent=rules.spec.goes_first, large=large)

    def plan(
        self,
        event_id: UUID,
        group: str | None,
        occasion: Occasion,
        person: Addressee,
        chosen: Chosen | None,
        address: str | None,
    ) -> Plan:
        rules, name = self._rules, occasion.channel
        switch = rules.choice(name, chosen)
        # An email with files is its event's alone.
        is_alone = self._has_files or occasion.requested
        (mode, reason), group = (switch.undigested(), None) if is_alone else (switch, group)
        plan = Plan(
            *(event_id, person.user_id, name, mode, self._share),
            *(occasion.index, occasion.unless, occasion.reminder, rules.spec.transactional),
            requested=occasion.requested,
            tenant=rules.tenant,
        )
        channel = self._channels.get(name)
        if mode is EmailMode.NONE:
            plan.dropped = reason
        elif not (channel and channel.is_set_up):
            plan.dropped = not_set_up(name)
        elif mode is not EmailMode.IMMEDIATE:
            plan.clock = Clock.of(person, self._zones)
        elif group and channel.gathers and rules.spec.group_window and not rules.spec.answers:
            plan.group = (group_key(rules.key, rules.tenant, group), rules.spec.group_window)
        # A message that waits may yet get an address, and its recheck will tell.
        elif address is None and channel.needs_address:
            plan.needs_lookup = bool(person.email) and channel.does("find_address")
            plan.dropped = None if plan.needs_lookup else Reason.NO_ADDRESS
        plan.amendable = bool(channel and channel.does("amend"))
        return plan


async def apply_verdicts(
    services: Services,
    db: Db,
    verdicts: list[tuple[Addressee, str | None, Verdict[DeliveryItem]]],
    rules: Mapping[str, TypeRules],
    now: datetime,
) -> None:
    """Takes items out of their deliveries, and plans anew those that are to go another way.

    Each verdict comes with its person and their address.
    """
    dropped = [entry for *_, verdict in verdicts for entry in verdict.drop]
    await delivery_items.take_out(db, dropped, now, replanned=False)

    moving = [entry for *_, verdict in verdicts for entry in verdict.replan]
    plans = [
        Planner(
            services,
            rules[item.type].within(item.tenant),
            large=False,
            has_files=bool(item.attached_bytes),
        ).plan(item.notification_id, item.group_key, item, person, item.chosen, address)
        for person, address, verdict in verdicts
        for item, _ in verdict.replan
    ]
    await delivery_items.take_out(db, moving, now, replanned=True)
    await delivery_plans.place(db, plans, now)
    await timeline.add(db, (plan.entry(now) for plan in plans))
    await wake(
        db,
        (
            notification_run(item.notification_id, item.type)
            for (item, _), plan in zip(moving, plans, strict=True)
            if plan.delivery_id
        ),
    )
