"""Sending a digest before its time."""

from datetime import datetime

from api.actions.audit import Auditor
from models.db import Db
from models.delivery import digests


async def send_now(db: Db, user_id: str, key: str, now: datetime, audit: Auditor) -> None:
    await digests.send_now(db, user_id, key, now)
    await audit("digest.sent", f"Sent the digest {key} early", user_id)
