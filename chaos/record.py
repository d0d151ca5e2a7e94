"""What a run asked for and what it received. Times are this machine's, in seconds."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

# An event's mark and a user's id.
Pair = tuple[str, str]

MARK = re.compile(r"\bmark\d+\b")
DOMAIN = "@recipients.example.org"


@dataclass
class Event:
    """One that was answered 202. Its mark is in its title."""

    mark: str
    id: str
    type: str
    users: list[str]
    # No recheck of its email can be earlier.
    email_from: float
    toasts: bool = False
    # The channel that it goes by beside email.
    also_by: str | None = None
    in_inbox: bool = True


@dataclass(frozen=True)
class Ban:
    """From `at` on, the event must not reach the user."""

    at: float
    email_only: bool = False


@dataclass
class Mail:
    """One copy that the provider took."""

    id: str
    user: str
    marks: list[str]
    fingerprint: str
    # When the sender began to hand it over, and when the provider had it.
    began: float
    taken: float
    # How many more events a digest counts than it lists.
    more: int = 0
    # False if the provider dropped the line, or stayed silent.
    confirmed: bool = True


@dataclass
class Script:
    host: str
    # By the server's clock. An unfinished script has no end.
    created: float
    finished: float
    mark: str
    # When the laptop first asked for it, if it was then told to run it.
    fetched: float | None = None
    displayed: bool = False


@dataclass
class Kill:
    """Of a worker or of PostgreSQL: those that can leave a send unrecorded."""

    at: float
    healed: float = float("inf")


@dataclass
class Record:
    # Whether the provider drops a repeat by its key.
    idempotent: bool
    events: list[Event] = field(default_factory=list)
    bans: dict[Pair, Ban] = field(default_factory=dict)
    kills: list[Kill] = field(default_factory=list)
    mail: list[Mail] = field(default_factory=list)
    # What each other channel's provider took, by the channel's name.
    elsewhere: dict[str, list[Mail]] = field(default_factory=dict)
    scripts: list[Script] = field(default_factory=list)
    inbox: Counter[Pair] = field(default_factory=Counter)
    # Users whose laptops stayed offline until all email had gone.
    away: set[str] = field(default_factory=set)
    # Skipped with a written digest that held a banned event and may have been accepted already.
    skipped_with_digest: set[Pair] = field(default_factory=set)
    # A wrong answer, a process that exited, work that stayed stuck, or a bad line in a log.
    troubles: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def pairs(self) -> list[tuple[Event, Pair]]:
        return [(event, (event.mark, user)) for event in self.events for user in event.users]

    def of_channel(self, name: str) -> "Record":
        """The same run with that channel's messages in the place of email, for the same checks."""
        events = [event for event in self.events if event.also_by == name]
        marks = {event.mark for event in events}
        return replace(
            self,
            # Where a repeat is dropped, that is behind the provider, which sees them all.
            idempotent=False,
            events=events,
            bans={pair: ban for pair, ban in self.bans.items() if not ban.email_only},
            mail=self.elsewhere[name],
            scripts=[],
            inbox=Counter({pair: n for pair, n in self.inbox.items() if pair[0] in marks}),
            skipped_with_digest=set(),
            troubles=[],
        )

    def emails(self) -> dict[str, list[Mail]]:
        """The copies of each email, in the order of their arrival."""
        copies: dict[str, list[Mail]] = {}
        for mail in self.mail:
            copies.setdefault(mail.id, []).append(mail)
        return copies
