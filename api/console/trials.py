"""The editor's "Send test"."""

from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

from activities.services import Services
from api.actions import trials
from api.actions.audit import Auditor
from api.actions.notifications import send_sample
from api.console.forms import checked
from api.console.preview import Preview, panes_used
from api.console.rendering import with_query
from api.console.samples import sample_deadline
from models.db import Db
from models.people import lookup
from rules.errors import Invalid
from rules.events import Event, NewEvent
from rules.fields import Label
from rules.ids import made_at
from rules.people import Address
from rules.types import BuiltIn


@dataclass(frozen=True, slots=True)
class Sent:
    to: str
    is_user: bool
    # The page that says what becomes of it.
    place: str


@dataclass(frozen=True, slots=True)
class Trial:
    """The type as the form has it, with its sample data."""

    app: Services
    preview: Preview
    event: Event
    is_saved: bool

    async def send(self, db: Db, typed: str, once: UUID, now: datetime, audit: Auditor) -> Sent:
        """A refusal is about `typed`."""
        if not (name := checked("user", Label, typed).strip()):
            raise Invalid("give an email address, or a user's id")
        if "@" in name and not (await lookup.users_called(db, [name]))[name]:
            return await self._to_address(db, checked("user", Address, name), once, now, audit)
        return await self._to_user(db, await lookup.user_called(db, typed), once, now, audit)

    async def _to_address(
        self, db: Db, address: str, once: UUID, now: datetime, audit: Auditor
    ) -> Sent:
        if BuiltIn.EMAIL not in panes_used(self.event.spec):
            raise Invalid("this type sends no email, and no user has this address: name a user")
        preview = replace(self.preview, reader=replace(self.preview.reader, email=address))
        content, key = preview.email(self.event), self.event.type
        sent = await trials.send_email(self.app, db, key, address, content, once, now, audit)
        return Sent(address, False, f"/deliveries/{sent}")

    async def _to_user(self, db: Db, user: str, once: UUID, now: datetime, audit: Auditor) -> Sent:
        if not self.is_saved:
            raise Invalid("save your changes first: a user gets a real event of the saved type")
        event = self.event
        # From `once`, so that a second click makes the same event.
        deadline = sample_deadline(event.spec, made_at(once))
        given = {"type": event.type, "to": [user], "data": event.data, "url": event.url}
        new = NewEvent.model_validate(given | {"deadline": deadline})
        sent = await send_sample(self.app, db, new, once, now, audit)
        return Sent(user, True, with_query(f"/events/{sent}/timeline", user=user))
