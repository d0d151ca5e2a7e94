"""A digest's two steps: say when it is due, and send it."""

from datetime import datetime
from uuid import UUID

from activities.email.planning import apply_verdicts
from activities.email.sending import send_due, what_is_left
from activities.services import Services
from models import digests, email_items, types
from models.db import Db
from models.digests import Digest
from models.email_items import Item
from rules.modes import EmailMode
from rules.reasons import Reason
from rules.rechecks import Verdict, recheck_item


async def plan_digest(services: Services, digest_id: UUID, now: datetime) -> datetime | None:
    """When the digest is next to be sent. None when nothing is left to do."""
    async with services.transaction() as db:
        digest = await digests.lock(db, digest_id)
        if digest and not digest.claimed_at:
            await _follow_modes(services, db, digest, now)
            due_at = digest.due_by_clock(services.settings.language_zones)
            await digests.move(db, {digest.id: due_at} if due_at != digest.due_at else {})
            return due_at
    return (await what_is_left(services, digest_id, now)).next_at


async def send_digest(services: Services, digest_id: UUID, now: datetime) -> bool:
    """Whether it is done with. A failed attempt is, since a Delivery workflow takes it on."""
    async with services.database.connect() as db:
        await digests.claim(db, digest_id, now)
    await send_due(services, digest_id, now, most=1)
    async with services.database.connect() as db:
        return await digests.is_done(db, digest_id)


async def _follow_modes(services: Services, db: Db, digest: Digest, now: datetime) -> None:
    """Only a changed mode is acted on early. Anything else may change back before 08:00."""
    items = await email_items.of_digest(db, digest.id)
    rules = await types.load(db, {item.type for item in items})
    verdict = Verdict[Item]()
    for item in items:
        channels = rules[item.type].channels(item.email_mode, None, None)
        reason = recheck_item(item, channels, EmailMode(digest.mode), now)
        if reason is Reason.MODE_CHANGED:
            verdict.replan.append((item, reason))
        elif reason is Reason.EMAIL_OFF:
            verdict.drop.append((item, reason))
    await apply_verdicts(db, [(digest, verdict)], rules, services.settings, now)
