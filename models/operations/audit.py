"""The log of what operators changed, and what each entry is about.

The log outlives people, so it has a user by their handle and an address by its hash.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from models.db import Db
from models.operations.keys import Key
from models.tables.columns import same_folded
from models.tables.console import AuditEntry

# An action's first word says what kind of thing its subject is, unless it is listed here.
_KINDS = {"policy": "type", "digest": "user", "type.tested": "event"}
_STORED_AS = {
    "user": "(SELECT handle::text FROM users WHERE id = %(subject)s::text)",
    "suppression": "md5(lower(%(subject)s::text))",
}
# By kind, the subjects that still exist: each as it is stored, what finds it, and its name.
_EXISTING = {
    "delivery": "id, id, user_id FROM deliveries WHERE id = ANY(%(ids)s::uuid[])",
    "event": "id, id, type FROM notifications WHERE id = ANY(%(ids)s::uuid[])",
    "host": "id, id, hostname FROM hosts WHERE id = ANY(%(ids)s::bigint[])",
    "key": "id, id, name FROM api_keys WHERE id = ANY(%(ids)s::uuid[])",
    "layout": "key, key, key FROM layouts WHERE key = ANY(%(ids)s)",
    "suppression": """md5(address), channel, address FROM suppressions
        WHERE md5(address) = ANY(%(ids)s)""",
    "tenant": "id, id, coalesce(name, id) FROM tenants WHERE id = ANY(%(ids)s) AND NOT deleted",
    "toast": """uuid, host_id, hostname FROM end_user_notifications JOIN hosts h ON h.id = host_id
        WHERE uuid = ANY(%(ids)s::uuid[])""",
    "topic": "topic, topic, topic FROM unnest(%(ids)s::text[]) topic",
    "type": "key, key, key FROM types WHERE key = ANY(%(ids)s) AND NOT deleted",
    "user": "handle, id, coalesce(name, id) FROM users WHERE handle = ANY(%(ids)s::uuid[])",
    "webhook": "id, id, '' FROM webhook_endpoints WHERE id = ANY(%(ids)s::uuid[])",
}


@dataclass(frozen=True, slots=True)
class Subject:
    kind: str
    id: str
    name: str


def _kind_of(action: str) -> str:
    word = action.partition(".")[0]
    return _KINDS.get(action) or _KINDS.get(word, word)


async def add(
    db: Db, key: Key | None, via: str, action: str, summary: str, subject: str | None = None
) -> None:
    stored = _STORED_AS.get(_kind_of(action), "%(subject)s")
    await db.run(
        f"""
        INSERT INTO audit_log (key_id, key_name, via, action, summary, subject)
        VALUES (%(key)s, %(name)s, %(via)s, %(action)s, %(summary)s, {stored})
        """,
        key=key and key.id,
        name=key and key.name,
        via=via,
        action=action,
        summary=summary,
        subject=subject,
    )


async def list_page(
    db: Db,
    before: int | None,
    limit: int,
    *,
    action: str | None = None,
    key_id: UUID | None = None,
    subjects: list[str] | None = None,
) -> list[AuditEntry]:
    """Newest first."""
    return await db.all(
        AuditEntry,
        """
        SELECT * FROM audit_log
        WHERE (%(before)s::bigint IS NULL OR id < %(before)s)
          AND (%(action)s::text IS NULL OR action = %(action)s)
          AND (%(key)s::uuid IS NULL OR key_id = %(key)s)
          AND (%(subjects)s::text[] IS NULL OR subject = ANY(%(subjects)s))
        ORDER BY id DESC LIMIT %(limit)s
        """,
        before=before,
        action=action,
        key=key_id,
        subjects=subjects,
        limit=limit,
    )


async def actions(db: Db) -> list[str]:
    """Those that the log has. One probe for each."""
    return await db.values(
        """
        WITH RECURSIVE found(action) AS (
            SELECT min(action) FROM audit_log
            UNION ALL
            SELECT (SELECT min(action) FROM audit_log WHERE action > found.action)
            FROM found WHERE action IS NOT NULL
        )
        SELECT action FROM found WHERE action IS NOT NULL
        """
    )


async def subjects_called(db: Db, text: str, user_ids: list[str]) -> list[str]:
    """How the log would have stored an id, an address, a key's or a host's name, or these users."""
    return await db.values(
        f"""
        SELECT %(text)s::text UNION SELECT md5(lower(%(text)s))
        UNION SELECT id::text FROM api_keys WHERE name = %(text)s
        UNION SELECT id::text FROM hosts WHERE {same_folded("hostname", "%(text)s")}
        UNION SELECT unnest(ARRAY[handle::text, md5(lower(email))]) FROM users
            WHERE id = ANY(%(users)s)
        """,
        text=text,
        users=user_ids,
    )


async def subjects_of(db: Db, entries: Sequence[AuditEntry]) -> dict[int, Subject]:
    """By entry. One whose subject is gone has none."""
    by_kind = defaultdict(list)
    for entry in entries:
        if entry.subject and (kind := _kind_of(entry.action)) in _EXISTING:
            by_kind[kind].append(entry)
    found: dict[int, Subject] = {}
    for kind, theirs in by_kind.items():
        rows = await db.tuples(f"SELECT {_EXISTING[kind]}", ids=[e.subject for e in theirs])
        existing = {str(stored): Subject(kind, str(id_), name) for stored, id_, name in rows}
        found |= {e.id: existing[e.subject] for e in theirs if e.subject in existing}
    return found
