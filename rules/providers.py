"""A provider's health: when it is held, and when it is tried again."""

from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from rules.retries import probe_wait

PRIMARY = "primary"
FALLBACK = "fallback"
# This many different deliveries in a row, failed by the provider's fault, hold it.
HOLD_AFTER = 10


@dataclass(slots=True)
class Health:
    name: str
    failing: list[UUID] = field(default_factory=list)
    error: str | None = None
    held_since: datetime | None = None
    probe_at: datetime | None = None
    paused_until: datetime | None = None

    def answered(self) -> None:
        """Even a refusal shows that the provider works."""
        self.failing, self.error, self.held_since, self.probe_at = [], None, None, None

    def failed(self, delivery_id: UUID, error: str, now: datetime) -> None:
        self.error = error
        if self.held_since is None and delivery_id not in self.failing:
            self.failing.append(delivery_id)
        if len(self.failing) >= HOLD_AFTER:
            self.held_since = self.held_since or now
            self.probe_at = self.next_probe(now)

    def throttled(self, until: datetime) -> None:
        self.answered()
        self.paused_until = max(until, self.paused_until or until)

    def next_probe(self, now: datetime) -> datetime:
        return now + probe_wait(now - (self.held_since or now))


def candidates(configured: list[str], last: str, maybe_accepted: bool) -> list[str]:
    """The providers that may be given an email, in order. One that may have it keeps it."""
    return [last] if maybe_accepted and last in configured else configured
