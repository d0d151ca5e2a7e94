"""An event's files, stored once however many people get them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from uuid import UUID

from models.db import Db
from rules.mail import NewAttachment

_PIECE = 128 * 1024


@dataclass(frozen=True, slots=True)
class AttachedFile:
    filename: str
    content_type: str
    size: int


async def store(db: Db, event_id: UUID, files: Sequence[NewAttachment]) -> None:
    for number, file in enumerate(files):
        await db.run(
            """
            INSERT INTO attachments (notification_id, number, filename, content_type, content)
            VALUES (%(id)s, %(number)s, %(filename)s, %(content_type)s, %(content)b)
            """,
            id=event_id,
            number=number,
            **dict(file),
        )


async def listed(db: Db, event_id: UUID) -> list[AttachedFile]:
    return await db.all(
        AttachedFile,
        """
        SELECT filename, content_type, octet_length(content) AS size FROM attachments
        WHERE notification_id = %(id)s ORDER BY number
        """,
        id=event_id,
    )


async def load(db: Db, event_ids: list[UUID]) -> dict[UUID, list[tuple[str, str, bytes]]]:
    """Each file's name, type and content."""
    # In pieces, since a connection keeps a buffer as large as the largest row that it has read.
    rows = await db.tuples(
        f"""
        SELECT notification_id, number, filename, content_type,
               substring(content FROM start FOR {_PIECE})
        FROM attachments, generate_series(1, octet_length(content), {_PIECE}) start
        WHERE notification_id = ANY(%(ids)s) ORDER BY notification_id, number, start
        """,
        ids=event_ids,
    )
    found = defaultdict(list)
    for (event_id, _, filename, content_type), pieces in groupby(rows, lambda row: row[:4]):
        found[event_id].append((filename, content_type, b"".join(row[4] for row in pieces)))
    return found
