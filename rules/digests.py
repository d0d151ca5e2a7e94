"""Which digest an event joins, and when a digest is due."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from uuid import UUID

from rules.clocks import Clock
from rules.modes import EmailMode
from rules.periods import period_at


@dataclass(frozen=True, slots=True)
class Slot:
    """One of a user's digests in one mode."""

    key: str
    key_date: date
    due_at: datetime
    claimed: bool = False
    sent_by_hand: bool = False


def slot_to_join(
    user_id: str,
    mode: EmailMode,
    clock: Clock,
    known: Sequence[Slot],
    now: datetime,
    tenant: UUID | None = None,
) -> Slot:
    """`known` are their digests of the last few days and onwards. `tenant` is its handle."""
    period = period_at(clock.zone, mode, now)
    if waiting := [s for s in known if not s.claimed and s.key_date >= period.key_date]:
        return min(waiting, key=lambda slot: (slot.due_at, slot.key))
    while True:
        gone = [slot for slot in known if slot.key_date == period.key_date]
        if not any(slot.sent_by_hand or slot.due_at >= period.ends_at for slot in gone):
            break
        period = period_at(clock.zone, mode, period.ends_at)
    # For someone who has moved west, 08:00 comes again on a date whose digest has gone.
    again = f".{len(gone) + 1}" if gone else ""
    # A key is a provider's idempotency key too, so the next tenant with this id must have others.
    whose = f"~{tenant.hex[:12]}" if tenant else ""
    key = f"{mode}:{user_id}:{period.key_date}{again}{whose}"
    return Slot(key, period.key_date, clock.digest_due(period.key_date))


def date_of(key: str) -> date:
    return date.fromisoformat(key.rpartition(":")[2][: len("YYYY-MM-DD")])


def due_by(
    clock: Clock, mode: EmailMode, key_date: date, due_at: datetime, now: datetime
) -> datetime:
    """08:00 on the key's date. After a move, the next 08:00 if that comes sooner."""
    own = clock.digest_due(key_date)
    if own == due_at:
        return own
    since = min(now, due_at)
    period = period_at(clock.zone, mode, since)
    # Quiet hours can keep a digest waiting past the end of its period.
    before = period_at(clock.zone, mode, period.starts_at - timedelta(seconds=1))
    times = (clock.digest_due(p.key_date) for p in (before, period))
    return min(own, next(at for at in times if at >= since))
