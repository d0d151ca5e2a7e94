"""Gives messages their events' files, of which a worker holds only so many at once."""

import math
from dataclasses import replace
from uuid import UUID

from activities.delivery.recheck import Case
from activities.delivery.requests import Going
from channels.sending import Attachment, Message
from models.content import attachments
from models.db import Db
from rules.mail import MAX_ATTACHED_BYTES

_MIB = 1024 * 1024


def mebibytes_for(cases: list[Case]) -> int:
    """The most that any round of their attempt will hold."""
    sizes = dict(case.files for case in cases if case.files)
    return math.ceil(min(sum(sizes.values()), MAX_ATTACHED_BYTES) / _MIB)


def fitting(going: Going) -> Going:
    """The others wait for the next round."""
    sizes: dict[UUID, int] = {}
    kept = []
    for case, outlet in going:
        if case.files and case.files[0] not in sizes:
            if sizes and sum(sizes.values()) + case.files[1] > MAX_ATTACHED_BYTES:
                continue
            sizes.update([case.files])
        kept.append((case, outlet))
    return kept


async def attach(db: Db, going: Going, messages: list[Message]) -> list[Message]:
    events = {case.delivery.id: case.files[0] for case, _ in going if case.files}
    loaded = await attachments.load(db, list(set(events.values())))
    files = {id_: tuple(Attachment(*file) for file in own) for id_, own in loaded.items()}
    return [
        replace(message, attachments=files[events[message.id]]) if message.id in events else message
        for message in messages
    ]
