"""Row ids."""

import random
import time
from datetime import datetime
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
