"""Row ids."""

import hashlib
import random
import time
from datetime import UTC, date, datetime
from uuid import UUID

# Seeded by the system and apart from the module's own state, which other code may seed.
_random = random.Random()


def new_id() -> UUID:
    """A version 7 UUID: ids sort by age, so indexes grow at one end and an id is a cursor.

    Ids are not secrets.
    """
    milliseconds, rest = divmod(time.time_ns(), 1_000_000)
    fraction = rest * 4096 // 1_000_000
    return UUID(
        int=milliseconds << 80 | 7 << 76 | fraction << 64 | 2 << 62 | _random.getrandbits(62)
    )


def first_id_at(moment: datetime) -> UUID:
    """Sorts after every id that was made before this moment, and before all others."""
    return UUID(int=max(int(moment.timestamp() * 1000), 0) << 80)


def id_of(key: str, day: date) -> UUID:
    """The same id for the same key, which sorts as if it had been made on that day."""
    midnight = first_id_at(datetime(day.year, day.month, day.day, tzinfo=UTC))
    hashed = int.from_bytes(hashlib.sha256(key.encode()).digest()[:10])
    return UUID(int=midnight.int >> 80 << 80 | hashed & ~(0xF << 76 | 3 << 62) | 7 << 76 | 2 << 62)
