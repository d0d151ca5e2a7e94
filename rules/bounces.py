"""What a provider can report of a message after it has accepted it, and what follows from each."""

from enum import StrEnum

from rules.reasons import Reason


class Fate(StrEnum):
    BOUNCED = "bounced"
    SOFT_BOUNCED = "soft_bounced"
    SUPPRESSED = "suppressed"
    FAILED = "failed"
    COMPLAINED = "complained"
    DELIVERED = "delivered"
    SEEN = "seen"
    READ = "read"

    @property
    def reason(self) -> Reason | None:
        return _FOLLOWS[self][0]

    @property
    def webhook(self) -> str | None:
        return _FOLLOWS[self][1]

    @property
    def suppresses(self) -> bool:
        return _FOLLOWS[self][2]

    @property
    def arrived(self) -> bool:
        """A message that drew a complaint did."""
        return self in (Fate.COMPLAINED, Fate.DELIVERED, Fate.SEEN, Fate.READ)


# Its reason, the webhook that tells of it, and whether the address is then suppressed.
_FOLLOWS = {
    Fate.BOUNCED: (Reason.BOUNCED, "bounced", True),
    Fate.SOFT_BOUNCED: (Reason.SOFT_BOUNCED, "bounced", False),
    Fate.SUPPRESSED: (Reason.PROVIDER_SUPPRESSED, "bounced", True),
    Fate.FAILED: (Reason.PROVIDER_GAVE_UP, "failed", False),
    Fate.COMPLAINED: (Reason.COMPLAINED, "complained", True),
    Fate.DELIVERED: (None, None, False),
    Fate.SEEN: (None, None, False),
    Fate.READ: (None, None, False),
}
