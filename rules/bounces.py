"""What a provider can report of an email after it has accepted it, and what follows from each."""

from dataclasses import dataclass
from enum import Enum
from uuid import UUID

from rules.reasons import Reason


class Finding(Enum):
    """Its reason, the webhook that tells of it, and whether the address is then suppressed."""

    BOUNCE = Reason.BOUNCED, "email.bounced", True
    SOFT_BOUNCE = Reason.SOFT_BOUNCED, "email.bounced", False
    PROVIDER_SUPPRESSION = Reason.PROVIDER_SUPPRESSED, "email.bounced", True
    FAILURE = Reason.PROVIDER_GAVE_UP, "email.failed", False
    COMPLAINT = Reason.COMPLAINED, "email.complained", True

    def __init__(self, reason: Reason, event_type: str, suppresses: bool) -> None:
        self.reason, self.event_type, self.suppresses = reason, event_type, suppresses


@dataclass(frozen=True, slots=True)
class Report:
    finding: Finding
    # Either names the email: our id, if the provider hands it back, or the provider's own.
    delivery_id: UUID | None
    provider_id: str | None
