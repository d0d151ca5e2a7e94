"""Sending a type's preview to any address, with no user."""

from datetime import datetime
from uuid import UUID

from activities.services import Services
from api.actions.audit import Auditor
from channels.sending import Content, Message
from models.db import Db
from models.delivery import deliveries, messages, suppressions
from models.people import guests
from rules.errors import Conflict
from rules.recipients import GUEST_PREFIX
from rules.types import BuiltIn


async def send_email(
    app: Services,
    db: Db,
    key: str,
    address: str,
    content: Content,
    once: UUID,
    now: datetime,
    audit: Auditor,
) -> UUID:
    """Gives its delivery. With no event, no route, digest or reminder applies to the guest."""
    email, guest_id = BuiltIn.EMAIL, GUEST_PREFIX + once.hex
    if not (provider := next(iter(app.lanes[email].outlets), None)):
        raise Conflict(f"no email provider is set up: set {app.channels[email].setting}")
    if await suppressions.among(db, email, [address]):
        raise Conflict("this address gets no email: lift its suppression first")
    if not await guests.add_for_test(db, guest_id, address):
        guest = await guests.find(db, guest_id)
        earlier = await deliveries.list_page(db, user_id=guest_id, limit=1)
        if not (guest and guest.email == address and earlier):
            raise Conflict("this form has sent a test already: press the button again")
        return earlier[0].id
    delivery = await deliveries.create_test(db, guest_id, email, provider, now)
    idempotency_key = app.settings.email_key_prefix + delivery.key
    await messages.store(db, [Message(delivery.id, idempotency_key, address, now, content)])
    await audit("delivery.tested", f"Sent a test of {key} to {address}", delivery.id)
    return delivery.id
