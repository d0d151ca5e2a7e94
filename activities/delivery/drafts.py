"""Gets the messages for one round of an attempt, within a bound on memory and on time."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from uuid import UUID

from activities.delivery import endings, files
from activities.delivery.lane import Lane
from activities.delivery.recheck import Case
from activities.delivery.requests import Going
from activities.delivery.writing import Unwritable, Writer, shown_items
from activities.services import Services
from activities.turns import NoTurn, turns
from channels.sending import DoesNotFit, Message, as_message
from models.db import Db
from models.delivery import messages
from models.delivery.claims import Ending
from models.delivery.delivery_items import DeliveryItem
from models.people import channel_subscriptions
from rules.modes import EmailMode
from rules.preferences import TypeRules
from rules.reasons import Reason
from rules.retries import look_again_in

# Of HTML and text, for each message that the round has a place for.
USUAL_CHARACTERS = 20_000
TURN_SECONDS = 0.2
# To write for longer at a stretch would leave the connections of other rounds idle.
BUSY_SECONDS = 0.008


@dataclass
class Drafts:
    messages: list[Message] = field(default_factory=list)
    # Those of them that are not stored yet, and the items that they count and do not list.
    new: list[Message] = field(default_factory=list)
    counted: list[DeliveryItem] = field(default_factory=list)
    ended: list[Ending] = field(default_factory=list)
    # Set where slow templates have had their share for now.
    put_off_until: datetime | None = None


async def draft(
    services: Services, lane: Lane, going: Going, rules: Mapping[str, TypeRules], now: datetime
) -> Drafts:
    """A case that has neither a message nor an outcome is left for the next round."""
    has_files = any(case.files for case, _ in going)
    going = files.fitting(going) if has_files else going
    drafts, room, written = Drafts(), USUAL_CHARACTERS * len(going), []
    if not (going and lane.channel):
        return drafts
    for delivery in (case.delivery for case, _ in going):
        # One that is in a batch is loaded whatever its size, since the batch must go whole.
        if delivery.written_to and (room > 0 or delivery.batch):
            written.append(delivery.id)
            room -= delivery.written_size or 0
    unwritten = [case for case, _ in going if not case.delivery.written_to]
    async with services.database.connect() as db:
        rows = await messages.load(db, written)
        writer = await Writer.of(services, db, lane.channel, unwritten, rules)
    drafts.messages = [as_message(row) for row in rows]

    busy_since = time.monotonic()
    for case in unwritten:
        if room <= 0:
            break
        if time.monotonic() - busy_since > BUSY_SECONDS:
            await asyncio.sleep(0)
            busy_since = time.monotonic()
        listed, patience = shown_items(case), 0 if drafts.messages else TURN_SECONDS
        templates = frozenset(item.type for item in listed)
        try:
            async with turns.take(templates, count=len(listed) or 1, patience=patience):
                message = writer.write(case, now)
        except NoTurn:
            if not drafts.messages:
                _put_off(drafts, case, now)
        except DoesNotFit as error:
            cause = lane.describe(error)
            drafts.ended.append(endings.given_up(case.delivery, Reason.DOES_NOT_FIT, cause))
        except Unwritable as error:
            if case.delivery.mode == EmailMode.IMMEDIATE:
                cause = lane.describe(error)
                drafts.ended.append(endings.given_up(case.delivery, Reason.TEMPLATE_ERROR, cause))
            else:
                # The digest is written in the next round, without this item.
                case.verdict.drop.append((error.item, Reason.TEMPLATE_ERROR))
        else:
            drafts.messages.append(message)
            drafts.new.append(message)
            room -= len(message.content.html) + len(message.content.text)
            if case.delivery.mode != EmailMode.IMMEDIATE:
                drafts.counted += case.verdict.keep[len(listed) :]
    if has_files:
        async with services.database.connect() as db:
            drafts.messages = await files.attach(db, going, drafts.messages)
    if any(case.delivery.subscription for case, _ in going):
        async with services.database.connect() as db:
            drafts.messages = await _with_subscriptions(db, drafts.messages)
    return drafts


async def _with_subscriptions(db: Db, written: list[Message]) -> list[Message]:
    """One whose subscription has just ended is left for the next recheck."""
    details = await channel_subscriptions.details(db, [UUID(message.to) for message in written])
    return [replace(m, subscription=details[UUID(m.to)]) for m in written if UUID(m.to) in details]


def _put_off(drafts: Drafts, case: Case, now: datetime) -> None:
    """To wait here would keep a place from other types."""
    drafts.put_off_until = now + look_again_in(now - case.delivery.created_at)
    drafts.ended.append(endings.released(case.delivery, drafts.put_off_until))
