"""What workflows and their activities pass to each other. Histories store it, by field name."""

from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from rules.runs import Rank


@dataclass(frozen=True)
class Row:
    """A workflow's argument: the row that it looks after."""

    id: UUID


@dataclass(frozen=True)
class Result:
    """What a workflow returns, for whoever reads its run in Temporal's web UI."""

    # Such as "emailed 3, skipped 1: already read". It holds no address and no content.
    summary: str


@dataclass
class Due:
    """Work in one lane: the route, or a channel."""

    lane: str
    queue: str
    # None if it is due now.
    at: datetime | None = None
    what: str = ""
    # Of the workflow's own next delivery. None where the work is only other workflows'.
    rank: int = Rank.USUAL
    share: str | None = None


@dataclass
class Findings:
    """What a workflow's look has found."""

    due: list[Due] = field(default_factory=list)
    # Once nothing is: the workflow's result.
    summary: str = ""


@dataclass
class Sending:
    id: UUID
    channel: str
    rank: int
    share: str | None


@dataclass
class Done:
    """What a step that routes or sends has done, for its own workflow and for others."""

    summary: str
    # Its workflow's own work in this lane cannot go on before this.
    rest_until: datetime | None = None
    left: list[Due] = field(default_factory=list)
