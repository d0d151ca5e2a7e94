"""What the steps that are due do for one page of recipients. It reads and stores nothing."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from uuid import uuid5

from activities.delivery.planning import Planner
from activities.services import Services
from models.delivery.delivery_plans import Plan
from models.events.audience import Recipient
from models.events.snoozes import Snooze
from models.events.timeline import Entry
from rules.events import Event
from rules.hosts import why_no_toasts
from rules.ids import new_id
from rules.preferences import TypeRules
from rules.reasons import Reason
from rules.rechecks import is_out_of_reach
from rules.routes import PlannedStep, admission, fallback_of, needless
from rules.tenants import group_key
from rules.types import BuiltIn


@dataclass(slots=True)
class ToastPlan:
    step: PlannedStep
    # The id and name of each host, by its owner.
    laptops: dict[str, list[tuple[int, str]]]


@dataclass
class Decisions:
    event: Event
    # Those whose receipt is new or has changed.
    receipts: dict[str, Recipient] = field(default_factory=dict)
    # In the order of the timeline. A plan gives its entries once it is stored.
    made: list[Entry | Plan | ToastPlan] = field(default_factory=list)


class Decider:
    def __init__(
        self,
        services: Services,
        event: Event,
        rules: TypeRules,
        steps: list[PlannedStep],
        stage: list[PlannedStep],
        now: datetime,
        *,
        large: bool,
    ) -> None:
        self._event, self._rules, self._steps, self._stage = event, rules, steps, stage
        self._now = now
        self._planner = Planner(services, rules, large=large, has_files=bool(event.attached_bytes))
        # A question that was folded behind another could be neither seen nor answered.
        self._group = None if event.spec.answers else event.group
        self._decisions = Decisions(event)

    def to_check(self, people: list[Recipient]) -> list[Recipient]:
        """Those whom only the access check could still keep from the event."""
        return [p for p in people if not self._left_out(p, denied=False) and not p.acted]

    def decide(self, people: list[Recipient], denied: set[str]) -> Decisions:
        admitted = [person for person in people if self._admit(person, person.user_id in denied)]
        for step in self._stage:
            self._take(step, [p for p in admitted if p.next_step <= step.index])
        return self._decisions

    def hurry(self, people: list[Recipient]) -> Decisions:
        """For those whom the stage's one step has turned out not to reach."""
        if not self._event.has_expired(self._now):
            self._fall_back(self._stage[0], people, self._now)
        return self._decisions

    def ask_again(self, ended: list[tuple[Recipient, Snooze]]) -> tuple[Decisions, list[str]]:
        """For those whose snooze is over, with whom it asks. The stage has a step for each channel.

        They are asked where they snoozed, and where the snooze stopped a message. If the first of
        those cannot reach them any more, they are asked on every channel.
        """
        is_late = self._event.deadline is not None and self._now >= self._event.deadline
        asked, lost = [], set[str]()
        for person, snooze in ended:
            person.snoozed = False
            stop = Reason.DEADLINE_PASSED if is_late else self._left_out(person, denied=False)
            self._note(person, None, "snooze_ended", stop or Reason.SNOOZE_OVER)
            if not stop:
                asked.append((person, snooze))
        for step in self._stage:
            here = [person for person, snooze in asked if snooze.channel == step.channel]
            lost.update(p.user_id for p in self._plan(replace(step, requested=True), here))
        for step in self._stage:
            elsewhere = (pair for pair in asked if pair[1].channel != step.channel)
            owed = [p for p, s in elsewhere if step.channel in s.missed or p.user_id in lost]
            self._plan(step, owed)
        return self._decisions, [person.user_id for person, _ in asked]

    def _left_out(self, person: Recipient, *, denied: bool) -> Reason | None:
        reason = admission(
            excluded=person.excluded,
            # People ask for their own password resets.
            is_actor=person.user_id == self._event.actor and not self._rules.spec.transactional,
            exists=person.handle is not None,
            existed=self._stage[0].index > 0 or person.left_out == Reason.USER_DELETED,
            muted=self._rules.is_muted(person.chosen),
            enabled=self._rules.policy.enabled,
            denied=denied,
            expired=self._event.has_expired(self._now),
        )
        return reason and self._rules.said(reason)

    def _admit(self, person: Recipient, denied: bool) -> bool:
        reason = self._left_out(person, denied=denied)
        if self._stage[0].index == 0:
            person.left_out = reason
            self._decisions.receipts[person.user_id] = person
        if reason:
            self._note(person, None, "skipped", reason)
        return not reason

    def _take(self, step: PlannedStep, people: list[Recipient]) -> None:
        if step.reminder:
            # Saying at each reminder that they have answered would only bury the answer.
            people = [person for person in people if not person.acted]
        self._fall_back(step, self._plan(step, people), self._stage[0].at)

    def _plan(self, step: PlannedStep, people: list[Recipient]) -> list[Recipient]:
        """Returns those who still need the event, and whom this channel cannot reach."""
        if step.channel == BuiltIn.INBOX:
            self._add_to_inbox(step, people)
            return []
        plan = self._plan_toasts if step.channel == BuiltIn.TOAST else self._plan_deliveries
        return plan(step, people)

    def _fall_back(self, step: PlannedStep, people: list[Recipient], at: datetime) -> None:
        if people and (following := fallback_of(self._steps, step, at)):
            people = [person for person in people if person.next_step <= following.index]
            for person in people:
                person.next_step = following.index + 1
                self._decisions.receipts[person.user_id] = person
            self._take(following, people)

    def _add_to_inbox(self, step: PlannedStep, people: list[Recipient]) -> None:
        group = self._group and group_key(self._event.type, self._event.tenant, self._group)
        for person in people:
            switch = self._rules.choice(BuiltIn.INBOX, person.chosen)
            if person.inbox_at:
                continue
            closed = self._needless(step, person) if switch.on else switch.reason
            if closed := closed or (Reason.NOT_A_USER if person.is_guest else None):
                self._note(person, BuiltIn.INBOX, "skipped", closed)
                continue
            person.item_id = uuid5(person.handle, group) if group and person.handle else new_id()
            person.inbox_at = min(step.at, self._now)
            self._decisions.receipts[person.user_id] = person
            self._note(person, BuiltIn.INBOX, "added", switch.reason)

    def _plan_deliveries(self, step: PlannedStep, people: list[Recipient]) -> list[Recipient]:
        if step.channel == BuiltIn.EMAIL and not self._rules.spec.email:
            for person in people:
                self._note(person, BuiltIn.EMAIL, "skipped", Reason.TYPE_HAS_NO_EMAIL)
            return []
        earlier = self._steps[: step.index]
        first = all(other.channel in (BuiltIn.INBOX, BuiltIn.TOAST) for other in earlier)
        unreachable = []
        for person in people:
            theirs = (person.subscriptions or {}).get(step.channel)
            subscriptions = [s.id for s in theirs if s.takes(self._event.tenant)] if theirs else []
            address = str(subscriptions[0]) if subscriptions else person.address_on(step.channel)
            plan = self._planner.plan(
                self._event.id, self._group, step, person, person.chosen, address
            )
            if step.channel in person.suppressed_on:
                plan.dropped = plan.dropped or Reason.SUPPRESSED
            plan.first, unneeded = first, self._needless(step, person)
            if plan.dropped and not unneeded and is_out_of_reach(plan.dropped):
                unreachable.append(person)
            plan.dropped = plan.dropped or unneeded
            if plan.dropped or not subscriptions:
                self._decisions.made.append(plan)
            else:
                self._decisions.made += (
                    replace(plan, subscription=id_, number=n) for n, id_ in enumerate(subscriptions)
                )
        return unreachable

    def _plan_toasts(self, step: PlannedStep, people: list[Recipient]) -> list[Recipient]:
        laptops, unreachable = {}, []
        for person in people:
            switch = self._rules.choice(BuiltIn.TOAST, person.chosen)
            if reason := self._needless(step, person):
                self._note(person, BuiltIn.TOAST, "skipped", reason)
            elif not (switch.on and person.laptops):
                reason = Reason.NO_LAPTOP if switch.on else switch.reason
                self._note(person, BuiltIn.TOAST, "skipped", reason)
                unreachable.append(person)
            elif able := self._able_laptops(person):
                laptops[person.user_id] = able
            else:
                unreachable.append(person)
        if laptops:
            self._decisions.made.append(ToastPlan(step, laptops))
        return unreachable

    def _able_laptops(self, person: Recipient) -> list[tuple[int, str]]:
        able = []
        for host in person.laptops or ():
            if reason := why_no_toasts(host):
                self._note(person, BuiltIn.TOAST, "skipped", reason, host.hostname)
            else:
                able.append((host.id, host.hostname))
        return able

    def _note(
        self,
        person: Recipient,
        channel: str | None,
        event: str,
        reason: Reason,
        detail: str | None = None,
    ) -> None:
        entry = Entry(self._event.id, person.user_id, self._now, channel, event, reason, detail)
        self._decisions.made.append(entry)

    def _needless(self, step: PlannedStep, person: Recipient) -> Reason | None:
        # A transactional inbox item holds none of the content.
        read = person.read and not self._rules.spec.transactional
        return needless(
            step.unless, read=read, seen=person.seen, acted=person.acted, snoozed=person.snoozed
        )
