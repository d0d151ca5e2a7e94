"""Reads an event from its row, which holds no transactional content."""

from typing import Any

from models.events.types import parse_spec
from rules.events import Event

# Of `notifications n`.
EVENT_COLUMNS = """
    n.id, n.type, (SELECT spec::text FROM type_versions WHERE id = n.version_id),
    n.data, n.url, n.actor, n.group_key, n.starts_at, n.deadline,
    n.expires_at, n.layout_id, n.reply_to, n.headers, n.attached_bytes, n.personal, n.topics,
    n.tenant, (SELECT coalesce(name, id) FROM tenants WHERE id = n.tenant)
"""


def event_of(row: Any) -> Event:
    id_, key, stored, *rest = row
    spec = parse_spec(stored)
    return Event(id_, key, spec, *rest, hidden=spec.transactional)  # type: ignore[misc]
