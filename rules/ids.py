"""Row ids."""

import hashlib
import json
import random
import time
from datetime import UTC, date, datetime, timedelta
from uuid import UUID

# Seeded by the system and apart from the module's own state, which other code may seed.
_random = random.Random()
_BODY_BITS = (1 << 40) - 1


def new_id() -> UUID:
    """A version 7 UUID: ids sort by age, so indexes grow at one end and an id is a cursor.

    Ids are not secrets.
    """
    milliseconds, rest = divmod(time.time_ns(), 1_000_000)
    fraction = rest * 4096 // 1_000_000
    return _of_version(7, milliseconds << 80 | fraction << 64 | _random.getrandbits(62))


def first_id_at(moment: datetime) -> UUID:
    """Sorts after every id that was made before this moment, and before all others."""
    return UUID(int=max(int(moment.timestamp() * 1000), 0) << 80)


def made_at(id_: UUID) -> datetime:
    """Of one that `new_id` gave."""
    return datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=id_.int >> 80)


def id_of(key: str, day: date) -> UUID:
    """The same id for the same key, which sorts as if it had been made on that day."""
    midnight = first_id_at(datetime(day.year, day.month, day.day, tzinfo=UTC))
    hashed = int.from_bytes(hashlib.sha256(key.encode()).digest()[:10])
    return _of_version(7, midnight.int | hashed)


def id_of_request(key: object, body: object) -> UUID:
    """A version 8 UUID: a hash of an idempotency key, and then one of the body that it came with.

    So a row's id alone tells a repeat from a key that is used again, however the row has changed.
    """
    return _of_version(8, _hash(key) & ~_BODY_BITS | _hash(body) & _BODY_BITS)


def ids_with_same_key(id_: UUID) -> tuple[UUID, UUID]:
    """The first and the last id that `id_of_request` can give for this one's key."""
    return UUID(int=id_.int & ~_BODY_BITS), UUID(int=id_.int | _BODY_BITS)


def _of_version(version: int, bits: int) -> UUID:
    """Sets the version and variant bits. Python 3.11's UUID takes no version above 5."""
    return UUID(int=bits & ~(0xF << 76 | 3 << 62) | version << 76 | 2 << 62)


def _hash(value: object) -> int:
    text = json.dumps(value, sort_keys=True, default=str)
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:16])
