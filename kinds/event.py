"""The toast step of an event's route, worded by the event's type. The payload is the step."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from channels.access import Postponed, ask_access
from channels.http_calls import Unreachable
from channels.pool import Pool
from channels.wording import say
from channels.wording.events import toast_view
from channels.wording.times import moment
from config.settings import Settings
from kinds.base import Drop, Hold, Kind, Outcome, Toast
from kinds.feed import log_attempt
from models.db import Database
from models.events import notifications, types
from models.laptops import event_toasts
from models.laptops.event_toasts import Addressee
from rules.clocks import Clock
from rules.content import words_for
from rules.errors import Invalid, NotFound
from rules.events import Event
from rules.preferences import TypeRules
from rules.reasons import Reason
from rules.rechecks import recheck_toast, toast_forbidden
from rules.retries import probe_wait
from rules.snoozes import on_offer
from rules.toasts import Status
from rules.types import BuiltIn
from rules.views import View

# An agent waits for the answer as it fetches the script.
ACCESS_SECONDS = 4


@dataclass
class EventStep(Kind):
    name = "event"

    database: Database
    settings: Settings
    pool: Pool
    signing_secret: str

    async def check(self, payload: dict[str, Any]) -> None:
        raise Invalid("only a route makes toasts of this kind: use POST /v1/notifications")

    async def render(self, toast: Toast) -> View:
        person, event, rules = await self._load(toast)
        default = self.settings.default_language
        language = person.language or default
        dropped = toast.status == Status.EXPIRED and not person.acted
        if dropped or person.denied or toast_forbidden(person):
            return View(title=say(language, "toast.gone"))
        words = words_for(event, person, self.settings, BuiltIn.TOAST)
        zones, reminder = self.settings.language_zones, toast.payload["reminder"]
        snoozes = on_offer(event, rules, person, person, zones, toast.now)
        view = toast_view(event, words, person.language, default, reminder, snoozes)
        if person.acted:
            key = "toast.answered" if person.action in event.spec.answers else "inbox.resolved"
            view.description, view.actions = say(language, key), []
        elif person.snoozed_until:
            zone = Clock.of(person, zones).zone
            until = moment(person.snoozed_until.astimezone(zone), language)
            view.description = say(language, "inbox.snoozed", until=until)
        return view

    async def recheck(self, toast: Toast) -> Hold | Drop | None:
        person, event, rules = await self._load(toast)
        switch = rules.choice(BuiltIn.TOAST, person.chosen)
        unless = toast.payload["unless"]
        if reason := recheck_toast(person, switch, unless, event.deadline, toast.now):
            return Drop(reason)
        if event.has_expired(toast.now):
            return Drop(Reason.EXPIRED)
        if not toast.due:
            return None
        until = Clock.of(person, self.settings.language_zones).quiet_until(toast.now)
        if until and not rules.spec.goes_first:
            return Hold(until, Reason.QUIET_HOURS)
        try:
            words_for(event, person, self.settings, BuiltIn.TOAST)
        except Invalid:
            return Drop(Reason.TEMPLATE_ERROR)
        url = rules.spec.access_url
        return await self._ask_access(url, toast, event.id, person.user_id) if url else None

    async def on_outcome(self, toast: Toast, outcome: Outcome) -> None:
        log_attempt(toast, outcome, f"a notification of type {toast.payload['type']}")

    async def _ask_access(
        self, url: str, toast: Toast, event_id: UUID, user_id: str
    ) -> Hold | Drop | None:
        pair = (event_id, user_id)
        async with self.database.connect() as db:
            # As the check always gets it: with no one recipient's own data.
            events = await notifications.events(db, [event_id])
        try:
            allowed = await ask_access(
                self.pool, url, self.signing_secret, [pair], events, ACCESS_SECONDS
            )
        except Unreachable as error:
            since = toast.state.setdefault("unanswered_since", toast.now.timestamp())
            wait = probe_wait(timedelta(seconds=toast.now.timestamp() - since))
            is_busy = isinstance(error, Postponed)
            reason = Reason.ACCESS_CHECK_BUSY if is_busy else Reason.ACCESS_UNREACHABLE
            return Hold(toast.now + wait, reason)
        toast.state.pop("unanswered_since", None)
        return None if pair in allowed else Drop(Reason.ACCESS_DENIED)

    async def _load(self, toast: Toast) -> tuple[Addressee, Event, TypeRules]:
        async with self.database.connect() as db:
            person = await event_toasts.addressee(db, toast.uuid)
            if person is None:
                raise NotFound("there is no notification with this uuid")
            event = await notifications.event(db, person.notification_id, person.user_id)
            return person, event, await types.of_event(db, event)
