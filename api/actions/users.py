"""Users as an application or an operator sees them."""

from typing import Any, Self

from pydantic import BaseModel, Field

from api.paging import Page, split_page
from models.db import Db
from models.people import addresses, users
from models.tables.people import User
from rules.people import QuietHours


class UserOut(BaseModel):
    id: str
    email: str | None
    name: str | None
    avatar_url: str | None
    language: str | None
    time_zone: str | None
    quiet_hours: QuietHours | None
    addresses: dict[str, str] = Field(description="By channel, for all but email.")
    data: dict[str, Any]

    @classmethod
    def of(cls, user: User, addresses: dict[str, str]) -> Self:
        start, end = user.quiet_start, user.quiet_end
        quiet = QuietHours(start=start, end=end) if start and end else None
        return cls(**user.model_dump(), quiet_hours=quiet, addresses=addresses)


async def shown(db: Db, user: User) -> UserOut:
    return UserOut.of(user, await addresses.of_user(db, user.id))


async def list_page(
    db: Db, cursor: str | None, limit: int, email: str | None = None
) -> Page[UserOut]:
    found = await users.list_page(db, cursor, limit + 1, email)
    rows, next_ = split_page(found, limit, lambda user: user.id)
    theirs = await addresses.of_users(db, [user.id for user in rows])
    return Page(items=[UserOut.of(user, theirs.get(user.id, {})) for user in rows], next=next_)
