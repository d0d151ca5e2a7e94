"""The audit log: an operator's change is noted in the transaction that makes it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from api.paging import Page, split_page
from models.db import Db
from models.operations import audit
from models.operations.keys import Key
from rules.redaction import redact


class AuditEntry(BaseModel, from_attributes=True):
    id: int
    at: datetime
    key_id: UUID | None = Field(description="Null for `tocsin keys` run on the database itself.")
    key_name: str | None
    via: Literal["api", "console", "cli"]
    action: str = Field(examples=["policy.changed"])
    summary: str = Field(examples=["Changed the policy of comment (enabled: no)"])


async def list_entries(db: Db, cursor: int | None, limit: int) -> Page[AuditEntry]:
    rows, next_ = split_page(await audit.list_page(db, cursor, limit + 1), limit, lambda e: e.id)
    return Page(items=[AuditEntry.model_validate(row) for row in rows], next=next_)


@dataclass(frozen=True)
class Auditor:
    db: Db
    key: Key | None
    via: str

    async def __call__(
        self, action: str, summary: str, about: str | int | UUID | None = None
    ) -> None:
        """`summary` holds no secret and no URL's path. Addresses in it are masked here.

        `about` is the id of what the action's first word names, and the console links to that.
        """
        subject = None if about is None else str(about)
        await audit.add(self.db, self.key, self.via, action, redact(summary), subject)


def given_values(body: BaseModel) -> str:
    """Only for a body that can hold no secret."""
    given = body.model_dump(mode="json", exclude_unset=True)
    words = {True: "yes", False: "no", None: "not set"}
    return ", ".join(f"{name}: {words.get(value, value)}" for name, value in given.items())
